/* The statistics in Prometheus's text format. */
#include "inspect/text.h"
#include <stdlib.h>
#include <weft/stats.h>

static void declare(weft__text *text, const char *name, const char *type, const char *help)
{
    weft__print(text, "# HELP weft_%s %s\n# TYPE weft_%s %s\n", name, help, name, type);
}

static void print_count(weft__text *text, const char *name, const char *type, uint64_t value, const char *help)
{
    declare(text, name, type, help);
    weft__print(text, "weft_%s %llu\n", name, (unsigned long long)value);
}

/* Not with %f, whose decimal point follows the program's locale. */
static void print_seconds(weft__text *text, const char *name, const char *type, weft_duration value, const char *help)
{
    declare(text, name, type, help);
    weft__print(text, "weft_%s %lld.%09lld\n", name, (long long)(value / WEFT_SECOND),
                (long long)(value % WEFT_SECOND));
}

static void print_queue_lengths(weft__text *text, size_t procs)
{
    size_t *lengths = calloc(procs, sizeof *lengths);
    text->out_of_memory |= !lengths;
    if (!lengths)
        return;
    weft_get_queue_lengths(lengths, procs);
    declare(text, "local_queue", "gauge", "Fibers and tasks in a processor's queue.");
    for (size_t i = 0; i < procs; i++)
        weft__print(text, "weft_local_queue{proc=\"%zu\"} %zu\n", i, lengths[i]);
    free(lengths);
}

static void print_limits(weft__text *text, const weft_stats *stats)
{
    static const char *const names[] = {
        [WEFT_LIMIT_THROTTLE] = "throttle",
        [WEFT_LIMIT_SYSTEM] = "system",
        [WEFT_LIMIT_MAX_THREADS] = "max_threads",
        [WEFT_LIMIT_MAX_PREEMPTED] = "max_preempted",
    };
    declare(text, "limit_reached", "gauge", "1 while work is waiting for that limit on threads.");
    for (size_t i = WEFT_LIMIT_THROTTLE; i < sizeof names / sizeof names[0]; i++)
        weft__print(text, "weft_limit_reached{limit=\"%s\"} %d\n", names[i], stats->limit == i);
    print_count(text, "limit_hits_total", "counter", stats->limit_hits, "Times that work ran into a strict limit.");
    print_count(text, "thread_refusals_total", "counter", stats->thread_refusals, "Threads that the system refused.");
}

char *weft_metrics_text(void)
{
    weft_stats s;
    weft_get_stats(&s);
    weft__text text = {0};
    print_count(&text, "procs", "gauge", (uint64_t)s.procs, "Fibers that can run at the same moment.");
    print_count(&text, "idle_procs", "gauge", s.idle_procs, "Processors that no thread holds.");
    print_count(&text, "threads", "gauge", s.threads, "Threads that run fibers.");
    print_count(&text, "idle_threads", "gauge", s.idle_threads, "Threads asleep for lack of work.");
    print_count(&text, "searching_threads", "gauge", s.searching_threads, "Threads looking for work.");
    print_count(&text, "blocked_threads", "gauge", s.blocked_threads, "Threads with a fiber and no processor.");
    print_count(&text, "held_threads", "gauge", s.held_threads, "Threads keeping a preempted fiber.");
    print_count(&text, "fibers", "gauge", s.fibers, "The program's unfinished tasks.");
    print_count(&text, "global_queue", "gauge", s.global_queue, "Fibers and tasks in the global queue.");
    print_queue_lengths(&text, (size_t)s.procs);
    print_count(&text, "stacks", "gauge", s.stacks, "Stacks in use or cached.");
    print_count(&text, "unguarded_stacks", "gauge", s.unguarded_stacks, "Stacks that have only a canary.");
    print_count(&text, "steals_total", "counter", s.steals, "Times that a processor took work from another.");
    print_count(&text, "preemptions_total", "counter", s.preemptions, "Times that a running fiber was stopped.");
    print_count(&text, "handoffs_total", "counter", s.handoffs, "Times that a blocked thread gave up its processor.");
    print_limits(&text, &s);
    print_count(&text, "cpus", "gauge", (uint64_t)s.cpu.cpus, "CPUs in the affinity mask.");
    print_seconds(&text, "cpu_quota_seconds", "gauge", s.cpu.quota, "CPU time allowed in a period; 0 is no limit.");
    print_seconds(&text, "cpu_period_seconds", "gauge", s.cpu.period, "The length of that period.");
    print_count(&text, "cpu_periods_total", "counter", s.cpu.periods, "Periods in which the cgroup ran.");
    print_count(&text, "cpu_throttled_periods_total", "counter", s.cpu.throttled_periods,
                "Those that ran out of quota.");
    print_seconds(&text, "cpu_throttled_seconds_total", "counter", s.cpu.throttled_time, "Time spent throttled.");
    if (!text.out_of_memory)
        return text.data;
    free(text.data);
    return NULL;
}
