add_executable(tls_cat tls_cat.c)
target_link_libraries(tls_cat PRIVATE weft::tls)

set(environment TLS_CAT=$<TARGET_FILE:tls_cat> EXAMPLE=$<TARGET_FILE:example_tls_client>)
foreach(class OpenSslServer OpenSslClient Nginx)
    add_test(NAME tls_peers.${class} COMMAND ${WEFT_FOUND_python3} -B -m unittest test_peers.${class}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(tls_peers.${class} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 240)
endforeach()
