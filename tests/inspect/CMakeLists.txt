# The library's own cases, on virtual time and under many schedules.
math(EXPR seeds "40 / ${slowdown}")
foreach(name chan select pool pool_worker future group queue queue_limits limiter resource singleflight)
    add_test(NAME ${name}.simulated COMMAND test_${name} --simulate ${seeds})
    set_tests_properties(${name}.simulated PROPERTIES TIMEOUT 300)
endforeach()

add_library(inspect_support STATIC output.c waits.c)
target_link_libraries(inspect_support PUBLIC test_support)

set_source_files_properties(caller_unoptimised.c PROPERTIES COMPILE_OPTIONS -O0)
weft_add_test_file(backtrace.c SOURCES caller_unoptimised.c LIBRARIES inspect_support)
if(CMAKE_CXX_COMPILER)
    target_sources(test_backtrace PRIVATE caller_cpp.cpp)
    target_compile_definitions(test_backtrace PRIVATE WITH_CXX)
endif()
target_compile_definitions(test_backtrace PRIVATE SLOWDOWN=${slowdown})
weft_add_test_file(dump.c LIBRARIES inspect_support)
target_compile_definitions(test_dump PRIVATE EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
weft_add_test_file(dump_sharing.c LIBRARIES inspect_support)
weft_add_test_file(locks.c LIBRARIES inspect_support)
weft_add_test_file(observe.c LIBRARIES inspect_support)
target_compile_definitions(test_observe PRIVATE EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
weft_add_test_file(sim.c LIBRARIES inspect_support)
weft_add_test_file(sim_queue.c)

# An emulator's own threads look like the program's, which might yet wake someone.
if(NOT CMAKE_CROSSCOMPILING)
    weft_add_test_file(deadlock.c LIBRARIES inspect_support)
endif()

find_program(PYTHON python3 REQUIRED)
add_executable(recorded recorded.c)
target_link_libraries(recorded PRIVATE weft::weft)
target_compile_options(recorded PRIVATE -g)
add_test(NAME inspect.formats COMMAND "${PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_formats.py"
                                      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:recorded>)
set_tests_properties(inspect.formats PROPERTIES TIMEOUT 120)

# The backtraces need debugging information, and a sanitizer's core file would be enormous.
find_program(GDB gdb)
if(GDB AND slowdown EQUAL 1 AND CMAKE_BUILD_TYPE MATCHES "Deb")
    add_test(NAME inspect.gdb COMMAND "${PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_gdb.py" $<TARGET_FILE:recorded>)
    set_tests_properties(inspect.gdb PROPERTIES TIMEOUT 120)
endif()
