/* Usage: peer_server ADDRESS [CERTIFICATE_AND_KEY.pem]
 * Prints its address, and serves routes.h until SIGTERM. */
#include "../routes.h"
#include <stdio.h>

int main(int argc, char **argv)
{
    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    weft_http_server_options options = {.handle = route};
    weft_socket *listener = NULL;
    char address[WEFT_ADDRESS_SIZE];
    int err = argc > 2 ? weft_tls_new(&(weft_tls_options){.certificate_file = argv[2]}, &options.tls) : 0;
    if (!err && !(err = weft_socket_listen(ctx, argv[1], &listener))) {
        weft_socket_local_address(listener, address);
        puts(address);
        fflush(stdout);
        err = weft_http_serve(ctx, listener, &options);
    }
    weft_socket_free(listener);
    weft_tls_free(options.tls);
    weft_ctx_free(ctx);
    return err != 0;
}
