/* Usage: sanitized SCENE. To be built with AddressSanitizer: the scenes named bug_... deserve a report, and no other.
 */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define NOINLINE __attribute__((noinline))

enum { TASKS = 200 };

static weft_waitgroup started;
static void *volatile escaped;
static void (*volatile use)(void *) = NULL;
static atomic_bool never;

static NOINLINE void touch(void *memory, size_t size)
{
    memset(memory, 1, size);
    if (use)
        use(memory);
}

/* Leaves redzones all over the stack, unless it returns. */
static NOINLINE int descend(int depth, weft_task *at_bottom)
{
    char small[24], large[700];
    touch(small, sizeof small);
    touch(large, sizeof large);
    return (depth ? descend(depth - 1, at_bottom) : at_bottom(NULL, NULL)) + small[0] - large[0];
}

/* Trips over any that are left. */
static NOINLINE int sweep(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    char wide[70000];
    touch(wide, sizeof wide);
    return 0;
}

static int nap(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_yield();
    return weft_sleep(ctx, 100 * WEFT_US);
}

static int panic(weft_ctx *ctx, void *arg)
{
    nap(ctx, arg);
    weft_panic("on purpose");
}

static int park(weft_ctx *ctx, void *arg)
{
    (void)arg;
    return weft_chan_recv(ctx, NULL, NULL);
}

static int nap_deep(weft_ctx *ctx, void *arg)
{
    return descend(20, nap) || sweep(ctx, arg);
}

static int panic_deep(weft_ctx *ctx, void *arg)
{
    return sweep(ctx, arg) || descend(20, panic);
}

static int park_deep(weft_ctx *ctx, void *arg)
{
    return sweep(ctx, arg) || descend(20, park);
}

static int run_many(weft_task *task)
{
    weft_group *group = weft_group_new(NULL, 16);
    for (int i = 0; i < TASKS; i++)
        weft_group_go(group, task, NULL);
    int result = weft_group_wait(group);
    weft_group_free(group);
    return result;
}

static int switches(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    return run_many(nap_deep);
}

static int panics(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    return run_many(panic_deep) != WEFT_EPANIC || run_many(nap_deep);
}

static int reuse(void)
{
    return panics(NULL, NULL) || weft_shutdown(NULL) || switches(NULL, NULL);
}

/* A deadlocked run is abandoned in the middle of its calls. */
static int simulator(void)
{
    weft_sim_options options = {.runs = 3};
    return weft_sim(panics, NULL, &options) || weft_sim(park_deep, NULL, NULL) != WEFT_EDEADLOCK ||
           weft_sim(switches, NULL, &options);
}

/* One block is known to a register or the real stack, and one to a variable whose address is taken. */
static int hold_blocks(weft_ctx *ctx, void *spins)
{
    char *plain = malloc(11), *addressed[1] = {malloc(12)};
    touch(plain, 11);
    touch(addressed, 0);
    weft_waitgroup_done(&started);
    while (spins && !never)
        continue;
    park(ctx, NULL);
    free(plain);
    free(addressed[0]);
    return 0;
}

static int churn(weft_ctx *ctx, void *arg)
{
    weft_waitgroup_done(&started);
    while (!never) {
        char *block = malloc(13);
        touch(block, 13);
        nap(ctx, arg);
        free(block);
    }
    return 0;
}

static int start(int count, weft_task *task, void *arg)
{
    weft_waitgroup_add(&started, count);
    for (int i = 0; i < count; i++)
        weft_go(NULL, task, arg);
    return weft_waitgroup_wait(NULL, &started);
}

static int exit_while_parked(void)
{
    return start(TASKS, hold_blocks, NULL);
}

static int exit_while_running(void)
{
    return start(4, hold_blocks, &started) || start(20, churn, NULL);
}

static int free_arg(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    free(arg);
    return 0;
}

static int queue_tasks_and_exit(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.queue = TASKS});
    for (int i = 0; i < TASKS; i++) {
        weft_go(ctx, free_arg, malloc(14));
        weft_pool_submit(ctx, pool, free_arg, malloc(15));
    }
    exit(0);
}

static int exit_while_queued(void)
{
    return weft_set_procs(1) || weft_run(NULL, queue_tasks_and_exit, NULL);
}

static void leave(const char *report, void *user)
{
    (void)report, (void)user;
    exit(0);
}

static int exit_at_deadlock(void)
{
    weft_on_deadlock(leave, NULL);
    return exit_while_parked() || park(NULL, NULL);
}

static int lose_block(weft_ctx *ctx, void *arg)
{
    escaped = malloc(77);
    nap(ctx, arg);
    escaped = NULL;
    return 0;
}

static int bug_leak(void)
{
    return exit_while_parked() || run_many(lose_block);
}

static int overflow(weft_ctx *ctx, void *arg)
{
    char buffer[8];
    nap(ctx, arg);
    touch(buffer, sizeof buffer + !never);
    return 0;
}

static int bug_overflow(void)
{
    return weft_run(NULL, overflow, NULL);
}

static int use_after_free(weft_ctx *ctx, void *arg)
{
    escaped = malloc(8);
    weft_run(ctx, free_arg, escaped);
    nap(ctx, arg);
    touch(escaped, 8);
    return 0;
}

static int bug_use_after_free(void)
{
    return weft_run(NULL, use_after_free, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*play)(void);
    } scenes[] = {
        {"reuse", reuse},
        {"simulator", simulator},
        {"exit_while_parked", exit_while_parked},
        {"exit_while_running", exit_while_running},
        {"exit_while_queued", exit_while_queued},
        {"exit_at_deadlock", exit_at_deadlock},
        {"bug_leak", bug_leak},
        {"bug_overflow", bug_overflow},
        {"bug_use_after_free", bug_use_after_free},
    };
    for (size_t i = 0; argc == 2 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            return scenes[i].play();
    return EXIT_FAILURE;
}
