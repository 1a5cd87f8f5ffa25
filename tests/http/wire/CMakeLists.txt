pkg_check_modules(COMPRESSORS REQUIRED IMPORTED_TARGET zlib libbrotlienc libzstd)

add_library(wire_support STATIC model.c samples.c)
target_include_directories(wire_support PUBLIC "${PROJECT_SOURCE_DIR}/http")
target_link_libraries(wire_support PUBLIC test_support weft::http_static PkgConfig::COMPRESSORS)

weft_add_test_file(http_messages.c STATIC LIBRARIES wire_support)
weft_add_test_file(http_decoder.c STATIC LIBRARIES wire_support)

weft_add_part(servers PROGRAMS python3 openssl nginx apache2)
weft_add_part(differential MODULES libcurl)
