enable_language(CXX)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

if(WEFT_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(slowdown 10)
else()
    set(slowdown 1)
endif()

add_library(test_support STATIC support/actor.c support/child.c support/main.c support/support.c)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(test_support PRIVATE SLOWDOWN=${slowdown})
target_link_libraries(test_support PUBLIC PkgConfig::CHECK)

# weft_add_test_file(<file> [STATIC] [SOURCES <file>...] [LIBRARIES <library>...])
# Builds <name>.c as the program test_<name>, and makes CTest tests of the cases in it (see support/test.h), named
# <name>.<case>.p<processors>. STATIC links the static library, whose internal functions can be called and wrapped.
function(weft_add_test_file file)
    cmake_parse_arguments(PARSE_ARGV 1 with "STATIC" "" "SOURCES;LIBRARIES")
    get_filename_component(name "${file}" NAME_WE)
    add_executable(test_${name} "${file}" ${with_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support ${with_LIBRARIES}
                          $<IF:$<BOOL:${with_STATIC}>,weft::weft_static,weft::weft>)

    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" declarations REGEX "^([A-Z]+_)?TEST\\(")
    foreach(declaration IN LISTS declarations)
        string(REGEX REPLACE "^[A-Z_]+\\(([A-Za-z0-9_]+).*" "\\1" case "${declaration}")
        if(declaration MATCHES "^SINGLE_")
            add_test(NAME ${name}.${case} COMMAND test_${name} ${case})
            set_tests_properties(${name}.${case} PROPERTIES ENVIRONMENT WEFT_PROCS=2 TIMEOUT 150 SKIP_RETURN_CODE 77)
            continue()
        endif()
        foreach(procs 1 2 8)
            add_test(NAME ${name}.${case}.p${procs} COMMAND test_${name} ${case})
            set_tests_properties(${name}.${case}.p${procs} PROPERTIES ENVIRONMENT WEFT_PROCS=${procs} TIMEOUT 150
                                 SKIP_RETURN_CODE 77)
        endforeach()
    endforeach()
endfunction()

# weft_add_python_tests(<group> <variable>)
# Makes a CTest test of each class of this folder's test_*.py, named <group>.<file>.<class>, and lists them.
function(weft_add_python_tests group names)
    file(GLOB files CONFIGURE_DEPENDS test_*.py)
    set(added "")
    foreach(file IN LISTS files)
        get_filename_component(module "${file}" NAME_WE)
        string(REPLACE test_ ${group}. prefix ${module})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
        file(STRINGS "${file}" declarations REGEX "^class .*Case\\):")
        foreach(declaration IN LISTS declarations)
            string(REGEX REPLACE "^class ([A-Za-z0-9]+).*" "\\1" class "${declaration}")
            add_test(NAME ${prefix}.${class} COMMAND ${WEFT_FOUND_python3} -B -m unittest ${module}.${class}
                     WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
            list(APPEND added ${prefix}.${class})
        endforeach()
    endforeach()
    set_tests_properties(${added} PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft_program> TIMEOUT 240)
    set(${names} ${added} PARENT_SCOPE)
endfunction()

file(GLOB files CONFIGURE_DEPENDS lib/*.c lib/*.cpp)
foreach(file IN LISTS files)
    weft_add_test_file("${file}")
endforeach()
target_sources(test_buffered PRIVATE support/reader_model.c)
target_link_libraries(test_rounding PRIVATE m)
set_source_files_properties(lib/stack.c PROPERTIES COMPILE_OPTIONS -fno-stack-clash-protection)

# The file's __wrap_<function> takes the place of each function listed, also inside the library.
function(weft_add_fault_test_file file)
    list(TRANSFORM ARGN PREPEND LINKER:--wrap= OUTPUT_VARIABLE wraps)
    get_filename_component(name "${file}" NAME_WE)
    weft_add_test_file("${file}" STATIC)
    target_link_options(test_${name} PRIVATE ${wraps})
endfunction()

weft_add_fault_test_file(faults/nth_call.c malloc calloc realloc aligned_alloc mmap mprotect madvise pthread_create
                         timer_create epoll_create1 epoll_ctl eventfd pipe2 socket accept4)
weft_add_fault_test_file(faults/poor_system.c madvise mprotect mmap pthread_create getaddrinfo)
weft_add_fault_test_file(faults/thread_limits.c pthread_create timer_create)
target_link_libraries(test_thread_limits PRIVATE inspect_support)
weft_add_fault_test_file(faults/large_pages.c getpagesize mmap mprotect madvise)

weft_add_test_file(container/real_cgroup.c)
weft_add_test_file(container/cgroup_files.c STATIC)
target_include_directories(test_cgroup_files PRIVATE "${PROJECT_SOURCE_DIR}/src")

weft_add_test_file(inside/midway.c STATIC LIBRARIES inspect_support)
weft_add_fault_test_file(inside/thief.c clock_gettime)
foreach(target test_midway test_thief)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_compile_options(${target} PRIVATE -fno-strict-aliasing)
endforeach()

add_subdirectory(queue)

add_subdirectory(stress)

add_subdirectory(inspect)

if(WEFT_INSTALL AND slowdown EQUAL 1)
    weft_add_part(install PROGRAMS python3 nm git)
endif()

if(WEFT_EXTRAS)
    weft_add_part(posix PARTS posix)
    weft_add_part(curl PARTS curl)
    weft_add_part(cli PARTS cli PROGRAMS python3)
    weft_add_part(store PARTS cli PROGRAMS python3)
    weft_add_part(input PARTS cli)
    weft_add_part(crawl PARTS cli)
    weft_add_part(hosts PARTS cli)
    weft_add_part(examples PARTS examples)
    if(CMAKE_C_COMPILER_ID STREQUAL Clang AND WEFT_SANITIZE MATCHES address)
        weft_add_part(fuzz PARTS cli)
    endif()
endif()
