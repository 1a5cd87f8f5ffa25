pkg_check_modules(INPUT_LIBRARIES REQUIRED IMPORTED_TARGET expat jansson libarchive sqlite3 zlib)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c json/*.c workbook/*.c)
add_library(weft_input STATIC ${sources})
target_link_libraries(weft_input PUBLIC weft_model
                      PRIVATE weft_markup PkgConfig::INPUT_LIBRARIES ${CSV_LIBRARY} m)
