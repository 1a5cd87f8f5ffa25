/* Usage: recorded profile | waits | trace | abort
 * A program for the tests that read its output, or look at it with gdb. It exits with 0 if every call worked. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

static weft_waitgroup gate, arrived;
static atomic_bool stop;

static void must(bool succeeded)
{
    if (!succeeded)
        abort();
}

static __attribute__((noinline)) void stand_in_line(int ticket)
{
    volatile int kept_ticket = ticket;
    weft_waitgroup_done(&arrived);
    must(weft_waitgroup_wait(NULL, &gate) == 0 && kept_ticket == ticket);
}

static int customer(weft_ctx *ctx, void *arg)
{
    stand_in_line(4711);
    return ctx || arg;
}

static int hog(weft_ctx *ctx, void *arg)
{
    weft_waitgroup_done(&arrived);
    while (!stop)
        continue;
    return ctx || arg;
}

static int juggler(weft_ctx *ctx, void *arg)
{
    for (int i = 0; i < 100; i++)
        weft_yield();
    weft_blocking_begin();
    usleep(1000);
    weft_blocking_end();
    weft_waitgroup_done(&arrived);
    return ctx || arg;
}

static void start(int count, weft_task *task, const char *name)
{
    weft_waitgroup_add(&arrived, count);
    for (int i = 0; i < count; i++)
        must(weft_go_with(NULL, task, NULL, &(weft_task_options){.name = name}) == 0);
    must(weft_waitgroup_wait(NULL, &arrived) == 0);
}

static void trace(void)
{
    must(weft_configure(&(weft_config){.procs = 2}) == 0);
    must(weft_trace_stop(STDOUT_FILENO) == -EINVAL);
    must(weft_trace_start() == 0);
    must(weft_trace_stop(-1) == -EBADF);
    must(weft_trace_start() == 0);
    must(weft_trace_start() == -EBUSY);
    start(4, juggler, NULL);
    start(1, juggler, "\"quoted\"\\\n\xc3\xa9 and cut \xe2\x82");
    start(3, hog, "hog");
    must(weft_trace_stop(STDOUT_FILENO) == 0);
}

static int napper(weft_ctx *ctx, void *pins)
{
    if (pins)
        weft_pin();
    for (int i = 0; i < 10; i++)
        must(weft_sleep(ctx, WEFT_MS) == 0);
    return 0;
}

/* Its waits keep ending while the profile is stopped. */
static int fidget(weft_ctx *ctx, void *arg)
{
    weft_waitgroup_done(&arrived);
    while (!stop)
        weft_sleep(ctx, WEFT_MS);
    return ctx || arg;
}

static void waits(void)
{
    must(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}) == 0);
    start(30, customer, NULL);
    start(200, fidget, NULL);
    must(weft_wait_profile_stop(STDOUT_FILENO) == -EINVAL);
    must(weft_wait_profile_start() == 0);
    must(weft_wait_profile_stop(-1) == -EBADF);
    must(weft_wait_profile_start() == 0);
    must(weft_wait_profile_start() == -EBUSY);
    must(weft_run(NULL, napper, NULL) == 0 && weft_run(NULL, napper, "pinned") == 0);
    must(weft_wait_profile_stop(STDOUT_FILENO) == 0);
}

int main(int argc, char **argv)
{
    must(argc == 2);
    weft_waitgroup_add(&gate, 1);
    if (strcmp(argv[1], "trace") == 0) {
        trace();
    } else if (strcmp(argv[1], "waits") == 0) {
        waits();
    } else {
        /* On one processor without preemption, a fiber that has arrived parks before the next one runs. */
        must(weft_configure(&(weft_config){.procs = 1, .no_preemption = true}) == 0);
        start(30, customer, "customer");
        start(1, hog, "hog");
        must(strcmp(argv[1], "profile") == 0 ? weft_write_profile(STDOUT_FILENO) == 0 : raise(SIGABRT) == 0);
    }
    stop = true;
    weft_waitgroup_done(&gate);
    return weft_shutdown(NULL) != 0;
}
