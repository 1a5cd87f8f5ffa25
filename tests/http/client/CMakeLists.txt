find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(http_site STATIC site.c)
target_link_libraries(http_site PUBLIC test_support)

weft_add_test_file(http_client.c LIBRARIES http_site weft::http ZLIB::ZLIB)
weft_add_test_file(http_client_sim.c LIBRARIES http_site weft::http)
weft_add_fault_test_file(http_client_pool.c weft__http2_new)
target_include_directories(test_http_client_pool PRIVATE "${PROJECT_SOURCE_DIR}/http")
target_link_libraries(test_http_client_pool PRIVATE http_site tls_support weft::http_static)
weft_add_fault_test_file(http_client_faults.c malloc calloc realloc strdup)
target_link_libraries(test_http_client_faults PRIVATE http_site weft::http_static)
