/* TLS over the simulator's network, where the seed splits records and holds up writers. */
#include "support.h"

static weft_tls *tls;

enum { SIZE = 40000 };

typedef struct service {
    int (*serve)(weft_ctx *ctx, weft_socket *socket);
    weft_waitgroup listening;
} service;

TASK(run_server)
{
    service *self = arg;
    int (*serve)(weft_ctx *, weft_socket *) = self->serve;
    weft_socket *listener;
    EXPECT_OK(weft_socket_listen(NULL, ":443", &listener));
    weft_waitgroup_done(&self->listening);
    weft_socket *socket;
    EXPECT_OK(weft_socket_accept(ctx, listener, &socket));
    weft_socket_free(listener);
    int err = weft_tls_accept(ctx, tls, socket);
    if (!err)
        err = serve(ctx, socket);
    weft_socket_free(socket);
    return err;
}

static weft_socket *connect_to(int (*serve)(weft_ctx *ctx, weft_socket *socket))
{
    service server = {.serve = serve};
    weft_waitgroup_add(&server.listening, 1);
    EXPECT_OK(weft_sim_go(NULL, "a.test", run_server, &server));
    weft_waitgroup_wait(NULL, &server.listening);
    weft_socket *socket;
    EXPECT_OK(weft_socket_dial(NULL, "a.test:443", &socket));
    EXPECT_OK(weft_tls_connect(NULL, tls, socket, "a.test"));
    return socket;
}

static void simulate(weft_task *task, void *arg, size_t runs)
{
    tls = new_server((weft_tls_options){.sessions = -1});
    EXPECT_OK(weft_sim(task, arg, &(weft_sim_options){.runs = runs}));
    weft_tls_free(tls);
}

static int send_and_receive(weft_ctx *ctx, weft_socket *socket)
{
    transfer sent = {socket, 0, SIZE};
    actor *sender = on_fiber(ctx, send_pattern, &sent);
    EXPECT_OK(receive_pattern(ctx, &(transfer){socket, 0, SIZE}));
    EXPECT_OK(join(sender));
    EXPECT_OK(weft_socket_close_write(socket));
    return read_end(socket);
}

TASK(exchange)
{
    weft_time start = weft_now();
    weft_socket *socket = connect_to(send_and_receive);
    int err = send_and_receive(ctx, socket);
    weft_socket_free(socket);
    *(weft_duration *)arg = weft_now() - start;
    return err;
}

SINGLE_TEST(both_directions_at_once_and_the_same_for_a_seed)
{
    weft_duration first, second;
    simulate(exchange, &first, (size_t)scaled(40));
    simulate(exchange, &first, 1);
    simulate(exchange, &second, 1);
    EXPECT_EQ(first, second);
}

static int send_ticket_and_receive(weft_ctx *ctx, weft_socket *socket)
{
    say(socket, "");
    int err = receive_pattern(ctx, &(transfer){socket, 0, SIZE});
    return err ? err : read_end(socket);
}

TASK(upload)
{
    weft_socket *socket = connect_to(send_ticket_and_receive);
    int err = send_pattern(ctx, &(transfer){socket, 0, SIZE});
    weft_socket_free(socket);
    return err;
}

SINGLE_TEST(an_upload_survives_an_unread_ticket)
{
    tls = new_server((weft_tls_options){0});
    EXPECT_OK(weft_sim(upload, NULL, &(weft_sim_options){.runs = (size_t)scaled(40)}));
    weft_tls_free(tls);
}

static int greet_and_wait(weft_ctx *ctx, weft_socket *socket)
{
    char byte;
    size_t count;
    if (!weft_socket_write(ctx, socket, "hello", 5, NULL))
        weft_socket_read(ctx, socket, &byte, 1, &count);
    return 0;
}

TASK(suffer)
{
    weft_socket *socket = connect_to(greet_and_wait);
    expect_text(socket, "hello");
    EXPECT_OK(weft_sim_partition("a.test", NULL));
    weft_ctx *brief = weft_ctx_with_timeout(ctx, WEFT_SECOND);
    EXPECT_EQ(receive_pattern(brief, &(transfer){socket, 0, 1}), WEFT_EDEADLINE);
    weft_ctx_free(brief);
    EXPECT_OK(weft_sim_heal("a.test", NULL));
    EXPECT_OK(weft_sim_reset("a.test", NULL));
    EXPECT_EQ(read_end(socket), -ECONNRESET);
    EXPECT_NE(read_end(socket), 0);
    weft_socket_free(socket);
    return 0;
}

SINGLE_TEST(a_reset_is_no_clean_end)
{
    simulate(suffer, NULL, (size_t)scaled(20));
}
