pkg_check_modules(INPUT_LIBRARIES REQUIRED IMPORTED_TARGET jansson libcurl libidn2 zlib)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(weft_input STATIC
    decoder.c describe.c format.c input.c jsonl.c layout.c lines.c reader.c records.c source.c table.c
    template.c text.c url.c url_column.c url_near.c)
target_link_libraries(weft_input PUBLIC weft_base PRIVATE PkgConfig::INPUT_LIBRARIES ${CSV_LIBRARY})
