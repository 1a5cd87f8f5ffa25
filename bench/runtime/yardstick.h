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

/* Times `body`, which returns the checksum, and divides by the number of operations that it performs. */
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

result pingpong(void);
result mpmc(void);
result fanin(void);
result workers(void);
result skynet(void);
result echo(void);

#endif
