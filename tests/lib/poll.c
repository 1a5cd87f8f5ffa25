/* weft_poll(), and descriptors and sockets in a select. */
#include "connection.h"

#include <fcntl.h>

typedef struct poll_set {
    struct pollfd *fds;
    size_t n;
} poll_set;

TASK(poll_all)
{
    poll_set *set = arg;
    return weft_poll(ctx, set->fds, set->n);
}

static void close_both(int ends[2])
{
    close(ends[0]);
    close(ends[1]);
}

TEST(answers_as_poll_does)
{
    int quiet[2], full[2], ended[2], broken[2];
    EXPECT(!pipe(quiet) && !pipe(full) && !pipe(ended) && !pipe(broken));
    EXPECT_EQ(write(full[1], "x", 1), 1);
    close(ended[1]);
    close(broken[0]);
    int file = open("/proc/self/exe", O_RDONLY);
    struct pollfd fds[] = {{quiet[0], POLLIN, -1}, {full[0], POLLIN, 0},  {full[0], POLLOUT, 0}, {full[0], POLLIN, 0},
                           {-5, POLLIN, -1},       {ended[0], 0, 0},      {broken[1], 0, 0},     {file, POLLIN, 0},
                           {1 << 30, POLLIN, 0},   {quiet[1], POLLOUT, 0}};
    const short expected[] = {0, POLLIN, 0, POLLIN, 0, POLLHUP, POLLERR, POLLIN, POLLNVAL, POLLOUT};
    EXPECT_EQ(weft_poll(NULL, fds, COUNT_OF(fds)), 7);
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        EXPECT_EQ(fds[i].revents, expected[i]);

    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(weft_poll(ctx, fds, COUNT_OF(fds)), WEFT_ECANCELED);
    EXPECT_EQ(fds[1].revents, 0);
    weft_ctx_free(ctx);
    struct pollfd never[] = {{file, POLLPRI, 0}, {-1, POLLIN, 0}, {quiet[0], POLLIN, 0}};
    for (size_t n = 0; n <= COUNT_OF(never); n++) {
        ctx = brief_ctx();
        EXPECT_EQ(weft_poll(ctx, never, n), WEFT_EDEADLINE);
        weft_ctx_free(ctx);
    }
    close_both(quiet);
    close_both(full);
    close_both((int[]){ended[0], broken[1]});
    close(file);
}

TEST(wakes_everyone_whom_an_event_concerns)
{
    enum { PIPES = 20, CALLERS = 4 };
    int pipes[PIPES][2];
    struct pollfd fds[CALLERS][PIPES + 1];
    for (int i = 0; i < PIPES; i++)
        EXPECT_OK(pipe(pipes[i]));
    poll_set sets[CALLERS];
    actor *callers[CALLERS];
    for (int k = 0; k < CALLERS; k++) {
        for (int i = 0; i <= PIPES; i++) /* the first one twice; the last caller wants only a hang-up */
            fds[k][i] = (struct pollfd){pipes[i % PIPES][0], k == CALLERS - 1 ? 0 : POLLIN, 0};
        sets[k] = (poll_set){fds[k], PIPES + 1};
        callers[k] = on_either(k, NULL, poll_all, &sets[k]);
    }
    settle();
    EXPECT_EQ(write(pipes[0][1], "x", 1), 1);
    for (int k = 0; k < CALLERS - 1; k++) {
        EXPECT_EQ(join(callers[k]), 2);
        EXPECT(fds[k][0].revents == POLLIN && fds[k][PIPES].revents == POLLIN);
    }
    EXPECT(!has_ended(callers[CALLERS - 1]));
    close(pipes[7][1]);
    pipes[7][1] = -1;
    EXPECT_EQ(join(callers[CALLERS - 1]), 1);
    EXPECT_EQ(fds[CALLERS - 1][7].revents, POLLHUP);
    for (int i = 0; i < PIPES; i++)
        close_both(pipes[i]);
}

TEST(polls_the_descriptor_of_a_socket)
{
    connection both = listen_on("127.0.0.1:0");
    struct pollfd asked = {weft_socket_fd(both.listener), POLLIN, 0};
    poll_set set = {&asked, 1};
    actor *caller = on_fiber(NULL, poll_all, &set);
    settle();
    EXPECT_OK(weft_socket_dial(NULL, both.address, &both.client));
    EXPECT_EQ(join(caller), 1);
    EXPECT_OK(weft_socket_accept(NULL, both.listener, &both.server));

    /* The reader shows that the socket's own waits still work. */
    actor *reader = on_fiber(NULL, read_the_pattern, both.server);
    asked = (struct pollfd){weft_socket_fd(both.server), POLLRDHUP, 0};
    caller = on_thread(NULL, poll_all, &set);
    settle();
    EXPECT_OK(weft_socket_write(NULL, both.client, "\0\1\2", 3, NULL));
    settle();
    EXPECT(!has_ended(caller));
    EXPECT_OK(weft_socket_close_write(both.client));
    EXPECT_EQ(join(caller), 1);
    EXPECT_EQ(asked.revents, POLLRDHUP);
    EXPECT_EQ(join(reader), 3);
    hang_up(&both);
}

TASK(select_among_three)
{
    return weft_select(ctx, arg, 3);
}

TEST(a_select_takes_channels_descriptors_and_sockets)
{
    connection both = connect_over("127.0.0.1:0");
    weft_chan *chan = weft_chan_new(0, 0);
    int ends[2];
    EXPECT_OK(pipe(ends));
    weft_case cases[] = {weft_case_recv(chan, NULL), weft_case_fd(ends[0], WEFT_READABLE),
                         weft_case_socket(both.server, WEFT_READABLE)};
    for (int round = 0; round < 6; round++) {
        EXPECT_EQ(weft_try_select(cases, 3), WEFT_EAGAIN);
        actor *caller = on_either(round, NULL, select_among_three, cases);
        settle();
        if (round % 3 == 0)
            EXPECT_OK(weft_chan_send(NULL, chan, NULL));
        else if (round % 3 == 1)
            EXPECT_EQ(write(ends[1], "x", 1), 1);
        else
            say(both.client, "ab");
        EXPECT_EQ(join(caller), round % 3);
        EXPECT_OK(cases[round % 3].err);
        if (round % 3 == 1)
            EXPECT_EQ(read(ends[0], &(char){0}, 1), 1);
        if (round % 3 == 2) {
            hear(both.server, "a");
            EXPECT_EQ(weft_try_select(cases, 3), 2); /* what was read ahead counts */
            hear(both.server, "b");
        }
    }
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(weft_select(ctx, cases, 3), WEFT_EDEADLINE);
    weft_ctx_free(ctx);

    actor *caller = on_fiber(NULL, select_among_three, cases);
    settle();
    EXPECT_OK(weft_socket_close(both.server));
    EXPECT_EQ(join(caller), 2);
    EXPECT_EQ(cases[2].err, WEFT_ECLOSED);
    cases[2].chan = NULL;
    EXPECT_EQ(weft_try_select(cases, 3), WEFT_EAGAIN);
    close_both(ends);
    weft_chan_free(chan);
    hang_up(&both);
}

TEST(bad_cases_fire_with_their_error_and_missing_ones_are_off)
{
    connection both = connect_pair(SOCK_STREAM);
    weft_case off[] = {weft_case_fd(-1, WEFT_READABLE), weft_case_socket(NULL, WEFT_READABLE)};
    EXPECT_EQ(weft_try_select(off, 2), WEFT_EAGAIN);
    weft_case bad[] = {weft_case_fd(0, 0), weft_case_socket(both.client, 4), weft_case_fd(1 << 30, WEFT_WRITABLE)};
    for (int i = 0; i < 3; i++) {
        EXPECT_EQ(weft_select(NULL, &bad[i], 1), 0);
        EXPECT_EQ(bad[i].err, i < 2 ? -EINVAL : -EBADF);
    }
    hang_up(&both);
}

/* The socket has run dry before, and nobody waits, so only asking the kernel can show its bytes. */
TEST(ready_cases_of_all_kinds_have_equal_chances)
{
    enum { DRAWS = 3000, IDLE = 6 };
    connection both = connect_over("127.0.0.1:0");
    say(both.client, "a");
    hear(both.server, "a");
    say(both.client, "b");
    weft_case cases[3 + IDLE];
    cases[0] = weft_case_socket(both.server, WEFT_READABLE);
    EVENTUALLY(weft_try_select(cases, 1) == 0);
    weft_chan *closed = weft_chan_new(0, 0);
    weft_chan_close(closed);
    cases[1] = weft_case_recv(closed, NULL);
    cases[2] = weft_case_fd(weft_socket_fd(both.client), WEFT_WRITABLE);
    for (int i = 0; i < IDLE; i++)
        cases[3 + i] = weft_case_socket(both.client, WEFT_READABLE);
    int fired[COUNT_OF(cases)] = {0};
    for (int i = 0; i < DRAWS; i++)
        fired[weft_select(NULL, cases, COUNT_OF(cases))]++;
    EXPECT_EQ(fired[0] + fired[1] + fired[2], DRAWS);
    for (int i = 0; i < 3; i++) /* six standard deviations */
        EXPECT_LT(abs(fired[i] - DRAWS / 3), 155);
    weft_chan_free(closed);
    hang_up(&both);
}

TASK(select_on_socket)
{
    weft_case only = weft_case_socket(arg, WEFT_READABLE);
    EXPECT_EQ(weft_select(ctx, &only, 1), 0);
    return only.err;
}

TASK(free_under_a_select)
{
    connection both = connect_pair(SOCK_STREAM);
    actor *caller = on_fiber(NULL, select_on_socket, both.server);
    settle();
    weft_socket_free(both.server);
    EXPECT_EQ(join(caller), WEFT_ECLOSED);
    weft_socket_free(both.client);
    return 0;
}

SINGLE_TEST(free_waits_for_the_select_that_it_ends)
{
    run_alone(free_under_a_select);
}
