/* Usage: yardstick WORKLOAD [x10]. Prints: workload, figure, unit, checksum. */
#include "yardstick.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct workload {
    const char *name;
    result (*run)(void);
} workload;

static const workload workloads[] = {
    {"spawn", spawn},
    {"yield", yield},
    {"pingpong", pingpong},
    {"mpmc", mpmc},
    {"fanin", fanin},
    {"mutex", mutex},
    {"workers", workers},
    {"limited", limited_group},
    {"limited-pool", limited_pool},
    {"skynet", skynet},
    {"deadlines", deadlines},
    {"crunch", crunch},
    {"echo", echo},
    {"parked", parked},
    {"unstarted", unstarted},
    {"hogged", hogged},
    {"idle-p50", idle_delay_p50},
    {"idle-p99", idle_delay_p99},
    {"busy-p50", busy_delay_p50},
    {"busy-p99", busy_delay_p99},
    {"light-load", light_load},
};

int scale = 1;

void must(int err)
{
    if (err < 0) {
        (void)fprintf(stderr, "yardstick: %s\n", weft_strerror(err));
        _Exit(1);
    }
}

void *must_have(void *made)
{
    must(made ? 0 : -ENOMEM);
    return made;
}

result per_op(int64_t ops, int64_t (*body)(void))
{
    weft_time start = weft_now();
    int64_t checksum = body();
    return (result){(double)(weft_now() - start) / (double)(ops * scale), "ns/op", checksum};
}

static int compare_durations(const void *a, const void *b)
{
    weft_duration difference = *(const weft_duration *)a - *(const weft_duration *)b;
    return (difference > 0) - (difference < 0);
}

result percentile(weft_duration *samples, int count, int percent, const char *unit)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_durations);
    weft_duration chosen = samples[count * percent / 100];
    return (result){(double)chosen / WEFT_US, unit, count};
}

typedef struct part {
    void (*body)(int index);
    int index;
    weft_waitgroup *wg;
} part;

static int run_part(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    part *own = arg;
    own->body(own->index);
    weft_waitgroup_done(own->wg);
    return 0;
}

void parallel(int n, void (*body)(int index))
{
    part *parts = must_have(calloc((size_t)n, sizeof *parts));
    weft_waitgroup wg = {0};
    weft_waitgroup_add(&wg, n);
    for (int i = 0; i < n; i++) {
        parts[i] = (part){body, i, &wg};
        must(weft_go(NULL, run_part, &parts[i]));
    }
    must(weft_waitgroup_wait(NULL, &wg));
    free(parts);
}

/* On a fiber, as Go's main function is on a goroutine. */
static int report(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    const workload *chosen = arg;
    result outcome = chosen->run();
    printf("%s %.1f %s %lld\n", chosen->name, outcome.figure, outcome.unit, (long long)outcome.checksum);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[2], "x10") == 0)
        scale = 10;
    for (size_t i = 0; (argc == 2 || scale > 1) && i < sizeof workloads / sizeof workloads[0]; i++)
        if (strcmp(argv[1], workloads[i].name) == 0)
            return weft_run(NULL, report, (void *)&workloads[i]) != 0;
    (void)fputs("usage: yardstick WORKLOAD [x10]\n", stderr);
    return 2;
}
