weft_add_test_file(http_url.c STATIC LIBRARIES weft::http_static)
weft_add_test_file(http_cookies.c STATIC LIBRARIES weft::http_static)
target_link_options(test_http_cookies PRIVATE LINKER:--wrap=time)
