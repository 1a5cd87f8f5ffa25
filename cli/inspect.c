/* The commands that only look: at a job, and at the machine. */
#include "commands.h"

#include "base/console.h"
#include "report/destination.h"
#include "report/export.h"
#include "report/summary.h"

#include <weft/weft.h>

static bool show_status(store *job, const settings *chosen)
{
    if (!store_error(job))
        (chosen->as_json ? print_status_json : print_status)(stdout, job);
    if (store_error(job))
        say("%s", store_error(job));
    return !store_error(job);
}

static void mention_work_left(const store *job)
{
    int64_t pending = store_totals(job).by_outcome[OUTCOME_PENDING];
    if (store_pass_is_open(job))
        say("the job is not finished: its list has not been read to its end");
    else if (pending)
        say("the job is not finished: %lld row%s pending", (long long)pending, pending == 1 ? " is" : "s are");
}

static bool show_rows(store *job, const settings *chosen)
{
    bool lacks_links = chosen->broken_links && !job_is_crawl(job);
    mention_work_left(job);
    if (store_error(job))
        say("%s", store_error(job));
    else if (lacks_links)
        say("--broken-links needs a job that weft crawl started");
    else
        return export_matching(job, chosen);
    return false;
}

int inspect_job(const command_line *line)
{
    const settings *chosen = &line->settings;
    if (!destination_check(chosen))
        return EXIT_FATAL;
    store *job = store_open(NULL, chosen->db, chosen->job, STORE_READ);
    bool done = destination_check_job(chosen, job) &&
                (line->command == COMMAND_EXPORT ? show_rows(job, chosen) : show_status(job, chosen));
    store_close(job, false);
    return done ? EXIT_ALL_OK : EXIT_FATAL;
}

static void print_quota(const weft_cpu_stats *cpu)
{
    if (!cpu->quota) {
        puts("Quota:       none");
        return;
    }
    printf("Quota:       %.3g CPUs (%g ms in every %g ms), from %s\n", (double)cpu->quota / (double)cpu->period,
           (double)cpu->quota / WEFT_MS, (double)cpu->period / WEFT_MS, cpu->quota_file);
}

static void print_advice(const weft_stats *stats)
{
    const weft_cpu_stats *cpu = &stats->cpu;
    printf("\nThis group is being throttled (%.1f%% of its periods): ",
           100.0 * (double)cpu->throttled_periods / (double)(cpu->periods ? cpu->periods : 1));
    if (stats->procs > cpu->allowed_procs)
        printf("unset WEFT_PROCS, or lower it to %d.\n", cpu->allowed_procs);
    else if (cpu->quota % cpu->period)
        puts("round its quota up to whole CPUs, or give it less to run.");
    else
        puts("raise its quota, or run fewer threads and processes in it.");
}

int show_procs(void)
{
    weft_stats stats;
    weft_get_stats(&stats);
    const weft_cpu_stats *cpu = &stats.cpu;
    printf("CPUs:        %d\n", cpu->cpus);
    print_quota(cpu);
    printf("Processors:  %d (%s)\n", stats.procs, stats.procs_fixed ? "set by WEFT_PROCS" : "automatic");
    printf("Throttling:  nr_throttled %llu of %llu periods, throttled time %.3f s\n",
           (unsigned long long)cpu->throttled_periods, (unsigned long long)cpu->periods,
           (double)cpu->throttled_time / WEFT_SECOND);
    if (cpu->quota && cpu->throttled_periods)
        print_advice(&stats);
    return EXIT_ALL_OK;
}
