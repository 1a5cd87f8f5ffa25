# One CTest test for each class of test_*.py, named store.<file>.<class>. They share one private PostgreSQL.
set(pointer "${CMAKE_CURRENT_BINARY_DIR}/server-folder")
foreach(action start stop)
    add_test(NAME store.${action}_server
             COMMAND ${WEFT_FOUND_python3} -B "${CMAKE_CURRENT_SOURCE_DIR}/server.py" ${action} "${pointer}")
endforeach()
set_tests_properties(store.start_server PROPERTIES FIXTURES_SETUP postgresql TIMEOUT 240)
set_tests_properties(store.stop_server PROPERTIES FIXTURES_CLEANUP postgresql TIMEOUT 240)

weft_add_python_tests(store tests)
set(environment WEFT_TEST_SERVER=${pointer} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT ${environment})
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED postgresql)

# It takes the server away, so it waits until the others are done.
list(REMOVE_ITEM tests store.faults.Restarts)
set_tests_properties(store.faults.Restarts PROPERTIES DEPENDS "${tests}")
