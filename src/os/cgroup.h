/* How much CPU the process may use: its affinity mask, and the quota of its cgroup (v1 or v2) and the ancestors. */
#ifndef WEFT_OS_CGROUP_H
#define WEFT_OS_CGROUP_H

#include <weft/stats.h>

/* Fills `*stats` for this process. It uses malloc and stdio, and keeps errno. */
void weft__read_cpu_limits(weft_cpu_stats *stats);

/* The same for a process with `cpus` CPUs whose /proc and /sys lie under the directory `root`.
 * A file that is missing or malformed sets no limit. */
void weft__read_cpu_limits_under(const char *root, int cpus, weft_cpu_stats *stats);

#endif
