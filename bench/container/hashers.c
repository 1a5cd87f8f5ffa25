/* Usage: hashers incident SECONDS | fibers | threads
 *
 * incident: a stream of short requests, once 200 hashing tasks have started. Prints the processor count, million hashes
 * a second, the requests' p50 and p99 in ms, the throttled and all periods, and the seconds throttled. fibers, threads:
 * 200 of them each hash a fixed amount without ever yielding. Prints the seconds. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define REQUEST_EVERY (5 * WEFT_MS)
enum { HASHERS = 200, BLOCK = 100000, REQUEST_HASHES = 10000, FIXED_BLOCKS = 150, MAX_REQUESTS = 100000 };

static _Atomic uint64_t hashes, sink;
static weft_duration latencies[MAX_REQUESTS];

static void hash(int rounds)
{
    uint64_t x = hashes + 1;
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    sink += x;
    hashes += (uint64_t)rounds;
}

static void must(bool succeeded)
{
    if (!succeeded) {
        (void)fputs("hashers: out of memory or threads\n", stderr);
        _Exit(1);
    }
}

static int hash_until_cancelled(weft_ctx *ctx, void *arg)
{
    weft_waitgroup_done(arg);
    while (!weft_ctx_err(ctx))
        hash(BLOCK);
    return 0;
}

/* `arg` holds the time at which the request was due, so time spent throttled before it was sent counts too. */
static int serve_request(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    hash(REQUEST_HASHES);
    *(weft_time *)arg = weft_now() - *(weft_time *)arg;
    return 0;
}

static int compare_durations(const void *a, const void *b)
{
    weft_duration difference = *(const weft_duration *)a - *(const weft_duration *)b;
    return (difference > 0) - (difference < 0);
}

static void incident(long seconds)
{
    long requests = seconds * (WEFT_SECOND / REQUEST_EVERY);
    weft_group *background = weft_group_new(NULL, 0);
    weft_group *served = weft_group_new(NULL, 0);
    must(background && served);
    weft_waitgroup started = {0};
    weft_waitgroup_add(&started, HASHERS);
    for (int i = 0; i < HASHERS; i++)
        must(weft_group_go(background, hash_until_cancelled, &started) == 0);
    weft_waitgroup_wait(NULL, &started);

    weft_stats before, after;
    weft_get_stats(&before);
    hashes = 0;
    weft_time start = weft_now();
    for (long i = 0; i < requests; i++) {
        latencies[i] = start + (i + 1) * REQUEST_EVERY;
        weft_sleep(NULL, latencies[i] - weft_now());
        must(weft_group_go(served, serve_request, &latencies[i]) == 0);
    }
    weft_group_wait(served);
    double millions_a_second = (double)hashes * 1e3 / (double)(weft_now() - start);
    weft_get_stats(&after);
    weft_group_free(background);
    weft_group_free(served);

    qsort(latencies, (size_t)requests, sizeof latencies[0], compare_durations);
    weft_duration p50 = latencies[requests / 2], p99 = latencies[requests * 99 / 100];
    printf("%d %.0f %.1f %.1f %llu %llu %.2f\n", after.procs, millions_a_second, (double)p50 / WEFT_MS,
           (double)p99 / WEFT_MS, (unsigned long long)(after.cpu.throttled_periods - before.cpu.throttled_periods),
           (unsigned long long)(after.cpu.periods - before.cpu.periods),
           (double)(after.cpu.throttled_time - before.cpu.throttled_time) / WEFT_SECOND);
}

static void *hash_fixed_amount(void *arg)
{
    for (int i = 0; i < FIXED_BLOCKS; i++)
        hash(BLOCK);
    return arg;
}

static int hash_as_task(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    hash_fixed_amount(arg);
    return 0;
}

static void on_fibers(void)
{
    weft_group *group = weft_group_new(NULL, 0);
    must(group != NULL);
    for (int i = 0; i < HASHERS; i++)
        must(weft_group_go(group, hash_as_task, NULL) == 0);
    weft_group_wait(group);
    weft_group_free(group);
}

static void on_threads(void)
{
    pthread_t threads[HASHERS];
    for (int i = 0; i < HASHERS; i++)
        must(pthread_create(&threads[i], NULL, hash_fixed_amount, NULL) == 0);
    for (int i = 0; i < HASHERS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    long seconds = argc == 3 && strcmp(argv[1], "incident") == 0 ? strtol(argv[2], NULL, 10) : 0;
    if (seconds > 0 && seconds <= MAX_REQUESTS / (WEFT_SECOND / REQUEST_EVERY)) {
        incident(seconds);
        return 0;
    }
    bool fibers = argc == 2 && strcmp(argv[1], "fibers") == 0;
    if (!fibers && (argc != 2 || strcmp(argv[1], "threads") != 0)) {
        (void)fputs("usage: hashers incident SECONDS | fibers | threads\n", stderr);
        return 2;
    }
    weft_time start = weft_now();
    (fibers ? on_fibers : on_threads)();
    printf("%.3f\n", (double)(weft_now() - start) / WEFT_SECOND);
    return 0;
}
