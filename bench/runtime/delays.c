/* The workloads of go/delays.go. */
#include "yardstick.h"
#include <time.h>

#define BURST (10 * WEFT_US)
enum { SAMPLES = 1000 };

static weft_duration delays[SAMPLES];
static weft_time spawned;
static _Atomic bool has_started;

static int compute(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    for (weft_time start = weft_now(); weft_now() - start < BURST;)
        continue;
    return 0;
}

static int note_delay(weft_ctx *ctx, void *delay)
{
    (void)ctx;
    *(weft_duration *)delay = weft_now() - spawned;
    has_started = true;
    return 0;
}

static result idle_delay(int percent)
{
    for (int i = 0; i < SAMPLES; i++) {
        must(weft_sleep(NULL, WEFT_MS));
        has_started = false;
        spawned = weft_now();
        must(weft_go(NULL, note_delay, &delays[i]));
        while (!has_started)
            continue;
    }
    return percentile(delays, SAMPLES, percent, "us");
}

result idle_delay_p50(void)
{
    return idle_delay(50);
}

result idle_delay_p99(void)
{
    return idle_delay(99);
}

static int keep_busy(weft_ctx *ctx, void *arg)
{
    while (compute(ctx, arg) == 0)
        weft_yield();
    return 0;
}

static result busy_delay(int percent)
{
    for (int i = 0; i < 4 * weft_procs(); i++)
        must(weft_go(NULL, keep_busy, NULL));
    for (int i = 0; i < SAMPLES; i++) {
        must(weft_sleep(NULL, 200 * WEFT_US));
        spawned = weft_now();
        must(weft_run(NULL, note_delay, &delays[i]));
    }
    return percentile(delays, SAMPLES, percent, "us");
}

result busy_delay_p50(void)
{
    return busy_delay(50);
}

result busy_delay_p99(void)
{
    return busy_delay(99);
}

static weft_duration cpu_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * WEFT_SECOND + used.tv_nsec;
}

result light_load(void)
{
    weft_time start = weft_now();
    weft_duration used = cpu_time();
    for (int i = 1; i <= SAMPLES; i++) {
        must(weft_sleep(NULL, start + i * WEFT_MS - weft_now()));
        must(weft_go(NULL, compute, NULL));
    }
    return (result){100.0 * (double)(cpu_time() - used) / (double)(weft_now() - start), "%-of-a-CPU", SAMPLES};
}
