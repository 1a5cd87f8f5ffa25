find_package(OpenSSL 3 REQUIRED)

add_library(tls_support STATIC support.c)
target_link_libraries(tls_support PUBLIC test_support OpenSSL::SSL)

foreach(file tls_verify.c tls_handshake.c tls_stream.c)
    weft_add_test_file(${file} LIBRARIES tls_support inspect_support weft::tls)
endforeach()
