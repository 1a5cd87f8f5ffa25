/* The server on the kernel's sockets. */
#include "support.h"
#include "tls/support.h"
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

SINGLE_TEST(refuses_bad_options_and_listeners)
{
    weft_socket *listener;
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    EXPECT_EQ(weft_http_serve(NULL, listener, NULL), -EINVAL);
    EXPECT_EQ(weft_http_serve(NULL, listener, &(weft_http_server_options){0}), -EINVAL);
    EXPECT_EQ(weft_http_serve(NULL, listener, &(weft_http_server_options){.handle = route, .grace = -1}), -EINVAL);
    weft_socket_close(listener);
    EXPECT_EQ(weft_http_serve(NULL, listener, &(weft_http_server_options){.handle = route}), WEFT_ECLOSED);
    weft_socket_free(listener);
}

SINGLE_TEST(serves_a_unix_socket)
{
    char address[64];
    snprintf(address, sizeof address, "unix:@weft-http-server-%d", getpid());
    start_server(address, (weft_http_server_options){.handle = route});
    EXPECT_STR(answer_to(GET("/") LAST("/")), HI LAST_HI);
    weft_socket_free(open_with(GET("/wait")));
    EVENTUALLY(waits_ended == 1);
    stop_server();
}

SINGLE_TEST(sees_a_client_go_behind_its_unread_body)
{
    start_server("127.0.0.1:0", (weft_http_server_options){.handle = route});
    weft_socket_free(open_with(padded(HEAD("POST /wait", "Content-Length: 9000\r\n"), 9000, "")));
    EVENTUALLY(waits_ended == 1);
    EXPECT_EQ(last_cause, -ECONNRESET);
    stop_server();
}

SINGLE_TEST(serves_tls_beside_a_stalled_handshake)
{
    weft_tls *tls = new_server((weft_tls_options){0}), *trust = new_client((weft_tls_options){0});
    start_server("127.0.0.1:0", (weft_http_server_options){.handle = route, .tls = tls, .head_timeout = WEFT_FOREVER});
    weft_socket *stalled = open_with("\x16\x03"), *client = dial();
    EXPECT_OK(weft_tls_connect(NULL, trust, client, "a.test"));
    send_text(client, GET("/") GET("/wait"));
    EXPECT_STR(read_until(client, "hi"), HI);
    weft_socket_free(client);
    EVENTUALLY(waits_ended == 1);

    EXPECT(!strstr(answer_to(GET("/")), "hi"));
    stop_server();
    EXPECT_CONTAINS(reports(), "no TLS with 127.0.0.1:");
    weft_socket_free(stalled);
    weft_tls_free(tls);
    weft_tls_free(trust);
}

static bool has_reported(const char *part)
{
    return strstr(reports(), part) != NULL;
}

SINGLE_TEST(outlasts_a_lack_of_descriptors)
{
    start_server("127.0.0.1:0", (weft_http_server_options){.handle = route});
    weft_socket *first = open_with(GET("/")), *second;
    read_until(first, "hi");
    struct sockaddr_in address;
    EXPECT_OK(getpeername(weft_socket_fd(first), (struct sockaddr *)&address, &(socklen_t){sizeof address}));
    int fd = socket(AF_INET, SOCK_STREAM, 0);

    struct rlimit files;
    EXPECT_OK(getrlimit(RLIMIT_NOFILE, &files));
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, files.rlim_max}));
    EXPECT_OK(connect(fd, (struct sockaddr *)&address, sizeof address));
    EVENTUALLY(has_reported("Too many open files"));
    EXPECT_OK(setrlimit(RLIMIT_NOFILE, &files));

    EXPECT_OK(weft_socket_adopt(fd, &second));
    send_text(second, LAST("/"));
    EXPECT_STR(read_rest(second), LAST_HI);
    weft_socket_free(first);
    stop_server();
}
