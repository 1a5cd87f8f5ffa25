/* What the seed decides in the network: it finds faults, replays them, and fails no correct program. */
#include "support.h"
#include <sys/socket.h>

/* How many runs it takes, at the worst of several first seeds, until `task` fails with `failure`. */
static int runs_to_fail(weft_task *task, int failure)
{
    int worst = 0;
    catch_errors();
    for (uint64_t first = 0; first < 20000; first += 1000) {
        int runs = 0;
        EXPECT_EQ(weft_sim(task, &runs, &(weft_sim_options){.seed = first, .runs = 1000}), failure);
        worst = runs > worst ? runs : worst;
        EXPECT_EQ(weft_sim(task, &runs, &(weft_sim_options){.seed = first + (uint64_t)runs - 1}), failure);
    }
    release_errors();
    return worst;
}

static int first_read_of(const char *address, const char *first, const char *second, int *runs)
{
    ++*runs;
    pair ends = connect_at(address);
    EXPECT_OK(write_text(ends.client, first));
    EXPECT_OK(write_text(ends.client, second));
    size_t count;
    EXPECT_OK(weft_socket_read(NULL, ends.server, (char[64]){0}, 64, &count));
    pair_free(ends);
    return (int)count;
}

TASK(expect_a_whole_message)
{
    return first_read_of(":0", "ok", "", arg) != 2;
}

TASK(expect_a_whole_unix_message)
{
    return first_read_of("unix:/run/server", "ok", "", arg) != 2;
}

TASK(expect_no_more_than_a_message)
{
    return first_read_of(":0", "one", "two", arg) > 3;
}

SINGLE_TEST(taking_one_read_for_one_message_is_found)
{
    EXPECT_LT(runs_to_fail(expect_a_whole_message, 1), 100);
    EXPECT_LT(runs_to_fail(expect_a_whole_unix_message, 1), 100);
    EXPECT_LT(runs_to_fail(expect_no_more_than_a_message, 1), 100);
}

TASK(write_before_reading)
{
    static const char message[10000];
    ++*(int *)arg;
    pair ends = connect_at(":0");
    EXPECT_OK(weft_socket_write(NULL, ends.client, message, sizeof message, NULL));
    pair_free(ends);
    return 0;
}

SINGLE_TEST(counting_on_a_buffer_is_found)
{
    EXPECT_LT(runs_to_fail(write_before_reading, WEFT_EDEADLOCK), 100);
    EXPECT_OK(weft_sim(write_before_reading, &(int){0}, &(weft_sim_options){.runs = 50, .socket_buffer = 10000}));
}

/* A layer that flips every bit, a few bytes at a time. */
static int flip_read(void *state, void *buffer, size_t size, size_t *count)
{
    int err = weft_socket_try_read(*(weft_socket **)state, buffer, size, count);
    for (size_t i = 0; i < *count; i++)
        ((unsigned char *)buffer)[i] ^= 0xff;
    return err;
}

static int flip_readable(void *state)
{
    return weft_try_select((weft_case[]){weft_case_socket(*(weft_socket **)state, WEFT_READABLE)}, 1);
}

static int flip_write(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    (void)n;
    unsigned char flipped[500];
    size_t size = parts->iov_len < sizeof flipped ? parts->iov_len : sizeof flipped;
    for (size_t i = 0; i < size; i++)
        flipped[i] = ((const unsigned char *)parts->iov_base)[i] ^ 0xff;
    return weft_socket_try_write(*(weft_socket **)state, flipped, size, count);
}

static int live_layers;

static void flip_free(void *state)
{
    live_layers--;
    free(state);
}

static void push_flip(weft_socket *socket)
{
    static const weft_layer flip = {
        .read = flip_read, .readable = flip_readable, .write = flip_write, .free = flip_free};
    weft_socket **below = malloc(sizeof(weft_socket *));
    EXPECT_OK(weft_layer_push(socket, &flip, below, below));
    live_layers++;
}

SIM_TEST(a_layer_works_above_a_simulated_socket)
{
    pair ends = connect_hosts();
    push_flip(ends.client);
    EXPECT_OK(write_text(ends.client, "\x90\x94"));
    expect_text(ends.server, "ok");
    push_flip(ends.server);
    actor *server = on_fiber(NULL, echo, ends.server);
    expect_echo(ends.client, 20000);
    EXPECT_OK(join(server));
    pair_free(ends);
}

enum { DATAGRAMS = 1000 };

TASK(send_numbers)
{
    for (int i = 0; i < DATAGRAMS; i++)
        EXPECT_OK(weft_socket_write(NULL, arg, &i, sizeof i, NULL));
    return 0;
}

typedef struct tally {
    int arrived, overtaken;
} tally;

static tally count_datagrams(bool partitioned)
{
    pair ends = {.server = listen_at("server", ":53", true)};
    ends.client = dial_from("client", "server:53", true);
    if (partitioned)
        EXPECT_OK(weft_sim_partition("client", NULL));
    send_numbers(NULL, ends.client);
    weft_sleep(NULL, WEFT_SECOND);
    tally seen = {0};
    for (int number, highest = 0; !weft_socket_try_read(ends.server, &number, sizeof number, &(size_t){0});) {
        seen.arrived++;
        seen.overtaken += number < highest;
        highest = number > highest ? number : highest;
    }
    pair_free(ends);
    return seen;
}

SIM_TEST(by_default_datagrams_arrive_in_order_unless_partitioned)
{
    tally seen = count_datagrams(false);
    EXPECT_EQ(seen.arrived, DATAGRAMS);
    EXPECT_EQ(seen.overtaken, 0);
    EXPECT_EQ(count_datagrams(true).arrived, 0);
}

SIM_TEST(datagrams_can_be_lost, .datagram_loss = 0.3)
{
    tally seen = count_datagrams(false);
    EXPECT_LT(abs(seen.arrived - 700), 100);
    EXPECT_EQ(seen.overtaken, 0);
}

SIM_TEST(datagrams_can_be_reordered, .datagram_reorder = 0.3)
{
    tally seen = count_datagrams(false);
    EXPECT_EQ(seen.arrived, DATAGRAMS);
    EXPECT_GT(seen.overtaken, 100);
}

/* A hash of everything that a run saw, in its order. */
static _Atomic uint64_t history;

static int witness(int event)
{
    history = (history ^ (uint64_t)event ^ (uint64_t)weft_now()) * UINT64_C(0x100000001b3) + 1;
    return event;
}

TASK(serve_one)
{
    witness(echo(ctx, arg));
    weft_socket_free(arg);
    return 0;
}

TASK(serve)
{
    weft_socket *listener, *socket;
    int err = weft_socket_listen(ctx, ":80", &listener);
    while (!err && !(err = witness(weft_socket_accept(ctx, listener, &socket))))
        if (weft_go(ctx, serve_one, socket) != 0)
            weft_socket_free(socket);
    weft_socket_free(listener);
    return err;
}

/* Whatever is done to the network, what comes back is the start of what was sent, and every call ends. */
TASK(talk)
{
    static const char sent[] = "The quick brown fox jumps over the lazy dog";
    for (int i = 0; i < 5; i++) {
        weft_socket *socket;
        if (witness(weft_socket_dial(ctx, "server:80", &socket)))
            continue;
        EXPECT_OK(weft_socket_set_option(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int)));
        witness(write_text(socket, sent));
        if (i % 2)
            witness(weft_socket_close_write(socket));
        char got[sizeof sent];
        size_t done = 0, count = 1, wanted = i == 2 ? 1 : strlen(sent);
        while (done < wanted && count && !witness(weft_socket_read(ctx, socket, got + done, wanted - done, &count)))
            done += (size_t)witness((int)count);
        EXPECT(memcmp(got, sent, done) == 0);
        weft_socket_free(socket);
    }
    return 0;
}

TASK(talk_from_client)
{
    return weft_sim_run(ctx, "client", talk, arg);
}

TASK(suffer_everything)
{
    history = 0;
    weft_ctx *open = weft_ctx_new(NULL);
    EXPECT_OK(weft_sim_go(open, "server", serve, NULL));
    EXPECT_OK(dial_result("client", "server:80", false));
    actor *talkers[] = {on_fiber(NULL, talk_from_client, NULL), on_fiber(NULL, talk, NULL)};
    uint64_t seed = (uint64_t)weft_now();
    for (int i = 0; i < 8; i++) {
        weft_sleep(NULL, (weft_duration)random_below(&seed, 1000) << random_below(&seed, i < 6 ? 12 : 32));
        uint32_t choice = random_below(&seed, 5);
        if (choice < 3)
            EXPECT_OK((choice == 0   ? weft_sim_partition
                       : choice == 1 ? weft_sim_heal
                                     : weft_sim_reset)("server", "client"));
        else
            EXPECT_OK(weft_sim_crash("server"));
        if (choice == 3)
            EXPECT_OK(weft_sim_go(open, "server", serve, NULL));
    }
    EXPECT_OK(join(talkers[0]));
    EXPECT_OK(join(talkers[1]));
    weft_ctx_free(open);
    *(*(uint64_t **)arg)++ = history;
    return 0;
}

SINGLE_TEST(a_seed_replays_a_run_with_every_kind_of_fault)
{
    static uint64_t batch[3000];
    uint64_t *next = batch, single;
    size_t runs = (size_t)scaled(COUNT_OF(batch));
    EXPECT_OK(weft_sim(suffer_everything, &next, &(weft_sim_options){.runs = runs}));
    for (size_t k = 1; k < runs; k += 29) {
        next = &single;
        EXPECT_OK(weft_sim(suffer_everything, &next, &(weft_sim_options){.seed = k}));
        EXPECT_EQ(single, batch[k]);
        EXPECT_NE(single, batch[k - 1]);
    }
}

/* The end of a run. Under a leak checker, these also show that the network is freed. */

TASK(read_for_ever)
{
    return weft_socket_read(ctx, arg, (char[1]){0}, 1, &(size_t){0});
}

TASK(select_for_ever)
{
    return weft_select(ctx, (weft_case[]){weft_case_socket(arg, WEFT_READABLE)}, 1);
}

TASK(leave_everything_waiting)
{
    static const char flood[1 << 20];
    pair ends = connect_hosts(), quiet = connect_hosts();
    push_flip(quiet.client);
    push_flip(quiet.client);
    EXPECT_OK(weft_sim_go(NULL, "server", serve, NULL));
    EXPECT_OK(weft_sim_go(NULL, "client", read_for_ever, quiet.client));
    EXPECT_OK(weft_sim_go(NULL, "server", select_for_ever, quiet.server));
    EXPECT_OK(weft_go(NULL, read_for_ever, listen_at("server", ":53", true)));
    weft_socket *unaccepted = listen_at(NULL, "unix:/run/server", false);
    EXPECT_OK(write_text(dial_from(NULL, local_address(unaccepted), false), "unread"));
    EXPECT_CONTAINS(dump_with("the listener"), "1 fiber waits to read from the listener server:80");
    return weft_socket_write(NULL, ends.server, flood, sizeof flood, NULL);
}

SINGLE_TEST(a_deadlock_names_the_sockets_and_frees_them)
{
    catch_errors();
    int result = weft_sim(leave_everything_waiting, NULL, NULL);
    const char *text = release_errors();
    EXPECT_EQ(result, WEFT_EDEADLOCK);
    EXPECT_CONTAINS(text, "deadlock: 1 fiber waits to write to the socket server:80 (peer client:32768)\n");
    EXPECT_CONTAINS(text, "deadlock: 1 fiber waits to read from the socket client:32769 (peer server:80)\n");
    EXPECT_CONTAINS(text, "deadlock: 1 fiber waits to read from the socket server:53\n");
    EXPECT_CONTAINS(text, "deadlock: 1 fiber waits in a select on sockets");
    expect_in_order(text, "\"server\"\n  task serve(), started in leave_everything_waiting()", NULL);
    EXPECT_EQ(live_layers, 0);
}

TASK(beat)
{
    weft_socket *socket = dial_from(NULL, "main:53", true);
    for (;; ++*(int *)arg) {
        EXPECT_OK(weft_sleep(ctx, WEFT_SECOND));
        write_text(socket, "alive");
    }
    return 0;
}

TASK(start_beating)
{
    return weft_sim_go(NULL, "node", beat, arg);
}

SINGLE_TEST(a_time_limit_ends_a_run_and_fails_it_if_the_task_is_not_done)
{
    int beats = 0;
    weft_sim_options options = {.runs = 3, .time_limit = 60500 * WEFT_MS};
    catch_errors();
    int done = weft_sim(start_beating, &beats, &options);
    EXPECT_STR(errors(), "");
    int undone = weft_sim(beat, &beats, &options);
    expect_in_order(release_errors(), "time limit: 1 fiber waits in weft_sleep()", "failed with seed 0", NULL);
    EXPECT_OK(done);
    EXPECT_EQ(undone, WEFT_EDEADLINE);
    EXPECT_EQ(beats, 4 * 60);
    EXPECT_EQ(weft_sim(beat, &beats, &(weft_sim_options){.time_limit = -1}), -EINVAL);
    EXPECT_EQ(weft_sim(beat, &beats, &(weft_sim_options){.datagram_loss = 30}), -EINVAL);
}

TASK(keep_a_socket)
{
    weft_socket **kept = arg;
    if (*kept)
        EXPECT_EQ(write_text(*kept, "stale"), -ENOTSUP);
    weft_socket_free(*kept);
    pair ends = connect_hosts();
    weft_socket_free(ends.server);
    push_flip(ends.client);
    *kept = ends.client;
    return 0;
}

TASK(keep_a_socket_and_hang)
{
    keep_a_socket(ctx, arg);
    return weft_ctx_wait(NULL);
}

SINGLE_TEST(a_socket_that_outlives_its_run_is_closed_and_can_be_freed)
{
    weft_socket *kept = NULL;
    EXPECT_OK(weft_sim(keep_a_socket, &kept, &(weft_sim_options){.runs = 3}));
    catch_errors();
    int result = weft_sim(keep_a_socket_and_hang, &kept, NULL);
    release_errors();
    EXPECT_EQ(result, WEFT_EDEADLOCK);
    EXPECT_EQ(read_result(kept), WEFT_ECLOSED);
    weft_socket_free(kept);
    EXPECT_EQ(live_layers, 0);
}
