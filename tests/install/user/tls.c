/* Starts a handshake with a peer that answers in plain text, and prints why that fails. */
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/tls.h>

int main(void)
{
    int ends[2];
    weft_tls *tls;
    weft_socket *client;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[1], "220 hello\r\n", 11) != 11 ||
        weft_socket_adopt(ends[0], &client) || weft_tls_new(NULL, &tls))
        return 1;
    puts(weft_tls_strerror(client, weft_tls_connect(NULL, tls, client, "localhost")));
    weft_socket_free(client);
    weft_tls_free(tls);
    return 0;
}
