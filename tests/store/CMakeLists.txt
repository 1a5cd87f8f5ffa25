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

# The contract, in C (see support.h). Its tests are named <file>.<case>.<database>.
add_library(store_support STATIC support.c)
target_link_libraries(store_support PUBLIC test_support weft_store)
file(GLOB files CONFIGURE_DEPENDS store_*.c)
foreach(file IN LISTS files)
    get_filename_component(name "${file}" NAME_WE)
    add_executable(test_${name} "${file}")
    target_link_libraries(test_${name} PRIVATE store_support)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" declarations REGEX "^[A-Z]+_TEST\\(")
    foreach(declaration IN LISTS declarations)
        string(REGEX REPLACE "^[A-Z_]+\\(([a-z0-9_]+).*" "\\1" case "${declaration}")
        if(NOT declaration MATCHES "^POSTGRES")
            add_test(NAME ${name}.${case}.sqlite COMMAND test_${name} ${case})
            set_tests_properties(${name}.${case}.sqlite PROPERTIES TIMEOUT 150 SKIP_RETURN_CODE 77)
        endif()
        if(NOT declaration MATCHES "^SQLITE")
            add_test(NAME ${name}.${case}.postgres COMMAND test_${name} ${case})
            set_tests_properties(${name}.${case}.postgres PROPERTIES TIMEOUT 150 FIXTURES_REQUIRED postgresql
                                 ENVIRONMENT WEFT_TEST_SERVER=${pointer})
            list(APPEND tests ${name}.${case}.postgres)
        endif()
    endforeach()
endforeach()

# It takes the server away, so it waits until the others are done.
list(REMOVE_ITEM tests store.faults.Restarts)
set_tests_properties(store.faults.Restarts PROPERTIES DEPENDS "${tests}")
