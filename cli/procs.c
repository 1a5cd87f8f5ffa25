/* weft procs: the CPUs that the runtime sees, and whether a quota throttles them. */
#include "commands.h"

#include "base/console.h"
#include "base/exit_status.h"

#include <stdio.h>
#include <weft/weft.h>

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
