pkg_check_modules(NGHTTP2 REQUIRED IMPORTED_TARGET libnghttp2)

add_library(h2_support STATIC peer.c)
target_include_directories(h2_support PUBLIC "${PROJECT_SOURCE_DIR}/http")
target_link_libraries(h2_support PUBLIC test_support weft::http_static PkgConfig::NGHTTP2)

weft_add_test_file(http_h2.c STATIC LIBRARIES h2_support)
weft_add_test_file(http_h2_crowd.c STATIC SOURCES echo_server.c LIBRARIES h2_support)
weft_add_fault_test_file(http_h2_faults.c malloc calloc realloc nghttp2_session_client_new2)
target_sources(test_http_h2_faults PRIVATE echo_server.c)
target_link_libraries(test_http_h2_faults PRIVATE h2_support)

weft_add_part(nghttpd PROGRAMS nghttpd)
