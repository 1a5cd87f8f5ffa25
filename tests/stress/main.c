/* Usage: stress SECONDS [SEED]
 * A seed fixes every choice of a round but not the kernel's timing, so it makes a failure likely again, not certain. */
#include "stress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { HANG_SECONDS = 60, MOST_SCENES = 6 };

static const struct {
    const char *name;
    role *part;
} scenes[] = {
#ifdef WITH_POSIX
    {"call_libc", call_libc},
#endif
#ifdef WITH_TLS
    {"speak_tls", speak_tls},
#endif
#ifdef WITH_HTTP
    {"speak_http", speak_http},
#endif
    {"relay_items", relay_items},
    {"free_after_use", free_after_use},
    {"share_locks", share_locks},
    {"pass_tokens", pass_tokens},
    {"grow_tree", grow_tree},
    {"run_group", run_group},
    {"run_pool", run_pool},
    {"run_queue", run_queue},
    {"stream_bytes", stream_bytes},
    {"gather_numbers", gather_numbers},
    {"keep_time", keep_time},
    {"lend_resources", lend_resources},
    {"share_flights", share_flights},
    {"run_children", run_children},
    {"visit_range", visit_range},
    {"map_stream", map_stream},
    {"race_a_cancellation", race_a_cancellation},
};

static atomic_int playing[COUNT_OF(scenes)];
static _Atomic uint64_t round_seed;

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: in the round with seed %" PRIu64 ": ", file, line, round_seed);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

/* A plain thread that uses nothing of weft, so that it outlasts any jam. */
static void *watch_for_hang(void *unused)
{
    for (int still = 0; still < HANG_SECONDS;) {
        uint64_t before = round_seed;
        sleep(1);
        still = round_seed == before ? still + 1 : 0;
    }
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        if (playing[i])
            fprintf(stderr, "unfinished: %s\n", scenes[i].name);
    FAIL("it hangs");
    return unused;
}

static void play_a_scene(player *self)
{
    int chosen = roll(self, COUNT_OF(scenes));
    playing[chosen]++;
    scenes[chosen].part(self);
    playing[chosen]--;
}

/* To show what the rounds have really been through. */
static uint64_t steals, handoffs, preemptions;

static void shut_down(void)
{
    weft_stats stats = stats_now();
    steals += stats.steals;
    handoffs += stats.handoffs;
    preemptions += stats.preemptions;
    EXPECT_OK(weft_shutdown(NULL));
}

static void play_round(uint64_t seed)
{
    round_seed = seed;
    player director = {.seed = seed * UINT64_C(0x9e3779b97f4a7c15)};
    weather_start(&director);
    play(&director, 1 + roll(&director, MOST_SCENES), play_a_scene, NULL);
    weather_stop();
    EVENTUALLY(weft_fiber_count() == 0);
    if (roll(&director, 8) == 0)
        shut_down();
}

static uint64_t number_from(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end) {
        fprintf(stderr, "usage: stress SECONDS [SEED], which are whole numbers\n");
        exit(EXIT_FAILURE);
    }
    return number;
}

int main(int argc, char **argv)
{
    uint64_t seconds = number_from(argc > 1 ? argv[1] : "");
    uint64_t first_seed = argc > 2 ? number_from(argv[2]) : (uint64_t)time(NULL) * 1000000;
    printf("seed %" PRIu64 "\n", first_seed);
    fflush(stdout);

    pthread_t watchdog;
    EXPECT_OK(pthread_create(&watchdog, NULL, watch_for_hang, NULL));
    EXPECT_OK(pthread_detach(watchdog));
    weft_time start = weft_now();
    uint64_t rounds = 0;
    do
        play_round(first_seed + rounds++);
    while ((uint64_t)((weft_now() - start) / WEFT_SECOND) < seconds);
    shut_down();
    printf("%" PRIu64 " rounds passed, and %ld items and tasks were conserved\n", rounds, conserved);
    printf("through %" PRIu64 " steals, %" PRIu64 " hand-offs and %" PRIu64 " preemptions\n", steals, handoffs,
           preemptions);
    return EXIT_SUCCESS;
}
