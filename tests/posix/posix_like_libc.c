/* Apart from the end of a context, the calls behave as libc's. Each case runs outside weft_posix_call() and inside. */
#include "support.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>

enum { LARGE = 1 << 20 };

static ends (*const streams[])(void) = {open_unix, open_tcp, open_pipe};
static char large[LARGE], arrived[LARGE];

static void both_ways(weft_task *task)
{
    task(NULL, NULL);
    call_live(task, NULL);
}

TASK(meet_eagain)
{
    char byte;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        ends pair = streams[i]();
        if (streams[i] != open_pipe)
            EXPECT_FAILS(recv(pair.near, &byte, 1, MSG_DONTWAIT), EAGAIN);
        EXPECT_OK(fcntl(pair.near, F_SETFL, O_NONBLOCK));
        EXPECT_OK(fcntl(pair.far, F_SETFL, O_NONBLOCK));
        EXPECT_FAILS(read(pair.near, &byte, 1), EAGAIN);
        ssize_t written = write(pair.far, large, LARGE);
        EXPECT(written > 0 && written < LARGE);
        while (write(pair.far, large, LARGE) > 0)
            continue;
        EXPECT_EQ(errno, EAGAIN);
        close_ends(pair);
    }
    EXPECT_EQ(poll(NULL, 0, 0), 0);
    EXPECT_EQ(select(0, NULL, NULL, NULL, &(struct timeval){0}), 0);
    EXPECT_OK(usleep(0));
    EXPECT_OK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){0, 1}, NULL));
    return 0;
}

TEST(calls_that_never_wait_are_left_alone)
{
    both_ways(meet_eagain);
    call_cancelled(meet_eagain, NULL);
}

TASK(meet_errors)
{
    char byte;
    ends pair = open_pipe();
    EXPECT_FAILS(read(-1, &byte, 1), EBADF);
    EXPECT_FAILS(read(pair.far, &byte, 1), EBADF);
    EXPECT_FAILS(recv(pair.near, &byte, 1, 0), ENOTSOCK);
    EXPECT_FAILS(accept(pair.near, NULL, NULL), ENOTSOCK);
    EXPECT_EQ(read(pair.near, &byte, 0), 0);
    EXPECT_FAILS(nanosleep(&(struct timespec){1, -1}, NULL), EINVAL);
    close(pair.far);
    EXPECT_EQ(read(pair.near, &byte, 1), 0);
    close(pair.near);

    pair = open_unix();
    close(pair.near);
    EXPECT_FAILS(send(pair.far, "x", 1, MSG_NOSIGNAL), EPIPE);
    close(pair.far);
    return 0;
}

TEST(errors_and_ends_are_the_kernels)
{
    both_ways(meet_errors);
    call_cancelled(meet_errors, NULL);
}

TASK(use_files)
{
    int file = new_file(), zero = open("/dev/zero", O_RDONLY);
    for (int i = 0; i < 8; i++)
        EXPECT_EQ(write(file, large, LARGE), LARGE);
    EXPECT_EQ(lseek(file, 0, SEEK_SET), 0);
    for (int i = 0; i < 8; i++) {
        EXPECT_EQ(read(file, arrived, LARGE), LARGE);
        EXPECT_EQ(read(zero, arrived, LARGE), LARGE);
    }
    close_ends((ends){file, zero});
    return 0;
}

TEST(files_are_never_affected)
{
    call_cancelled(use_files, NULL);
}

TASK(change_a_descriptor)
{
    char byte;
    ends pair = open_unix(), other = open_pipe();
    EXPECT_FAILS(read(pair.near, &byte, 1), ECANCELED);
    EXPECT_OK(fcntl(pair.near, F_SETFL, O_NONBLOCK));
    EXPECT_FAILS(read(pair.near, &byte, 1), EAGAIN);
    EXPECT_OK(fcntl(pair.near, F_SETFL, 0));
    EXPECT_FAILS(read(pair.near, &byte, 1), ECANCELED);
    EXPECT_EQ(write(pair.far, "x", 1), 1);

    EXPECT_EQ(dup2(other.near, pair.near), pair.near);
    EXPECT_EQ(dup2(other.far, pair.far), pair.far);
    EXPECT_EQ(write(pair.far, "y", 1), 1);
    EXPECT_EQ(read(pair.near, &byte, 1), 1);
    EXPECT_EQ(byte, 'y');
    EXPECT_FAILS(read(pair.near, &byte, 1), ECANCELED);
    close_ends(pair);
    close_ends(other);
    return 0;
}

TEST(a_descriptor_may_change_between_calls)
{
    call_cancelled(change_a_descriptor, NULL);
}

TASK(run_out_of_time)
{
    char byte;
    ends pair = open_unix();
    const struct timeval brief = {0, 5000};
    EXPECT_OK(setsockopt(pair.near, SOL_SOCKET, SO_RCVTIMEO, &brief, sizeof brief));
    EXPECT_OK(setsockopt(pair.near, SOL_SOCKET, SO_SNDTIMEO, &brief, sizeof brief));
    EXPECT_FAILS(read(pair.near, &byte, 1), EAGAIN);
    ssize_t written = write(pair.near, large, LARGE);
    EXPECT(written > 0 && written < LARGE);
    EXPECT_FAILS(write(pair.near, large, LARGE), EAGAIN);

    weft_time start = weft_now();
    EXPECT_EQ(poll(&(struct pollfd){pair.near, POLLIN, 0}, 1, 2), 0);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(pair.near, &set);
    struct timeval timeout = {0, 2000};
    EXPECT_EQ(select(pair.near + 1, &set, NULL, NULL, &timeout), 0);
    EXPECT(!FD_ISSET(pair.near, &set) && timeout.tv_usec == 0);
    EXPECT_OK(usleep(2000));
    EXPECT_GE(weft_now() - start, 6 * WEFT_MS);
    close_ends(pair);
    return 0;
}

TEST(time_outs_are_kept)
{
    both_ways(run_out_of_time);
}

TASK(read_to_the_end)
{
    size_t total = 0;
    for (ssize_t count; (count = read(*(int *)arg, arrived + total, LARGE - total)) > 0;)
        total += (size_t)count;
    return (int)total;
}

static ssize_t write_in_parts(int fd)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < LARGE; i++)
        large[i] = (char)random_below(&seed, 256);
    struct iovec parts[] = {{large, 3}, {large, 0}, {large + 3, LARGE / 2 - 3}, {large + LARGE / 2, LARGE / 2}};
    return writev(fd, parts, COUNT_OF(parts));
}

TASK(write_whole)
{
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        ends pair = streams[i]();
        actor *reader = on_either((int)i, NULL, read_to_the_end, &pair.near);
        EXPECT_EQ(write_in_parts(pair.far), LARGE);
        EXPECT_EQ(join(reader), LARGE);
        EXPECT_OK(memcmp(arrived, large, LARGE));
        close_ends(pair);
    }
    return 0;
}

TEST(a_blocking_write_is_whole)
{
    both_ways(write_whole);
}

TASK(write_some)
{
    ends *pair = arg;
    ssize_t written = write_in_parts(pair->far);
    EXPECT(written > 0 && written < LARGE);
    close(pair->far);
    EXPECT_EQ(read_to_the_end(NULL, &pair->near), written);
    EXPECT_OK(memcmp(arrived, large, (size_t)written));
    return close(pair->near);
}

TASK(receive_some)
{
    ends pair = open_unix();
    EXPECT_EQ(write(pair.far, "abc", 3), 3);
    EXPECT_EQ(recv(pair.near, arrived, 6, MSG_WAITALL), 3);
    EXPECT_FAILS(recv(pair.near, arrived, 3, MSG_WAITALL), ETIMEDOUT);
    close_ends(pair);
    return 0;
}

TEST(a_call_that_is_cut_short_counts_its_bytes)
{
    ends pair = open_unix();
    call_briefly(write_some, &pair);
    pair = open_pipe();
    call_cancelled(write_some, &pair);
    call_briefly(receive_some, NULL);
}

TASK(write_slowly)
{
    for (int i = 0; i < 8; i++) {
        EXPECT_EQ(write(*(int *)arg, "x", 1), 1);
        EXPECT_OK(usleep(1000));
    }
    return 0;
}

TASK(wait_for_enough)
{
    ends pair = open_unix();
    actor *writer = on_fiber(NULL, write_slowly, &pair.far);
    EXPECT_EQ(recv(pair.near, arrived, 4, MSG_WAITALL), 4);
    EXPECT_OK(setsockopt(pair.near, SOL_SOCKET, SO_RCVLOWAT, &(int){4}, sizeof(int)));
    EXPECT_EQ(foreign_poll(pair.near, 1), 1);
    EXPECT_EQ(read(pair.near, arrived, 8), 4);
    EXPECT_OK(join(writer));
    close_ends(pair);
    return 0;
}

TEST(waitall_and_low_water_marks_are_kept)
{
    both_ways(wait_for_enough);
}

TASK(trade_datagrams)
{
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}, from[2] = {0};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    EXPECT_OK(bind(fd, (struct sockaddr *)&own, sizeof own));
    EXPECT_OK(getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}));
    for (size_t size = 0; size <= 5; size += 5) {
        socklen_t from_size = sizeof from;
        EXPECT_EQ(sendto(fd, "hello", size, 0, (struct sockaddr *)&own, sizeof own), size);
        EXPECT_EQ(recvfrom(fd, arrived, 8, 0, (struct sockaddr *)from, &from_size), size);
        EXPECT(from_size == sizeof own && from->sin_port == own.sin_port);
    }
    return close(fd);
}

TEST(datagrams_keep_their_addresses)
{
    both_ways(trade_datagrams);
}
