pkg_check_modules(INPUT_TEST_LIBRARIES REQUIRED IMPORTED_TARGET jansson libarchive zlib)

add_library(list_support STATIC support.c)
target_link_libraries(list_support PUBLIC test_support weft_input PkgConfig::INPUT_TEST_LIBRARIES)

foreach(file list_bytes.c list_csv_spectrum.c list_doubts.c list_formats.c list_json.c list_markup.c list_packings.c
             list_pipes.c list_tables.c list_workbooks.c url_clean.c)
    weft_add_test_file(${file} LIBRARIES list_support)
endforeach()
