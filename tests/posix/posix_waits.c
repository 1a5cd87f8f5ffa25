/* Every call that can block: it gives up the processor, ends with its context, and proceeds if it can. */
#include "support.h"
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <threads.h>

enum { LONG_TIME = 1000 }; /* seconds */

static char byte;
static struct iovec halves[] = {{&byte, 0}, {&byte, 1}};
static sigset_t all_signals;

static fd_set *set_of(fd_set *set, int fd)
{
    FD_ZERO(set);
    FD_SET(fd, set);
    return set;
}

static long with_epoll(int fd, const sigset_t *mask)
{
    int epoll = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    EXPECT_OK(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
    int ready = mask ? epoll_pwait(epoll, &event, 1, -1, mask) : epoll_wait(epoll, &event, 1, -1);
    close(epoll);
    return ready;
}

static long send_from_file(int fd)
{
    int file = new_file();
    EXPECT_EQ(write(file, "x", 1), 1);
    long sent = sendfile(fd, file, &(off_t){0}, 1);
    close(file);
    return sent;
}

static long connect_to(int listener)
{
    struct sockaddr_un address;
    socklen_t size = sizeof address;
    EXPECT_OK(getsockname(listener, (struct sockaddr *)&address, &size));
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    int result = connect(fd, (struct sockaddr *)&address, size);
    EXPECT(!(fcntl(fd, F_GETFL) & O_NONBLOCK));
    close(fd);
    return result ? result : 1;
}

static long accepted(int fd)
{
    return fd < 0 ? fd : close(fd) + 1;
}

static long as_errno(int error)
{
    errno = error;
    return error ? -1 : 0;
}

/* What makes the call block. */
typedef enum { EMPTY, EMPTY_PIPE, EMPTY_TERMINAL, FULL, FULL_PIPE, NO_CLIENT, NO_BACKLOG, TIME } obstacle;

/* Each gives 1 if it proceeds. */
/* clang-format off */
#define EACH_CALL(DO)                                                                                    \
    DO(read, EMPTY, read(fd, &byte, 1))                                                                  \
    DO(read_pipe, EMPTY_PIPE, read(fd, &byte, 1))                                                        \
    DO(read_terminal, EMPTY_TERMINAL, read(fd, &byte, 1))                                                \
    DO(readv, EMPTY, readv(fd, halves, 2))                                                               \
    DO(readv_pipe, EMPTY_PIPE, readv(fd, halves, 2))                                                     \
    DO(recv, EMPTY, recv(fd, &byte, 1, 0))                                                               \
    DO(recv_all, EMPTY, recv(fd, &byte, 1, MSG_WAITALL))                                                 \
    DO(recv_peek, EMPTY, recv(fd, &byte, 1, MSG_PEEK))                                                   \
    DO(recvfrom, EMPTY, recvfrom(fd, &byte, 1, 0, NULL, NULL))                                           \
    DO(recvmsg, EMPTY, recvmsg(fd, &(struct msghdr){.msg_iov = halves, .msg_iovlen = 2}, 0))             \
    DO(recvmmsg, EMPTY, recvmmsg(fd, &(struct mmsghdr){.msg_hdr = {.msg_iov = halves, .msg_iovlen = 2}}, 1, 0, NULL)) \
    DO(write, FULL, write(fd, "x", 1))                                                                   \
    DO(write_pipe, FULL_PIPE, write(fd, "x", 1))                                                         \
    DO(writev, FULL, writev(fd, halves, 2))                                                              \
    DO(writev_pipe, FULL_PIPE, writev(fd, halves, 2))                                                    \
    DO(send, FULL, send(fd, "x", 1, 0))                                                                  \
    DO(sendto, FULL, sendto(fd, "x", 1, 0, NULL, 0))                                                     \
    DO(sendmsg, FULL, sendmsg(fd, &(struct msghdr){.msg_iov = halves, .msg_iovlen = 2}, 0))              \
    DO(sendmmsg, FULL, sendmmsg(fd, &(struct mmsghdr){.msg_hdr = {.msg_iov = halves, .msg_iovlen = 2}}, 1, 0)) \
    DO(sendfile, FULL, send_from_file(fd))                                                               \
    DO(accept, NO_CLIENT, accepted(accept(fd, NULL, NULL)))                                              \
    DO(accept4, NO_CLIENT, accepted(accept4(fd, NULL, NULL, SOCK_CLOEXEC)))                              \
    DO(connect, NO_BACKLOG, connect_to(fd))                                                              \
    DO(poll, EMPTY, poll(&(struct pollfd){fd, POLLIN, 0}, 1, LONG_TIME * 1000))                          \
    DO(ppoll, EMPTY, ppoll(&(struct pollfd){fd, POLLIN, 0}, 1, NULL, &all_signals))                      \
    DO(select, EMPTY, select(fd + 1, set_of(&(fd_set){0}, fd), NULL, NULL, &(struct timeval){LONG_TIME, 0})) \
    DO(pselect, EMPTY, pselect(fd + 1, set_of(&(fd_set){0}, fd), NULL, NULL, NULL, &all_signals))        \
    DO(epoll_wait, EMPTY, with_epoll(fd, NULL))                                                          \
    DO(epoll_pwait, EMPTY, with_epoll(fd, &all_signals))                                                 \
    DO(fortified_read, EMPTY, foreign_read(fd, 1))                                                       \
    DO(fortified_recv, EMPTY, foreign_recv(fd, 1))                                                       \
    DO(fortified_recvfrom, EMPTY, foreign_recvfrom(fd, 1))                                               \
    DO(fortified_poll, EMPTY, foreign_poll(fd, 1))                                                       \
    DO(fortified_ppoll, EMPTY, foreign_ppoll(fd, 1))                                                     \
    DO(sleep, TIME, sleep(LONG_TIME) ? -1 : 0)                                                           \
    DO(usleep, TIME, usleep(LONG_TIME * 1000000))                                                        \
    DO(nanosleep, TIME, nanosleep(&(struct timespec){LONG_TIME, 0}, NULL))                               \
    DO(clock_nanosleep, TIME, as_errno(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){INT32_MAX, 0}, NULL))) \
    DO(thrd_sleep, TIME, thrd_sleep(&(struct timespec){LONG_TIME, 0}, NULL) + 1)

#define DEFINE(name, obstacle, call) static long try_##name(int fd) { (void)fd; return (call); }
#define LIST(name, obstacle, call) {#name, obstacle, try_##name},
EACH_CALL(DEFINE)
/* clang-format on */

static const struct call {
    const char *name;
    obstacle obstacle;
    long (*make)(int fd);
} calls[] = {EACH_CALL(LIST)};

typedef struct attempt {
    const struct call *call;
    ends pair; /* the call is made on `near` */
    int error; /* that is expected, or 0 */
} attempt;

static attempt prepare(const struct call *call, bool blocks, int error)
{
    sigfillset(&all_signals);
    obstacle kind = call->obstacle;
    if (kind == NO_CLIENT || kind == NO_BACKLOG) {
        int fd = socket(AF_UNIX, SOCK_STREAM, 0);
        EXPECT_OK(bind(fd, &(struct sockaddr){.sa_family = AF_UNIX}, sizeof(sa_family_t)));
        EXPECT_OK(listen(fd, 0));
        if (blocks == (kind == NO_BACKLOG))
            EXPECT_EQ(connect_to(fd), 1);
        return (attempt){call, {fd, -1}, error};
    }
    ends pair = kind == EMPTY_TERMINAL                    ? open_terminal()
                : kind == EMPTY_PIPE || kind == FULL_PIPE ? open_pipe()
                                                          : open_unix();
    if (kind == FULL || kind == FULL_PIPE) {
        if (blocks)
            fill(pair.far);
        return (attempt){call, {pair.far, pair.near}, error};
    }
    if (!blocks) {
        EXPECT_EQ(write(pair.far, "\n", 1), 1);
        EXPECT_EQ(foreign_poll(pair.near, 1), 1);
    }
    return (attempt){call, pair, error};
}

TASK(make_attempt)
{
    const attempt *trial = arg;
    errno = EDOM;
    long result = trial->call->make(trial->pair.near);
    if (result != (trial->error ? -1 : 1) || errno != (trial->error ? trial->error : EDOM))
        FAIL("%s gave %ld: %s", trial->call->name, result, strerror(errno));
    EXPECT(!(fcntl(trial->pair.near, F_GETFL) & O_NONBLOCK));
    close_ends(trial->pair);
    return 0;
}

TASK(make_attempt_in_call)
{
    return weft_posix_call(ctx, make_attempt, arg);
}

TEST(each_ends_at_a_deadline)
{
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        attempt trial = prepare(call, true, ETIMEDOUT);
        call_briefly(make_attempt, &trial);
    }
}

TEST(each_fails_after_a_cancellation)
{
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        attempt trial = prepare(call, true, ECANCELED);
        call_cancelled(make_attempt, &trial);
    }
}

TEST(each_proceeds_if_it_can)
{
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        if (call->obstacle == TIME)
            continue;
        attempt trial = prepare(call, false, 0);
        call_cancelled(make_attempt, &trial);
        trial = prepare(call, false, 0);
        make_attempt(NULL, &trial);
    }
}

/* With nothing else to run, the scheduler would leave a blocked fiber its processor. */
SINGLE_TEST(each_gives_up_the_processor_only_if_it_would_block)
{
    EXPECT_OK(weft_set_procs(8));
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        attempt trial = prepare(call, true, ECANCELED);
        uint64_t before = stats_now().handoffs;
        weft_ctx *ctx = weft_ctx_new(NULL);
        actor *caller = on_fiber(ctx, make_attempt_in_call, &trial);
        EVENTUALLY(stats_now().handoffs > before);
        weft_ctx_cancel(ctx, 0);
        EXPECT_OK(join(caller));
        weft_ctx_free(ctx);

        if (call->obstacle == TIME || call->obstacle == NO_BACKLOG)
            continue;
        trial = prepare(call, false, 0);
        before = stats_now().handoffs;
        EXPECT_OK(weft_run(NULL, make_attempt_in_call, &trial));
        EXPECT_EQ(stats_now().handoffs, before);
    }
}

static long (*overflowing)(int fd, size_t size);

static void overflow_a_buffer(void)
{
    overflowing(-1, 9);
}

SINGLE_TEST(fortified_calls_still_check_sizes)
{
    if (!foreign_is_fortified())
        skip_test("needs gcc, without sanitizers");
    long (*const checked[])(int, size_t) = {foreign_read, foreign_recv, foreign_recvfrom, foreign_poll};
    for (size_t i = 0; i < COUNT_OF(checked); i++) {
        overflowing = checked[i];
        expect_abort(overflow_a_buffer, "buffer overflow detected");
    }
}
