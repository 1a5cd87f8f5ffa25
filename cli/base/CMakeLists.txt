pkg_check_modules(BASE_LIBRARIES REQUIRED IMPORTED_TARGET jansson)

add_library(weft_base STATIC arena.c console.c file.c json.c memo.c memory.c printable.c secret.c stop.c strbuf.c strview.c table.c)
target_include_directories(weft_base PUBLIC ..)
target_link_libraries(weft_base PUBLIC PkgConfig::BASE_LIBRARIES PRIVATE weft::weft_static)
