add_library(http_server_routes STATIC routes.c)
target_link_libraries(http_server_routes PUBLIC weft::http)
add_library(http_server_support STATIC support.c)
target_link_libraries(http_server_support PUBLIC http_server_routes test_support)

weft_add_test_file(http_server.c LIBRARIES http_server_support)
weft_add_test_file(http_server_system.c LIBRARIES http_server_support tls_support)

weft_add_part(peers PROGRAMS python3 openssl curl wrk)
