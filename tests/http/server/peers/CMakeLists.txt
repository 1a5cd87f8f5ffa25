add_executable(peer_server peer_server.c)
target_link_libraries(peer_server PRIVATE http_server_routes)

add_test(NAME http_server_peers COMMAND ${WEFT_FOUND_python3} -B -m unittest test_peers
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(http_server_peers PROPERTIES ENVIRONMENT PEER_SERVER=$<TARGET_FILE:peer_server> TIMEOUT 240)
