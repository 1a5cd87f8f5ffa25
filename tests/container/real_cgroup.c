/* A real cpu group, made below the test's own and removed again. */
#include "support/actor.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char group[PATH_MAX];
static bool is_v1;

static bool write_setting(const char *name, long value)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", group, name);
    int fd = open(path, O_WRONLY);
    bool written = fd >= 0 && dprintf(fd, "%ld\n", value) > 0;
    if (fd >= 0)
        close(fd);
    return written;
}

/* Of the default period, which is 100 ms. */
static bool set_quota(long microseconds)
{
    return write_setting(is_v1 ? "cpu.cfs_quota_us" : "cpu.max", microseconds);
}

static bool make_group(void)
{
    FILE *memberships = fopen("/proc/self/cgroup", "r");
    if (!memberships)
        return false;
    for (char line[1024], controllers[64], path[1024]; !is_v1 && fgets(line, sizeof line, memberships);) {
        is_v1 = sscanf(line, "%*[0-9]:%63[^:]:%1023s", controllers, path) == 2 &&
                (strcmp(controllers, "cpu") == 0 || strcmp(controllers, "cpu,cpuacct") == 0);
        if (is_v1 || sscanf(line, "0::%1023s", path) == 1)
            snprintf(group, sizeof group, "/sys/fs/cgroup%s%s/weft-test-%d", is_v1 ? "/cpu" : "", path, getpid());
    }
    fclose(memberships);
    if (mkdir(group, 0755) != 0)
        return false;
    if (set_quota(20000))
        return true;
    rmdir(group);
    return false;
}

TASK(spin_until_cancelled)
{
    while (!weft_ctx_err(ctx))
        continue;
    return 0;
}

static void live_in_the_group(void)
{
    unsetenv("WEFT_PROCS");
    EXPECT(write_setting("cgroup.procs", getpid()));
    EXPECT_EQ(weft_procs(), 1);

    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *spinner = on_fiber(ctx, spin_until_cancelled, NULL);
    EVENTUALLY(stats_now().cpu.throttled_periods > 0);
    weft_stats stats = stats_now();
    EXPECT_EQ(stats.cpu.quota, 20 * WEFT_MS);
    EXPECT_EQ(stats.cpu.period, 100 * WEFT_MS);
    EXPECT_CONTAINS(stats.cpu.quota_file, "weft-test-");
    EXPECT_EQ(stats.handoffs, 0); /* a throttled thread is not a blocked one */

    EXPECT(set_quota(150000));
    EVENTUALLY(weft_procs() == 2);
    weft_ctx_cancel(ctx, 0);
    EXPECT_OK(join(spinner));
    weft_ctx_free(ctx);

    EXPECT(set_quota(100000));
    EVENTUALLY(weft_procs() == 1);
    EXPECT_OK(weft_shutdown(NULL));
}

static void allows_two_cpus(void)
{
    _exit(stats_now().cpu.allowed_procs < 2);
}

SINGLE_TEST(count_follows_a_changing_quota)
{
    if (run_in_child(allows_two_cpus).status != 0 || !make_group())
        skip_test("this needs two CPUs, and the right to make a cpu group");
    struct ending ending = run_in_child(live_in_the_group);
    EVENTUALLY(rmdir(group) == 0);
    if (ending.signal || ending.status)
        FAIL("signal %d, status %d: %s", ending.signal, ending.status, ending.errors);
}
