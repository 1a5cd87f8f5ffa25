# One CTest test for each class of test_*.py, named cli.<file>.<class>.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    get_filename_component(module "${file}" NAME_WE)
    string(REPLACE test_ cli. prefix ${module})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" declarations REGEX "^class .*Case\\):")
    foreach(declaration IN LISTS declarations)
        string(REGEX REPLACE "^class ([A-Za-z0-9]+).*" "\\1" class "${declaration}")
        add_test(NAME ${prefix}.${class} COMMAND ${WEFT_FOUND_python3} -B -m unittest ${module}.${class}
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
        set_tests_properties(${prefix}.${class} PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft_program> TIMEOUT 240)
    endforeach()
endforeach()
