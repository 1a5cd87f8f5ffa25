find_package(OpenSSL 3 REQUIRED)

add_library(tls_support STATIC support.c)
target_link_libraries(tls_support PUBLIC test_support OpenSSL::SSL)

foreach(file tls_verify.c tls_handshake.c tls_stream.c tls_sim.c)
    weft_add_test_file(${file} LIBRARIES tls_support inspect_support weft::tls)
endforeach()
# The search for races allocates for each task, and ends the program if that fails.
if(NOT WEFT_FIND_RACES)
    weft_add_fault_test_file(tls_faults.c malloc calloc realloc strdup strndup)
    target_link_libraries(test_tls_faults PRIVATE tls_support weft::tls_static)
endif()

target_sources(stress PRIVATE stress.c)
target_link_libraries(stress PRIVATE tls_support weft::tls)
target_compile_definitions(stress PRIVATE WITH_TLS)

weft_add_part(peers PARTS examples PROGRAMS python3 openssl)
