/* Options before a bind or connect, and the race among addresses. */
#include "connection.h"

#include <netinet/in.h>

static void expect_peer(weft_socket *socket, const char *address)
{
    char peer[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_peer_address(socket, peer));
    EXPECT_STR(peer, address);
}

/* A listener whose backlog is full lets further attempts go unanswered. A backlog of 1 holds two. */
static connection silent_on(const char *address)
{
    connection made = listen_with(address, &(weft_socket_options){.backlog = 1});
    EXPECT_OK(weft_socket_dial(NULL, made.address, &made.client));
    EXPECT_OK(weft_socket_dial(NULL, made.address, &made.server));
    return made;
}

/* A port that refuses connections, and that only a socket with SO_REUSEPORT can share. */
static int reserve_port(char address[WEFT_ADDRESS_SIZE])
{
    struct sockaddr_in raw = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT_OK(setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int)));
    EXPECT_OK(bind(fd, (struct sockaddr *)&raw, sizeof raw));
    EXPECT_OK(getsockname(fd, (struct sockaddr *)&raw, &(socklen_t){sizeof raw}));
    snprintf(address, WEFT_ADDRESS_SIZE, "127.0.0.1:%d", ntohs(raw.sin_port));
    return fd;
}

typedef struct attempts {
    int count, result;
    int fds[8], families[8];
} attempts;

static int note_attempt(int fd, void *user)
{
    attempts *seen = user;
    EXPECT_OK(getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &seen->families[seen->count], &(socklen_t){sizeof(int)}));
    seen->fds[seen->count++] = fd;
    return seen->result;
}

TEST(a_silent_address_costs_one_delay)
{
    connection silent = silent_on("127.0.0.1:0"), live = listen_on("127.0.0.1:0");
    attempts seen = {0};
    weft_socket_options options = {.configure = note_attempt, .user = &seen};
    weft_time start = weft_now();
    EXPECT_OK(weft_socket_dial_any(NULL, (const char *[]){silent.address, live.address}, 2, &options, &live.client));
    EXPECT_GE(weft_now() - start, 250 * WEFT_MS);
    expect_peer(live.client, live.address);
    EXPECT_EQ(weft_fd_wait(NULL, seen.fds[0], WEFT_WRITABLE), -EBADF); /* the loser is closed */

    weft_socket *none;
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 30 * WEFT_MS);
    options = (weft_socket_options){.attempt_delay = 1};
    EXPECT_EQ(weft_socket_dial_any(ctx, (const char *[]){silent.address, silent.address}, 2, &options, &none),
              WEFT_EDEADLINE);
    EXPECT(!none);
    weft_ctx_free(ctx);
    hang_up(&silent);
    hang_up(&live);
}

TEST(a_failure_starts_the_next_at_once_and_a_success_starts_no_more)
{
    char refusing[WEFT_ADDRESS_SIZE];
    int reserved = reserve_port(refusing);
    connection live = listen_on("127.0.0.1:0");
    attempts seen = {0};
    weft_socket_options options = {.attempt_delay = WEFT_FOREVER, .configure = note_attempt, .user = &seen};
    const char *addresses[] = {refusing, refusing, live.address, live.address};
    EXPECT_OK(weft_socket_dial_any(NULL, addresses, 4, &options, &live.client));
    EXPECT_EQ(seen.count, 3);
    EXPECT_EQ(weft_socket_dial_any(NULL, addresses, 2, NULL, &live.server), -ECONNREFUSED);
    close(reserved);
    hang_up(&live);
}

TASK(accept_one)
{
    weft_socket *socket;
    EXPECT_OK(weft_sleep(NULL, 40 * WEFT_MS));
    int err = weft_socket_accept(ctx, arg, &socket);
    weft_socket_free(socket);
    return err;
}

TEST(an_earlier_attempt_can_still_win)
{
    char name[WEFT_ADDRESS_SIZE];
    name_unix_socket(name, "slow");
    connection slow = silent_on(name), silent = silent_on("127.0.0.1:0");
    actor *acceptor = on_fiber(NULL, accept_one, slow.listener);
    weft_socket *socket;
    weft_socket_options options = {.attempt_delay = 10 * WEFT_MS};
    EXPECT_OK(weft_socket_dial_any(NULL, (const char *[]){slow.address, silent.address}, 2, &options, &socket));
    expect_peer(socket, slow.address);
    say(socket, "hello");
    EXPECT_OK(join(acceptor));
    weft_socket_free(socket);
    hang_up(&slow);
    hang_up(&silent);
}

/* The callback fails each attempt, so none is sent. */
SINGLE_TEST(families_take_turns)
{
    int probe = socket(AF_INET6, SOCK_STREAM, 0);
    if (probe < 0)
        skip_test("there is no IPv6");
    close(probe);
    attempts seen = {.result = 7};
    const char *addresses[] = {"[::1]:0", "[::1]:0", "[::1]:0", "127.0.0.1:0", "127.0.0.1:0"};
    weft_socket *socket;
    weft_socket_options options = {.configure = note_attempt, .user = &seen};
    EXPECT_EQ(weft_socket_dial_any(NULL, addresses, 5, &options, &socket), 7);
    EXPECT_EQ(seen.count, 5);
    for (int i = 0; i < 5; i++)
        EXPECT_EQ(seen.families[i], i % 2 ? AF_INET : AF_INET6);
}

TEST(never_connects_to_itself)
{
    char address[WEFT_ADDRESS_SIZE];
    int reserved = reserve_port(address);
    weft_socket *socket;
    weft_socket_options options = {.local_address = address, .reuse_port = true};
    EXPECT_EQ(weft_socket_dial_with(NULL, address, &options, &socket), -ECONNREFUSED);
    close(reserved);
}

TEST(dials_from_a_local_address)
{
    connection both = listen_on("127.0.0.1:0");
    EXPECT_OK(weft_socket_dial_with(NULL, both.address, &(weft_socket_options){.local_address = "127.0.0.9:0"},
                                    &both.client));
    EXPECT_OK(weft_socket_accept(NULL, both.listener, &both.server));
    char local[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_local_address(both.client, local));
    EXPECT_CONTAINS(local, "127.0.0.9:");
    expect_peer(both.server, local);

    const struct {
        const char *local;
        int result;
    } rows[] = {{":0", 0},
                {"[::1]:0", -EAFNOSUPPORT},
                {"localhost:0", -EINVAL},
                {"127.0.0.1", -EINVAL},
                {both.address, -EADDRINUSE}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weft_socket *socket;
        EXPECT_EQ(
            weft_socket_dial_with(NULL, both.address, &(weft_socket_options){.local_address = rows[i].local}, &socket),
            rows[i].result);
        weft_socket_free(socket);
    }
    hang_up(&both);
}

TEST(listeners_share_a_port_only_if_asked)
{
    for (int datagram = 0; datagram < 2; datagram++) {
        weft_socket_options alone = {.datagram = datagram}, sharing = {.datagram = datagram, .reuse_port = true};
        connection first = listen_with("127.0.0.1:0", &sharing), second = listen_with(first.address, &sharing);
        connection third = listen_with("127.0.0.1:0", &alone);
        weft_socket *none;
        EXPECT_EQ(weft_socket_listen_with(NULL, third.address, &alone, &none), -EADDRINUSE);
        EXPECT_EQ(weft_socket_listen_with(NULL, "127.0.0.1:0", &(weft_socket_options){.backlog = -1}, &none), -EINVAL);
        hang_up(&first);
        hang_up(&second);
        hang_up(&third);
    }
}

TEST(resolves_apart_from_dialling)
{
    char found[4][WEFT_ADDRESS_SIZE];
    EXPECT_EQ(weft_socket_resolve(NULL, "[0:0::1]:080", found, 4), 1);
    EXPECT_STR(found[0], "[::1]:80");
    EXPECT_EQ(weft_socket_resolve(NULL, "localhost:80", found, 1), 1);
    EXPECT(!strcmp(found[0], "127.0.0.1:80") || !strcmp(found[0], "[::1]:80"));
    EXPECT_EQ(weft_socket_resolve(NULL, "localhost", found, 4), -EINVAL);
    weft_socket *socket;
    EXPECT_EQ(weft_socket_dial_any(NULL, (const char *[]){"localhost:0"}, 1, NULL, &socket), -EINVAL);
    EXPECT_EQ(weft_socket_dial_any(NULL, NULL, 0, NULL, &socket), -EINVAL);
}
