find_program(PYTHON python3 REQUIRED)

set(names hello worker_pool semaphore group pool server payment word_count chat crawler_by_hand crawler_on_queue)
# An emulator's own threads keep a deadlock from being noticed.
if(NOT CMAKE_CROSSCOMPILING)
    list(APPEND names deadlock)
endif()

foreach(name IN LISTS names)
    if(TARGET example_${name})
        add_test(NAME examples.${name} COMMAND "${PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_examples.py" ${name}
                                               ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_${name}>)
        set_tests_properties(examples.${name} PROPERTIES TIMEOUT 120 LABELS shared)
    endif()
endforeach()
