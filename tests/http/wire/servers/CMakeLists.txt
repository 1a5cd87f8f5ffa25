add_executable(http_driver http_driver.c)
target_link_libraries(http_driver PRIVATE weft::http PkgConfig::COMPRESSORS)

set(environment HTTP_DRIVER=$<TARGET_FILE:http_driver> NGINX=${WEFT_FOUND_nginx} APACHE=${WEFT_FOUND_apache2})
foreach(class Nginx Apache)
    add_test(NAME http_servers.${class} COMMAND ${WEFT_FOUND_python3} -B -m unittest test_servers.${class}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(http_servers.${class} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 240)
endforeach()
