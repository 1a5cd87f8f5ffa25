#include "support/actor.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static void make_pair(int ends[2])
{
    EXPECT_OK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
}

static void close_pair(const int ends[2])
{
    EXPECT_OK(close(ends[0]));
    EXPECT_OK(close(ends[1]));
}

static void fill(int fd)
{
    static const char block[4096];
    while (write(fd, block, sizeof block) > 0)
        continue;
}

static void drain(int fd)
{
    char block[4096];
    while (read(fd, block, sizeof block) > 0)
        continue;
}

TASK(wait_to_read)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_READABLE);
}

TASK(wait_to_write)
{
    return weft_fd_wait(ctx, *(int *)arg, WEFT_WRITABLE);
}

static void expect_not_readable(int fd)
{
    weft_ctx *ctx = brief_ctx();
    EXPECT_EQ(wait_to_read(ctx, &fd), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
}

TEST(is_level_triggered)
{
    int ends[2];
    make_pair(ends);
    expect_not_readable(ends[0]);
    EXPECT_OK(weft_fd_wait(NULL, ends[0], WEFT_READABLE | WEFT_WRITABLE));
    EXPECT_EQ(write(ends[1], "x", 1), 1);
    for (int i = 0; i < 3; i++)
        EXPECT_OK(wait_to_read(NULL, &ends[0]));
    weft_ctx *ctx = cancelled_ctx();
    EXPECT_EQ(wait_to_read(ctx, &ends[0]), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    drain(ends[0]);
    expect_not_readable(ends[0]);
    close_pair(ends);
}

TEST(several_wait_on_one_descriptor_for_different_things)
{
    int ends[2];
    make_pair(ends);
    fill(ends[0]);
    actor *readers[4], *writers[4];
    for (int i = 0; i < 4; i++) {
        readers[i] = on_either(i, NULL, wait_to_read, &ends[0]);
        writers[i] = on_either(i, NULL, wait_to_write, &ends[0]);
    }
    expect_not_readable(ends[0]);
    EXPECT_EQ(write(ends[1], "x", 1), 1);
    for (int i = 0; i < 4; i++)
        EXPECT_OK(join(readers[i]));
    settle();
    for (int i = 0; i < 4; i++)
        EXPECT(!has_ended(writers[i]));
    drain(ends[1]);
    for (int i = 0; i < 4; i++)
        EXPECT_OK(join(writers[i]));
    close_pair(ends);
}

TEST(hang_up_and_error_end_the_wait)
{
    for (int waiting_end = 0; waiting_end < 2; waiting_end++) {
        int ends[2];
        EXPECT_OK(pipe2(ends, O_NONBLOCK));
        if (waiting_end == 1)
            fill(ends[1]);
        actor *waiter = on_fiber(NULL, waiting_end ? wait_to_write : wait_to_read, &ends[waiting_end]);
        settle();
        EXPECT_OK(close(ends[1 - waiting_end]));
        EXPECT_OK(join(waiter));
        EXPECT_OK(close(ends[waiting_end]));
    }
}

TEST(remembers_nothing_about_a_reused_number)
{
    for (int round = 0; round < 5; round++) {
        int old[2], new[2];
        make_pair(old);
        make_pair(new);
        expect_not_readable(old[0]);
        /* The old file stays open under another number, so epoll would keep a forgotten registration. */
        int kept = dup(old[0]);
        EXPECT_EQ(dup2(new[0], old[0]), old[0]);
        actor *waiter = on_fiber(NULL, wait_to_read, &old[0]);
        EXPECT_EQ(write(old[1], "x", 1), 1);
        settle();
        EXPECT(!has_ended(waiter));
        EXPECT_EQ(write(new[1], "x", 1), 1);
        EXPECT_OK(join(waiter));
        EXPECT_OK(close(kept));
        close_pair(old);
        close_pair(new);
    }
}

TEST(regular_files_are_ready_and_bad_arguments_are_errors)
{
    FILE *file = tmpfile();
    EXPECT(file);
    int fd = fileno(file);
    EXPECT_OK(wait_to_read(NULL, &fd));
    EXPECT_OK(wait_to_write(NULL, &fd));
    EXPECT_EQ(weft_fd_wait(NULL, fd, 0), -EINVAL);
    EXPECT_EQ(weft_fd_wait(NULL, fd, 4), -EINVAL);
    EXPECT_OK(fclose(file));
    EXPECT_EQ(weft_fd_wait(NULL, -1, WEFT_READABLE), -EBADF);
    EXPECT_EQ(weft_fd_wait(NULL, 1000000, WEFT_READABLE), -EBADF);
}

TASK(bounce_a_byte)
{
    int fd = *(int *)arg;
    char byte = 0;
    for (int i = 0; i < scaled(300); i++) {
        EXPECT_EQ(write(fd, &byte, 1), 1);
        EXPECT_OK(wait_to_read(NULL, &fd));
        EXPECT_EQ(read(fd, &byte, 1), 1);
    }
    return 0;
}

THREAD_TEST(no_wake_is_lost_or_spurious)
{
    int ends[20];
    actor *actors[20];
    for (int i = 0; i < 20; i += 2)
        make_pair(&ends[i]);
    for (int i = 0; i < 20; i++)
        actors[i] = on_either(i == 0, NULL, bounce_a_byte, &ends[i]);
    for (int i = 0; i < 20; i++)
        EXPECT_OK(join(actors[i]));
    for (int i = 0; i < 20; i += 2)
        close_pair(&ends[i]);
}
