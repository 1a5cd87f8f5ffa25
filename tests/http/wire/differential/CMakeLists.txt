pkg_check_modules(LIBCURL REQUIRED IMPORTED_TARGET libcurl)
weft_add_test_file(http_differential.c STATIC SOURCES answers.c differences.c LIBRARIES wire_support PkgConfig::LIBCURL)
target_include_directories(test_http_differential PRIVATE ..)
