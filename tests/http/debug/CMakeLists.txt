weft_add_test_file(http_debug.c STATIC LIBRARIES weft::http_static)
target_include_directories(test_http_debug PRIVATE "${PROJECT_SOURCE_DIR}/http")

add_executable(watched watched.cpp)
target_link_libraries(watched PRIVATE weft::http)
target_compile_options(watched PRIVATE -g2 -O2) # so that the wrappers are inlined

find_program(WEFT_FOUND_python3 python3 REQUIRED)
foreach(class Routes Recordings InBrowser)
    add_test(NAME http_debug.${class} COMMAND ${WEFT_FOUND_python3} -B -m unittest test_debug.${class}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(http_debug.${class} PROPERTIES TIMEOUT 240 SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT
        "WATCHED=$<TARGET_FILE:watched>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/inspect")
endforeach()
