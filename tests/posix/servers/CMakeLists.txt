# One CTest test, so that the servers start once.
pkg_check_modules(CLIENTS REQUIRED IMPORTED_TARGET hiredis libpq libcurl)
add_executable(test_posix_clients clients.c)
target_link_libraries(test_posix_clients PRIVATE test_support weft::posix PkgConfig::CLIENTS)

add_test(NAME posix_servers COMMAND ${WEFT_FOUND_python3} -B -m unittest test_servers
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set(environment BUILD_DIR=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/store)
set_tests_properties(posix_servers PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 240)
