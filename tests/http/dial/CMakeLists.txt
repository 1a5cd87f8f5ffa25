weft_add_test_file(http_addresses.c LIBRARIES weft::http)
weft_add_test_file(http_resolver.c SOURCES name_server.c LIBRARIES weft::http)
weft_add_test_file(http_dial.c STATIC LIBRARIES tls_support weft::http_static)
target_include_directories(test_http_dial PRIVATE "${PROJECT_SOURCE_DIR}/http")
