# weft_add_fuzzer(<name> <source>...)
# Builds <name>.c and the parser's sources as fuzz_<name>, and adds a test that runs it briefly from seeds/<name>/,
# with the dictionary words/<name>.dict.
function(weft_add_fuzzer name)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_executable(fuzz_${name} ${name}.c defaults.c ${sources})
    target_compile_definitions(fuzz_${name} PRIVATE DICTIONARY="${CMAKE_CURRENT_SOURCE_DIR}/words/${name}.dict")
    target_include_directories(fuzz_${name} PRIVATE ../../cli ../../include ../../src)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE weft_input weft::weft)
    add_dependencies(fuzzers fuzz_${name})

    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} -seed=1 -max_total_time=2 -verbosity=0 corpus/${name}
                                       "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
    set_tests_properties(fuzz.${name} PROPERTIES TIMEOUT 120)
endfunction()

add_custom_target(fuzzers)
weft_add_fuzzer(cgroup src/os/cgroup.c src/os/file.c)
weft_add_fuzzer(html cli/markup/*.c cli/input/url.c cli/input/url_absolute.c cli/input/url_near.c)
weft_add_fuzzer(list cli/input/*.c cli/input/*/*.c cli/base/str*.c)
weft_add_fuzzer(rate_headers cli/http/rate_headers.c)
target_link_libraries(fuzz_rate_headers PRIVATE weft::curl_static)
weft_add_fuzzer(robots cli/crawl/robots*.c cli/crawl/references.c cli/markup/*.c)
weft_add_fuzzer(sitemap cli/markup/*.c)
weft_add_fuzzer(workbook cli/input/*.c cli/input/*/*.c cli/base/str*.c)
