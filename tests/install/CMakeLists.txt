# One CTest test for each method of test_*.py, named install.<method>.
set(environment "BUILD_DIR=${PROJECT_BINARY_DIR}" "BUILD_KIND=${CMAKE_C_COMPILER_ID} ${CMAKE_BUILD_TYPE}"
                "CMAKE=${CMAKE_COMMAND}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
                "HAS_CURL=${WEFT_HAS_curl}" "HAS_POSIX=${WEFT_HAS_posix}" "HAS_TLS=${WEFT_HAS_tls}"
                "HAS_HTTP=${WEFT_HAS_http}" "HAS_PROGRAM=${WEFT_HAS_cli}")

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    get_filename_component(module "${file}" NAME_WE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" definitions REGEX "def test_")
    foreach(definition IN LISTS definitions)
        string(REGEX REPLACE ".*def test_([a-z0-9_]+).*" "\\1" case "${definition}")
        add_test(NAME install.${case} COMMAND python3 -B -m unittest ${module}.Tests.test_${case}
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
        # The cost makes these long tests start first.
        set_tests_properties(install.${case} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 COST 10
                             SKIP_REGULAR_EXPRESSION "OK \\(skipped")
    endforeach()
endforeach()
