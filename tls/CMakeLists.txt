find_package(OpenSSL 3 REQUIRED)

weft_add_library(tls LIBRARIES OpenSSL::SSL
                 SOURCES buffers.c cause.c client.c config.c connection.c handshake.c info.c known_chains.c lean_library.c
                         options.c server.c sessions.c stream.c)
