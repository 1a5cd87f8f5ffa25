set(script "${CMAKE_CURRENT_SOURCE_DIR}/test_install.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
set(environment "BUILD_DIR=${PROJECT_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}" "CC=${CMAKE_C_COMPILER}"
                "CXX=${CMAKE_CXX_COMPILER}" "HAS_CURL=${WEFT_HAS_curl}" "HAS_PROGRAM=${WEFT_HAS_cli}")

file(STRINGS "${script}" definitions REGEX "def test_")
foreach(definition IN LISTS definitions)
    string(REGEX REPLACE ".*def test_([a-z0-9_]+).*" "\\1" case "${definition}")
    add_test(NAME install.${case} COMMAND python3 "${script}" Users.test_${case})
    set_tests_properties(install.${case} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()
