/* Simulated hosts, and what a test can do to them. */
#include "support.h"
#include <netinet/in.h>
#include <netinet/tcp.h>

#define EXPECT_SECONDS_SINCE(start, seconds) EXPECT_EQ((weft_now() - (start)) / WEFT_SECOND, seconds)

SIM_TEST(a_host_is_dialled_by_its_name_or_address_and_has_its_own_loopback)
{
    weft_socket *outer = listen_at("DB.example", ":80", false), *inner = listen_at("db.example", "localhost:81", false);
    weft_socket *own = listen_at(NULL, ":80", false), *server;
    char found[2][WEFT_ADDRESS_SIZE];
    EXPECT_EQ(weft_socket_resolve(NULL, "db.example:80", found, 2), 1);
    EXPECT_STR(found[0], "198.18.0.2:80");
    weft_socket *client = dial_from(NULL, found[0], false);
    EXPECT_OK(weft_socket_accept(NULL, outer, &server));
    EXPECT_STR(local_address(client), "198.18.0.1:32768");
    EXPECT_STR(peer_address(server), "[::ffff:198.18.0.1]:32768");
    EXPECT_EQ(dial_result(NULL, "db.example:81", false), -ECONNREFUSED);
    EXPECT_EQ(dial_result(NULL, "localhost:81", false), -ECONNREFUSED);
    EXPECT_OK(dial_result("db.example", "127.0.0.1:81", false));
    EXPECT_OK(dial_result("db.example", "main:80", false));
    EXPECT_EQ(dial_result(NULL, "nobody.example:80", false), WEFT_ENOHOST);
    EXPECT_EQ(dial_result(NULL, "198.18.9.9:80", false), -EHOSTUNREACH);
    weft_socket *stolen;
    EXPECT_EQ(weft_socket_listen(NULL, "db.example:82", &stolen), -EADDRNOTAVAIL);
    pair_free((pair){client, server});
    pair_free((pair){outer, inner});
    weft_socket_free(own);
}

SIM_TEST(a_host_can_be_named_by_an_address)
{
    pair listeners = {listen_at("192.0.2.7", "192.0.2.7:80", false), listen_at("2001:db8::7", ":80", false)};
    EXPECT_OK(dial_result("2001:db8::7", "192.0.2.7:80", false));
    EXPECT_OK(dial_result("192.0.2.7", "[2001:db8::7]:80", false));
    EXPECT_OK(weft_sim_partition("192.0.2.7", NULL));
    weft_time start = weft_now();
    weft_socket *second;
    EXPECT_OK(weft_socket_dial_any(NULL, (const char *[]){"192.0.2.7:80", "[2001:db8::7]:80"}, 2, NULL, &second));
    EXPECT_EQ((weft_now() - start) / (10 * WEFT_MS), 25);
    weft_socket_free(second);
    pair_free(listeners);
}

TASK(be_on_worker)
{
    weft_socket *socket;
    int err = weft_socket_listen(NULL, "worker:0", &socket);
    weft_socket_free(socket);
    EXPECT_OK(err);
    return count_call(ctx, arg);
}

static void be_on_worker_too(void *arg)
{
    be_on_worker(NULL, arg);
}

static int handle_on_worker(weft_ctx *ctx, weft_item *item, void *user)
{
    be_on_worker(ctx, user);
    return item->attempts < 2 ? weft_item_retry(item, 1) : 0;
}

TASK(start_children)
{
    weft_hook *hook = weft_ctx_on_cancel(ctx, be_on_worker_too, arg);
    weft_group *group = weft_group_new(NULL, 2);
    weft_queue *queue = weft_queue_new(NULL, &(weft_queue_options){.handle = handle_on_worker, .user = arg});
    EXPECT_OK(weft_go(NULL, be_on_worker, arg));
    EXPECT_OK(weft_run(NULL, be_on_worker, arg));
    EXPECT_OK(weft_group_go(group, be_on_worker, arg));
    EXPECT_OK(weft_queue_add(NULL, queue, "key", NULL));
    EXPECT_OK(weft_queue_wait(NULL, queue));
    weft_queue_free(queue);
    weft_group_free(group);
    weft_ctx_wait(ctx);
    weft_hook_free(hook);
    return 0;
}

SIM_TEST(children_belong_to_their_parents_host)
{
    _Atomic int calls = 0;
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_OK(weft_sim_go(ctx, "worker", start_children, &calls));
    weft_sleep(NULL, 3600 * WEFT_SECOND);
    weft_ctx_free(ctx);
    weft_sleep(NULL, WEFT_SECOND);
    EXPECT_EQ(calls, 6);
}

SIM_TEST(a_partition_stalls_a_stream_and_healing_loses_nothing)
{
    pair ends = connect_hosts();
    weft_socket *listener = listen_at("server", ":81", false);
    EXPECT_OK(weft_sim_partition("client", "server"));
    EXPECT_OK(write_text(ends.client, "there"));
    EXPECT_OK(write_text(ends.server, "back"));
    EXPECT_OK(dial_result(NULL, "server:81", false));
    weft_sleep(NULL, 600 * WEFT_SECOND);
    weft_case cases[] = {weft_case_socket(ends.client, WEFT_READABLE), weft_case_socket(ends.server, WEFT_READABLE)};
    EXPECT_EQ(weft_try_select(cases, 2), WEFT_EAGAIN);
    EXPECT_OK(weft_sim_heal("server", NULL));
    expect_text(ends.server, "there");
    expect_text(ends.client, "back");
    weft_socket_free(listener);
    pair_free(ends);
}

SIM_TEST(a_lasting_partition_times_out_as_linux_does)
{
    pair ends = connect_hosts();
    EXPECT_OK(weft_sim_partition("server", NULL));
    weft_time start = weft_now();
    EXPECT_EQ(dial_result("newcomer", "server:80", false), -ETIMEDOUT);
    EXPECT_SECONDS_SINCE(start, 127);
    start = weft_now();
    EXPECT_OK(write_text(ends.client, "anyone?"));
    EXPECT_EQ(read_result(ends.client), -ETIMEDOUT);
    EXPECT_SECONDS_SINCE(start, 924);
    EXPECT_OK(weft_sim_heal("server", "client"));
    EXPECT_OK(write_text(ends.server, "still here"));
    EXPECT_EQ(read_result(ends.server), -ECONNRESET);
    pair_free(ends);
}

SIM_TEST(a_reset_breaks_both_ends_and_no_other_stream)
{
    pair ends = connect_hosts(), others = connect_at("localhost:0");
    EXPECT_OK(write_text(ends.client, "lost"));
    EXPECT_OK(weft_sim_reset("server", "main"));
    EXPECT_OK(write_text(ends.client, "lost too"));
    EXPECT_OK(weft_sim_reset("server", NULL));
    EXPECT_EQ(read_result(ends.server), -ECONNRESET);
    EXPECT_EQ(write_text(ends.client, "x"), -ECONNRESET);
    EXPECT_EQ(write_text(ends.client, "x"), -EPIPE);
    EXPECT_OK(write_text(others.client, "fine"));
    expect_text(others.server, "fine");
    pair_free(ends);
    pair_free(others);
}

TASK(outlive_a_crash)
{
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_ECANCELED);
    EXPECT_EQ(weft_ctx_cause(ctx), -EHOSTDOWN);
    weft_sleep(NULL, 500 * WEFT_SECOND);
    EXPECT_EQ(dial_result(NULL, "localhost:80", false), -ENETDOWN);
    *(bool *)arg = true;
    return WEFT_ECANCELED;
}

SIM_TEST(a_crash_is_silent_and_a_restart_resets_old_streams)
{
    pair ends = connect_hosts();
    weft_socket *old = listen_at("server", ":80", false), *none;
    bool has_returned = false;
    EXPECT_OK(weft_sim_go(NULL, "server", outlive_a_crash, &has_returned));
    EXPECT_OK(weft_sim_crash("server"));
    EXPECT_EQ(read_result(ends.server), -ENETDOWN);
    EXPECT_EQ(write_text(ends.server, "last words"), -ENETDOWN);
    EXPECT_EQ(weft_socket_accept(NULL, old, &none), -ENETDOWN);
    weft_socket_free(ends.server);
    EXPECT_EQ(dial_result(NULL, "server:80", false), -ETIMEDOUT);
    EXPECT_EQ(weft_socket_try_read(ends.client, (char[1]){0}, 1, &(size_t){0}), WEFT_EAGAIN);

    weft_socket *restarted = listen_at("server", ":80", false);
    EXPECT(has_returned);
    EXPECT_OK(dial_result(NULL, "server:80", false));
    EXPECT_OK(write_text(ends.client, "remember me?"));
    EXPECT_EQ(read_result(ends.client), -ECONNRESET);
    weft_socket_free(ends.client);
    pair_free((pair){old, restarted});
}

TASK(live_alone)
{
    _Atomic int *lives = arg;
    EXPECT_EQ(++*lives, 1);
    weft_ctx_wait(ctx);
    weft_sleep(NULL, WEFT_SECOND);
    --*lives;
    return 0;
}

SIM_TEST(a_restart_waits_even_if_it_is_cancelled_or_crashes)
{
    _Atomic int lives = 0;
    weft_ctx *open = weft_ctx_new(NULL);
    for (int i = 0; i < 3; i++) {
        EXPECT_OK(weft_sim_go(open, "server", live_alone, &lives));
        EXPECT_OK(weft_sim_crash("server"));
    }
    EXPECT_OK(weft_sim_go(open, "server", live_alone, &lives));
    weft_ctx_free(open);
    EXPECT_OK(weft_sleep(NULL, 10 * WEFT_SECOND));
    EXPECT_EQ(lives, 0);
}

SIM_TEST(keepalive_and_a_full_buffer_find_a_crashed_peer, .socket_buffer = 10)
{
    pair idle = connect_hosts(), full = connect_hosts();
    EXPECT_OK(weft_socket_set_option(idle.client, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int)));
    EXPECT_OK(weft_socket_set_option(idle.client, IPPROTO_TCP, TCP_KEEPIDLE, &(int){25}, sizeof(int)));
    EXPECT_OK(write_text(full.client, "0123456789"));
    weft_sleep(NULL, 3600 * WEFT_SECOND);
    EXPECT_OK(weft_sim_crash("server"));
    weft_time start = weft_now();
    EXPECT_EQ(read_result(idle.client), -ETIMEDOUT);
    EXPECT_SECONDS_SINCE(start, 25 + 9 * 75);
    EXPECT_EQ(write_text(full.client, "more"), -ETIMEDOUT);
    pair_free(idle);
    pair_free(full);
}

TASK(dial_server)
{
    return dial_result("client", "server:80", false);
}

SIM_TEST(a_dial_ends_if_the_server_fails_before_its_answer_arrives)
{
    for (int crashes = 0; crashes < 2; crashes++) {
        weft_socket *listener = listen_at("server", ":80", false);
        actor *client = on_fiber(NULL, dial_server, NULL);
        EXPECT_OK(weft_socket_wait(NULL, listener, WEFT_READABLE));
        EXPECT_OK(crashes ? weft_sim_crash("server") : weft_sim_partition("server", "client"));
        weft_time start = weft_now();
        EXPECT_EQ(join(client), -ETIMEDOUT);
        EXPECT_SECONDS_SINCE(start, 127);
        EXPECT_OK(weft_sim_heal("server", "client"));
        weft_socket_free(listener);
    }
}

SIM_TEST(a_full_backlog_makes_a_dialler_wait)
{
    weft_socket *listener, *accepted;
    EXPECT_OK(weft_socket_listen_with(NULL, ":80", &(weft_socket_options){.backlog = 1}, &listener));
    pair waiting = {dial_from(NULL, "main:80", false), dial_from(NULL, "main:80", false)};
    EXPECT_EQ(dial_result(NULL, "main:80", false), -ETIMEDOUT);
    EXPECT_OK(weft_socket_accept(NULL, listener, &accepted));
    EXPECT_OK(dial_result(NULL, "main:80", false));
    pair_free(waiting);
    pair_free((pair){listener, accepted});
}

SIM_TEST(mistaken_calls_are_refused)
{
    const char *names[] = {NULL, "", "localhost", "127.0.0.1", "::", "server:80"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_EQ(weft_sim_go(NULL, names[i], do_nothing, NULL), -EINVAL);
    EXPECT_EQ(weft_sim_partition("main", "sevrer"), WEFT_ENOHOST);
    EXPECT_EQ(weft_sim_crash("sevrer"), WEFT_ENOHOST);
    EXPECT_EQ(weft_sim_crash("main"), -EINVAL);
    EXPECT_EQ(weft_sim_run(NULL, "server", return_int, &(int){7}), 7);
}

TASK(fail_on_a_host)
{
    return weft_sim_go(NULL, "server", return_int, arg);
}

SINGLE_TEST(a_hosts_failed_task_fails_the_run)
{
    catch_errors();
    int result = weft_sim(fail_on_a_host, &(int){7}, NULL);
    expect_in_order(release_errors(), "a task of the host server failed", "failed with seed 0", NULL);
    EXPECT_EQ(result, 7);
    EXPECT_EQ(fail_on_a_host(NULL, NULL), -ENOTSUP);
    EXPECT_EQ(weft_sim_reset("main", NULL), -ENOTSUP);
}
