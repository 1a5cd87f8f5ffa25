/* Counts how often errno is wrong after a wait that has moved the fiber to another thread. */
#include <stdatomic.h>
#include <stdio.h>
#include <threads.h>
#include <unistd.h>
#include <weft/weft.h>

static atomic_int moves, mistakes;
static thrd_t (*volatile current_thread)(void) = thrd_current;

static int fail_calls_after_waits(weft_ctx *ctx, void *arg)
{
    (void)arg;
    while (moves < 200) {
        thrd_t before = current_thread();
        errno = 0;
        weft_sleep(ctx, 50 * WEFT_US);
        moves += !thrd_equal(before, current_thread());
        mistakes += close(-1) != -1 || errno != EBADF;
        /* Blocks the thread, so that the other fibers go elsewhere. */
        weft_blocking_begin();
        thrd_sleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        weft_blocking_end();
    }
    return 0;
}

int main(void)
{
    weft_group *group = weft_group_new(NULL, 0);
    for (int i = 0; i < 16; i++)
        weft_group_go(group, fail_calls_after_waits, NULL);
    int err = weft_group_wait(group);
    weft_group_free(group);
    printf("%d mistakes\n", mistakes);
    return err != 0;
}
