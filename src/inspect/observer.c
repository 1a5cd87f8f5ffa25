/* WEFT_DEBUG: its settings, and the reports that the keeper writes for them from time to time. */
#include "sched/observer.h"
#include "inspect/dump_signal.h"
#include "inspect/leak_sanitizer.h"
#include "inspect/lock_watch.h"
#include "inspect/stuck.h"
#include "inspect/text.h"
#include "os/clock.h"
#include "os/report.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <weft/stats.h>

typedef struct routine {
    weft_duration period; /* 0 is off */
    weft_time due;
} routine;

static weft_time started;
static routine schedtrace, stuck_check;
static weft_duration stuck_threshold;

/* "10s", "500ms" or "2m"; a bare number is milliseconds. 0 if it is none of them. */
static weft_duration parse_duration(const char *text)
{
    char *unit;
    long count = strtol(text, &unit, 10);
    weft_duration size = !unit[0] || strcmp(unit, "ms") == 0 ? WEFT_MS
                         : strcmp(unit, "s") == 0            ? WEFT_SECOND
                         : strcmp(unit, "m") == 0            ? 60 * WEFT_SECOND
                                                             : 0;
    return size && count > 0 && count < WEFT_FOREVER / 2 / size ? count * size : 0;
}

static int parse_signal(const char *text)
{
    const char *name = strncasecmp(text, "SIG", 3) == 0 ? text + 3 : text;
    return strcasecmp(name, "QUIT") == 0   ? SIGQUIT
           : strcasecmp(name, "USR1") == 0 ? SIGUSR1
           : strcasecmp(name, "USR2") == 0 ? SIGUSR2
                                           : 0;
}

/* What follows `prefix` in the setting, or "". */
static const char *value_after(const char *prefix, const char *setting)
{
    return strncmp(setting, prefix, strlen(prefix)) == 0 ? setting + strlen(prefix) : "";
}

static bool apply_setting(const char *setting)
{
    weft_duration period = parse_duration(value_after("schedtrace=", setting));
    weft_duration threshold = parse_duration(value_after("stuck=", setting));
    int number = parse_signal(value_after("dump=", setting));
    bool locks_off = strcmp(setting, "locks=off") == 0;
    if (locks_off)
        weft__watch_locks(false);
    if (period)
        schedtrace.period = period;
    if (threshold)
        stuck_threshold = threshold;
    return period || threshold || locks_off || (number && weft__set_dump_signal(number) == 0);
}

void weft__observer_start(void)
{
    weft__show_roots_at_exit();
    started = weft__clock();
    schedtrace = (routine){0};
    stuck_threshold = 0;
    weft__watch_locks(true);
    const char *given = getenv("WEFT_DEBUG");
    char *settings = given ? strdup(given) : NULL;
    for (char *rest = settings, *setting; (setting = strsep(&rest, ", "));)
        if (setting[0] && !apply_setting(setting))
            weft__warn("ignoring \"%.60s\" in WEFT_DEBUG: it takes settings such as "
                       "schedtrace=1000,stuck=10s,dump=QUIT,locks=off",
                       setting);
    free(settings);
    stuck_check = (routine){.period = weft__stuck_checks_start(stuck_threshold)};
}

static void write_schedtrace(weft_time now)
{
    weft_stats stats;
    weft_get_stats(&stats);
    weft__text text = {0};
    weft__print(&text,
                "weft %lldms: procs=%d idle_procs=%zu threads=%zu idle=%zu searching=%zu blocked=%zu held=%zu "
                "global_queue=%zu local_queues=[",
                (long long)((now - started) / WEFT_MS), stats.procs, stats.idle_procs, stats.threads,
                stats.idle_threads, stats.searching_threads, stats.blocked_threads, stats.held_threads,
                stats.global_queue);
    for (int i = 0; i < stats.procs; i++)
        weft__print(&text, "%s%zu", i ? " " : "", weft__run_queue_length(&weft__procs[i].queue));
    weft__print(&text, "] steals=%llu preemptions=%llu fibers=%zu throttled_periods=%llu\n",
                (unsigned long long)stats.steals, (unsigned long long)stats.preemptions, stats.fibers,
                (unsigned long long)stats.cpu.throttled_periods);
    weft__text_finish(&text, STDERR_FILENO);
}

static bool is_due(routine *each, weft_time now)
{
    bool due = each->period && now >= each->due;
    if (due)
        each->due = now + each->period - (now - started) % each->period;
    return due;
}

weft_time weft__observe(weft_time now)
{
    if (is_due(&schedtrace, now))
        write_schedtrace(now);
    if (is_due(&stuck_check, now))
        weft__check_for_stuck();
    return weft__earlier_of(schedtrace.period ? schedtrace.due : WEFT_FOREVER,
                            stuck_check.period ? stuck_check.due : WEFT_FOREVER);
}
