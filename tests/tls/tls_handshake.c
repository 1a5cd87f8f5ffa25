/* What a handshake settles, how it is resumed, and how it ends early. */
#include "inspect/output.h"
#include "support.h"
#include <openssl/err.h>
#include <time.h>

TEST(the_name_is_sent_unless_it_is_an_address)
{
    weft_tls *client = new_client((weft_tls_options){0});
    const char *cases[][2] = {{"A.test.", "a.test"}, {"127.0.0.1", ""}, {"[::1]", ""}};
    for (int old = 0; old < 2; old++) {
        weft_tls *server = new_server((weft_tls_options){.configure = old ? only_tls_1_2 : NULL});
        for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
            pair ends = try_pair(client, server, cases[i / 2][0]);
            converse(ends);
            EXPECT_EQ(info_of(ends.server).resumed, i % 2);
            EXPECT_STR(info_of(ends.server).name, cases[i / 2][1]);
            EXPECT_STR(info_of(ends.client).name, cases[i / 2][1]);
            free_pair(ends);
        }
        weft_tls_free(server);
    }
    weft_tls_free(client);
}

static int choose_slowly(weft_ctx *ctx, const char *name, weft_tls **chosen, void *other)
{
    if (strcmp(name, "other.test") == 0)
        *chosen = other;
    return strcmp(name, "b.test") == 0 ? 3 : weft_sleep(ctx, WEFT_MS);
}

TEST(a_server_chooses_its_certificate)
{
    const identity *own = issue(issue(authority(), "middle", NULL, DAY), "other", "DNS:other.test", DAY);
    weft_tls *other = new_server((weft_tls_options){.certificate_file = own->file});
    weft_tls *client = new_client((weft_tls_options){0});
    for (int old = 0; old < 2; old++) {
        weft_tls *server = new_server(
            (weft_tls_options){.choose = choose_slowly, .user = other, .configure = old ? only_tls_1_2 : NULL});
        pair chosen = try_pair(client, server, "other.test");
        pair usual = try_pair(client, server, "a.test");
        pair refused = try_pair(client, server, "b.test");
        EXPECT_STR(info_of(chosen.client).peer, "CN=other");
        EXPECT_STR(info_of(usual.client).peer, "CN=server");
        EXPECT_EQ(refused.accepted, 3);
        EXPECT_EQ(read_end(refused.server), -ENOTCONN);
        EXPECT_CONTAINS(weft_tls_strerror(refused.client, refused.connected), "the peer refused");
        free_pair(chosen);
        free_pair(usual);
        free_pair(refused);
        weft_tls_free(server);
    }
    pair ends = try_pair(client, client, "a.test");
    EXPECT_EQ(ends.accepted, -EINVAL);
    EXPECT_CONTAINS(weft_tls_strerror(ends.server, -EINVAL), "certificate_file");
    free_pair(ends);
    weft_tls_free(client);
    weft_tls_free(other);
}

static void expect_protocol(const char *const *offered, const char *const *served, const char *expected)
{
    weft_tls *client = new_client((weft_tls_options){.protocols = offered});
    weft_tls *server = new_server((weft_tls_options){.protocols = served});
    pair ends = try_pair(client, server, "a.test");
    if (expected) {
        EXPECT_STR(info_of(ends.client).protocol, expected);
        EXPECT_STR(info_of(ends.server).protocol, expected);
    } else {
        EXPECT_CONTAINS(weft_tls_strerror(ends.client, ends.connected), "no application protocol");
    }
    free_pair(ends);
    weft_tls_free(client);
    weft_tls_free(server);
}

TEST(the_server_picks_the_protocol)
{
    const char *both[] = {"h2", "http/1.1", NULL};
    expect_protocol((const char *[]){"http/1.1", "h2", NULL}, both, "h2");
    expect_protocol(both + 1, both, "http/1.1");
    expect_protocol(NULL, both, "");
    expect_protocol(both, NULL, "");
    expect_protocol((const char *[]){"imap", NULL}, both, NULL);
}

static bool resumes(weft_tls *client, weft_tls *server, const char *name)
{
    pair ends = try_pair(client, server, name);
    converse(ends);
    bool resumed = info_of(ends.client).resumed;
    EXPECT_EQ(info_of(ends.server).resumed, resumed);
    EXPECT_STR(info_of(ends.client).peer, "CN=server");
    free_pair(ends);
    return resumed;
}

TEST(sessions_are_bounded_and_kept_by_name)
{
    for (int old = 0; old < 2; old++) {
        weft_tls *client = new_client((weft_tls_options){.sessions = 2});
        weft_tls *server = new_server((weft_tls_options){.configure = old ? only_tls_1_2 : NULL});
        weft_tls *without = new_server((weft_tls_options){.sessions = -1, .configure = old ? only_tls_1_2 : NULL});
        EXPECT(!resumes(client, server, "a.test") && !resumes(client, server, "b.test"));
        EXPECT(resumes(client, server, "b.test") && resumes(client, server, "a.test"));
        EXPECT(!resumes(client, server, "c.wild.test"));
        EXPECT(resumes(client, server, "a.test") && !resumes(client, server, "b.test"));
        EXPECT(!resumes(client, without, "a.test") && !resumes(client, without, "a.test"));
        EXPECT(!resumes(without, server, "a.test") && !resumes(without, server, "a.test"));
        weft_tls_free(client);
        weft_tls_free(server);
        weft_tls_free(without);
    }
}

static void outlive_certificate(weft_tls_options client_options, weft_tls_options server_options, bool of_client)
{
    /* On a slow machine it may expire before the first handshake. */
    for (long seconds = 2;; seconds *= 2) {
        const identity *own = issue(authority(), "server", "DNS:a.test", seconds);
        time_t expiry = time(NULL) + seconds;
        (of_client ? &client_options : &server_options)->certificate_file = own->file;
        weft_tls *client = new_client(client_options);
        weft_tls *server = new_server(server_options);
        pair first = try_pair(client, server, "a.test");
        if (!first.connected && !first.accepted) {
            converse(first);
            EVENTUALLY(time(NULL) > expiry);
            pair second = try_pair(client, server, "a.test");
            EXPECT_EQ(of_client ? second.accepted : second.connected, WEFT_EEXPIRED);
            free_pair(second);
        }
        free_pair(first);
        weft_tls_free(client);
        weft_tls_free(server);
        if (!first.connected && !first.accepted)
            return;
        EXPECT_EQ(of_client ? first.accepted : first.connected, WEFT_EEXPIRED);
    }
}

SINGLE_TEST(a_session_ends_with_the_certificate)
{
    outlive_certificate((weft_tls_options){0}, (weft_tls_options){0}, false);
    outlive_certificate((weft_tls_options){0}, (weft_tls_options){.client_auth = WEFT_TLS_REQUIRED_CERTIFICATE}, true);
}

TEST(a_peer_without_tls_is_named)
{
    weft_tls *tls = new_server((weft_tls_options){0});
    pair ends = plain_pair();
    say(ends.client, "GET / HTTP/1.1\r\n\r\n");
    EXPECT_EQ(weft_tls_accept(NULL, tls, ends.server), WEFT_ETLS);
    EXPECT_CONTAINS(weft_tls_strerror(ends.server, WEFT_ETLS), "does not speak TLS");
    free_pair(ends);

    ends = plain_pair();
    say(ends.server, "HTTP/1.1 400 Bad Request\r\n\r\n");
    EXPECT_CONTAINS(weft_tls_strerror(ends.client, weft_tls_connect(NULL, tls, ends.client, "a.test")),
                    "not speak TLS");
    free_pair(ends);

    ends = plain_pair();
    EXPECT_OK(weft_socket_close_write(ends.server));
    EXPECT_EQ(weft_tls_connect(NULL, tls, ends.client, "a.test"), WEFT_ETRUNCATED);
    EXPECT_CONTAINS(weft_tls_strerror(ends.client, WEFT_ETRUNCATED), "during the TLS handshake");
    free_pair(ends);
    weft_tls_free(tls);
}

static weft_tls *shared;

TASK(connect_tls)
{
    return weft_tls_connect(ctx, shared, arg, "a.test");
}

TEST(a_silent_peer_does_not_hold_a_handshake)
{
    shared = new_client((weft_tls_options){.handshake_timeout = WEFT_FOREVER});
    weft_ctx *contexts[] = {brief_ctx(), cancelled_ctx()};
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        pair ends = plain_pair();
        EXPECT_EQ(connect_tls(contexts[i], ends.client), i ? WEFT_ECANCELED : WEFT_EDEADLINE);
        weft_ctx_free(contexts[i]);
        free_pair(ends);
    }

    pair ends = plain_pair();
    actor *connecting = on_fiber(NULL, connect_tls, ends.client);
    EXPECT_OK(weft_socket_wait(NULL, ends.server, WEFT_READABLE));
    dump_with("weft_tls_connect");
    weft_socket_free(ends.client);
    EXPECT_EQ(join(connecting), WEFT_ECLOSED);
    weft_socket_free(ends.server);
    weft_tls_free(shared);

    weft_tls *hasty = new_server((weft_tls_options){.handshake_timeout = 5 * WEFT_MS});
    ends = plain_pair();
    EXPECT_EQ(weft_tls_accept(NULL, hasty, ends.server), -ETIMEDOUT);
    EXPECT_CONTAINS(weft_tls_strerror(ends.server, -ETIMEDOUT), "handshake_timeout");
    free_pair(ends);
    weft_tls_free(hasty);
}

static weft_tls *shared_server;

TASK(accept_tls)
{
    return weft_tls_accept(ctx, shared_server, arg);
}

static int choose_at_gate(weft_ctx *ctx, const char *name, weft_tls **chosen, void *gates)
{
    (void)name, (void)chosen;
    weft_waitgroup_done(gates);
    return wait_at_gate(ctx, (weft_waitgroup *)gates + 1);
}

TASK(free_socket)
{
    weft_socket_free(arg);
    return 0;
}

TEST(freeing_waits_for_a_handshake_between_two_steps)
{
    weft_waitgroup gates[2] = {0};
    close_gate(&gates[0]);
    close_gate(&gates[1]);
    shared = shared_server = new_server((weft_tls_options){.choose = choose_at_gate, .user = gates});
    pair ends = plain_pair();
    actor *client = on_fiber(NULL, connect_tls, ends.client);
    actor *server = on_fiber(NULL, accept_tls, ends.server);
    wait_at_gate(NULL, &gates[0]);
    actor *freeing = on_fiber(NULL, free_socket, ends.server);
    EVENTUALLY(weft_socket_local_address(ends.server, (char[WEFT_ADDRESS_SIZE]){0}) == WEFT_ECLOSED);
    settle();
    EXPECT(!has_ended(freeing));
    weft_waitgroup_done(&gates[1]);
    EXPECT_EQ(join(server), WEFT_ECLOSED);
    join(freeing);
    join(client);
    weft_socket_free(ends.client);
    weft_tls_free(shared);
}

SINGLE_TEST(a_handshake_fits_a_small_stack)
{
    size_t size = scaled(10) == 10 ? 32 << 10 : 0; /* a sanitizer's frames are larger */
    EXPECT_OK(weft_configure(&(weft_config){.stack_size = size}));
    shared = new_client((weft_tls_options){0});
    shared_server = new_server((weft_tls_options){0});
    pair ends = plain_pair();
    actor *server = on_fiber(NULL, accept_tls, ends.server);
    EXPECT_OK(weft_run(NULL, connect_tls, ends.client));
    EXPECT_OK(join(server));
    free_pair(ends);
    weft_tls_free(shared);
    weft_tls_free(shared_server);
}

/* Other code's errors lie in the queue beforehand, and none of ours afterwards. */
TASK(succeed_and_fail)
{
    for (int i = 0; i < 4; i++) {
        pair ends = plain_pair();
        ERR_raise(ERR_LIB_SYS, EIO);
        shake_hands(&ends, shared, shared_server, i % 2 ? "c.test" : "a.test");
        EXPECT_EQ(ends.connected, i % 2 ? WEFT_EWRONGNAME : 0);
        if (ends.connected) {
            EXPECT_CONTAINS(weft_tls_strerror(ends.server, ends.accepted), "bad certificate");
        } else {
            ERR_raise(ERR_LIB_SYS, EIO);
            converse(ends);
        }
        EXPECT(!ERR_peek_last_error() || ERR_SYSTEM_ERROR(ERR_peek_last_error()));
        free_pair(ends);
    }
    return 0;
}

THREAD_TEST(errors_stay_with_their_connection)
{
    shared = new_client((weft_tls_options){0});
    shared_server = new_server((weft_tls_options){0});
    run_crowd(24, succeed_and_fail, NULL);
    weft_tls_free(shared);
    weft_tls_free(shared_server);
}
