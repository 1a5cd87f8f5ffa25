/* The weft side of the runtime benchmark. Each workload repeats go/main.go: same sizes, same checksum. */
#ifndef BENCH_YARDSTICK_H
#define BENCH_YARDSTICK_H

#include <stdatomic.h>
#include <weft/weft.h>

typedef struct result {
    double figure;
    const char *unit;
    int64_t checksum;
} result;

/* 1, or 10 to run a workload at ten times its size. */
extern int scale;

/* Sorts the samples, and gives the one below which `percent` of them lie, in microseconds. */
result percentile(weft_duration *samples, int count, int percent, const char *unit);

/* Times `body`, which returns the checksum, and divides by the number of operations: `ops` times the scale. */
result per_op(int64_t ops, int64_t (*body)(void));

/* Runs body(0) to body(n - 1) on n fibers, and waits for them. */
void parallel(int n, void (*body)(int index));

/* Exits if a call failed, or if there is no memory. */
void must(int err);
void *must_have(void *made);

/* Numbers travel in a task's argument, as they do in Go's closures. */
#define AS_ARG(number) ((void *)(intptr_t)(number)) /* NOLINT(performance-no-int-to-ptr) */
#define AS_NUMBER(arg) ((intptr_t)(arg))

result spawn(void);
result yield(void);
result mutex(void);
result limited_group(void);
result limited_pool(void);
result crunch(void);
result deadlines(void);
result parked(void);
result unstarted(void);
result hogged(void);

result idle_delay_p50(void);
result idle_delay_p99(void);
result busy_delay_p50(void);
result busy_delay_p99(void);
result light_load(void);

result pingpong(void);
result mpmc(void);
result fanin(void);
result workers(void);
result skynet(void);
result echo(void);

#endif
