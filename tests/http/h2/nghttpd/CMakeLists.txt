weft_add_test_file(http_h2_nghttpd.c LIBRARIES tls_support weft::http)
target_compile_definitions(test_http_h2_nghttpd PRIVATE NGHTTPD="${WEFT_FOUND_nghttpd}")
