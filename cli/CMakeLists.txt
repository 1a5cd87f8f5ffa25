add_subdirectory(base)
add_subdirectory(model)
add_subdirectory(markup)
add_subdirectory(input)
add_subdirectory(store)

pkg_check_modules(PROGRAM_LIBRARIES REQUIRED IMPORTED_TARGET
                  jansson libcrypto libpcre2-8 libpsl zlib)
file(GLOB sources CONFIGURE_DEPENDS crawl/*.c host/*.c http/*.c options/*.c paging/*.c report/*.c report/html/*.c
     run/*.c save/*.c schedule/*.c)
add_library(weft_fetcher STATIC ${sources})
target_link_libraries(weft_fetcher PUBLIC weft_input weft_markup weft_store weft::http_static PkgConfig::PROGRAM_LIBRARIES)
weft_embed(weft_fetcher report_style report/html/report.css)
weft_embed(weft_fetcher report_script report/html/report.js)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_program_objects OBJECT ${sources})
target_link_libraries(weft_program_objects PRIVATE weft_fetcher)
add_executable(weft_program $<TARGET_OBJECTS:weft_program_objects>)
target_link_libraries(weft_program PRIVATE weft_fetcher)
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)

# Each request allocates many times, often on one core to be freed on another, and this malloc() is quicker at that.
# A sanitizer brings its own.
if(NOT WEFT_SANITIZE)
    find_library(MIMALLOC_LIBRARY mimalloc)
    if(MIMALLOC_LIBRARY)
        target_link_libraries(weft_program PRIVATE ${MIMALLOC_LIBRARY})
    else()
        message(NOTICE "weft: leaving out the program's quicker malloc(), which needs mimalloc")
    endif()
endif()

add_executable(weft_test_server demo/server.c)
target_link_libraries(weft_test_server PRIVATE weft::http_static)
set_target_properties(weft_test_server PROPERTIES OUTPUT_NAME weft-test-server)

set_target_properties(weft_program weft_test_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
