/* The parts are the contents of the files below, in a tree under the working directory. */
#include "os/cgroup.h"
#include "fuzz.h"

#include <fcntl.h>
#include <sys/stat.h>

#define ROOT "cgroup-tree"

static const char *const folders[] = {ROOT, ROOT "/proc", ROOT "/proc/self", ROOT "/cg", ROOT "/cg/job"};
static const char *const files[] = {
    ROOT "/proc/self/cgroup", ROOT "/proc/self/mountinfo",     ROOT "/cg/job/cpu.max",           ROOT "/cg/cpu.max",
    ROOT "/cg/job/cpu.stat",  ROOT "/cg/job/cpu.cfs_quota_us", ROOT "/cg/job/cpu.cfs_period_us",
};
enum { FILES = sizeof files / sizeof *files, CPUS = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fds[FILES];
    if (!fds[0]) {
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
            mkdir(folders[i], 0700);
        for (size_t i = 0; i < FILES; i++)
            fds[i] = open(files[i], O_WRONLY | O_CREAT, 0600);
    }
    strview rest = {(const char *)data, size};
    for (size_t i = 0; i < FILES; i++)
        set_contents(fds[i], next_part(&rest));

    weft_cpu_stats stats;
    weft__read_cpu_limits_under(ROOT, CPUS, &stats);
    assert(stats.allowed_procs >= 1 && stats.allowed_procs <= CPUS);
    assert(stats.quota ? stats.quota > 0 && stats.period > 0 && stats.quota_file[0] : stats.allowed_procs == CPUS);
    return 0;
}
