/* The processor count for trees of /proc and /sys files, as different systems have them. */
#include "os/cgroup.h"
#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MEMBERSHIP "/proc/self/cgroup"
#define MOUNTS "/proc/self/mountinfo"
#define OTHER_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define V2_MOUNT(top, at) "30 22 0:26 " top " " at " rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT(top, at, controllers) "31 22 0:27 " top " " at " rw - cgroup cgroup rw," controllers "\n"

enum { CPUS = 16 };

/* Paths and their contents, in turn. */
#define LIMITS(...) limits_of((const char *[]){__VA_ARGS__, NULL})

static void write_file(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    return remove(path);
}

static weft_cpu_stats limits_of(const char **files)
{
    char root[] = "cgroup-fixture-XXXXXX";
    EXPECT(mkdtemp(root));
    for (; *files; files += 2)
        write_file(root, files[0], files[1]);
    weft_cpu_stats stats;
    weft__read_cpu_limits_under(root, CPUS, &stats);
    EXPECT_OK(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
    EXPECT_EQ(stats.cpus, CPUS);
    return stats;
}

static int procs_for_v2(const char *max)
{
    return LIMITS(MEMBERSHIP, "0::/job\n", MOUNTS, OTHER_MOUNT V2_MOUNT("/", "/cg"), "/cg/job/cpu.max", max)
        .allowed_procs;
}

static int procs_for_v1(const char *quota, const char *period)
{
    return LIMITS(MEMBERSHIP, "4:cpu,cpuacct:/job\n", MOUNTS, V1_MOUNT("/", "/cg", "cpu,cpuacct"),
                  "/cg/job/cpu.cfs_quota_us", quota, "/cg/job/cpu.cfs_period_us", period)
        .allowed_procs;
}

SINGLE_TEST(quota_is_rounded_up_and_capped_by_the_cpus)
{
    EXPECT_EQ(procs_for_v2("200000 100000\n"), 2);
    EXPECT_EQ(procs_for_v2("150000 100000\n"), 2);
    EXPECT_EQ(procs_for_v2("200001 100000\n"), 3);
    EXPECT_EQ(procs_for_v2("50000 100000\n"), 1);
    EXPECT_EQ(procs_for_v2("1000 1000000"), 1);
    EXPECT_EQ(procs_for_v2("6400000 100000\n"), CPUS);
    EXPECT_EQ(procs_for_v2("max 100000\n"), CPUS);
    EXPECT_EQ(procs_for_v1("250000\n", "100000\n"), 3);
    EXPECT_EQ(procs_for_v1("50000\n", "25000\n"), 2);
    EXPECT_EQ(procs_for_v1("-1\n", "100000\n"), CPUS);
}

SINGLE_TEST(malformed_files_set_no_limit)
{
    const char *texts[] = {"",         "\n",           "100000\n",     "100000 0\n", "0 100000\n",
                           "-5 100\n", "1e5 100000\n", "100000 max\n", "two cpus\n", "99999999999999999999 1\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        EXPECT_EQ(procs_for_v2(texts[i]), CPUS);
    EXPECT_EQ(procs_for_v1("100000\n", ""), CPUS);
    EXPECT_EQ(procs_for_v1("100000\n", "0\n"), CPUS);

    const char *memberships[] = {"", "0\n", "0:\n", "0::\n", "0::job\n", "::::\n", "0::/../job\n"};
    for (size_t i = 0; i < COUNT_OF(memberships); i++)
        EXPECT_EQ(LIMITS(MEMBERSHIP, memberships[i], MOUNTS, V2_MOUNT("/", "/cg"), "/cg/cpu.max", "1000 1000\n",
                         "/job/cpu.max", "1000 1000\n")
                      .allowed_procs,
                  CPUS);
    const char *mounts[] = {"", " - \n", "30 22 - cgroup2 cgroup2 rw\n", "30 22 0:26 / /cg rw - cgroup2\n",
                            OTHER_MOUNT};
    for (size_t i = 0; i < COUNT_OF(mounts); i++)
        EXPECT_EQ(LIMITS(MEMBERSHIP, "0::/\n", MOUNTS, mounts[i], "/cg/cpu.max", "1000 1000\n").allowed_procs, CPUS);
    EXPECT_EQ(LIMITS("/unrelated", "").allowed_procs, CPUS);
}

SINGLE_TEST(tightest_ancestor_counts_and_gives_the_throttling)
{
    weft_cpu_stats stats =
        LIMITS(MEMBERSHIP, "0::/pod/box/job\n", MOUNTS, V2_MOUNT("/", "/cg"), "/cg/pod/cpu.max", "400000 100000\n",
               "/cg/pod/box/cpu.max", "900000 300000\n", "/cg/pod/box/job/cpu.max", "50000 10000\n",
               "/cg/pod/box/cpu.stat", "usage_usec 5\nnr_periods 70\nnr_throttled 12\nthrottled_usec 3400\n",
               "/cg/pod/box/job/cpu.stat", "nr_periods 1\nnr_throttled 1\nthrottled_usec 1\n");
    EXPECT_EQ(stats.allowed_procs, 3);
    EXPECT_EQ(stats.quota, 900 * WEFT_MS);
    EXPECT_EQ(stats.period, 300 * WEFT_MS);
    EXPECT_CONTAINS(stats.quota_file, "/cg/pod/box/cpu.max");
    EXPECT_EQ(stats.periods, 70);
    EXPECT_EQ(stats.throttled_periods, 12);
    EXPECT_EQ(stats.throttled_time, 3400 * WEFT_US);
}

SINGLE_TEST(hybrid_system_uses_the_hierarchy_with_the_controller)
{
    const char *mounts = V2_MOUNT("/", "/cg/unified") V1_MOUNT("/", "/cg/cpuset", "cpuset")
        V1_MOUNT("/", "/cg/cpuacct", "cpuacct") V1_MOUNT("/", "/cg/cpu", "cpu");
    weft_cpu_stats stats = LIMITS(MEMBERSHIP, "5:cpuset:/other\n4:cpu:/job\n3:cpuacct:/other\n0::/job\n", MOUNTS,
                                  mounts, "/cg/unified/job/cpu.max", "100000 100000\n", "/cg/cpu/job/cpu.cfs_quota_us",
                                  "400000\n", "/cg/cpu/job/cpu.cfs_period_us", "100000\n", "/cg/cpu/job/cpu.stat",
                                  "nr_periods 9\nnr_throttled 2\nthrottled_time 777\n");
    EXPECT_EQ(stats.allowed_procs, 4);
    EXPECT_EQ(stats.throttled_time, 777);
    stats =
        LIMITS(MEMBERSHIP, "5:cpuset:/other\n0::/job\n", MOUNTS, mounts, "/cg/unified/job/cpu.max", "100000 100000");
    EXPECT_EQ(stats.allowed_procs, 1);
}

SINGLE_TEST(container_sees_its_own_group_at_the_mount_point)
{
    /* With a cgroup namespace; and without one, where the path is the host's and the mount shows only its end. */
    EXPECT_EQ(
        LIMITS(MEMBERSHIP, "0::/\n", MOUNTS, V2_MOUNT("/", "/cg"), "/cg/cpu.max", "200000 100000\n").allowed_procs, 2);
    EXPECT_EQ(LIMITS(MEMBERSHIP, "2:cpuacct,cpu:/docker/ab:c/inner\n", MOUNTS,
                     V1_MOUNT("/docker/ab:c", "/my\\040cg", "cpuacct,cpu") V1_MOUNT("/docker/ab", "/wrong", "cpu"),
                     "/my cg/cpu.cfs_quota_us", "300000\n", "/my cg/cpu.cfs_period_us", "100000\n",
                     "/wrong/cpu.cfs_quota_us", "100000\n", "/wrong/cpu.cfs_period_us", "100000\n")
                  .allowed_procs,
              3);
    /* Nothing above the mount point is a group. */
    EXPECT_EQ(
        LIMITS(MEMBERSHIP, "0::/a\n", MOUNTS, V2_MOUNT("/", "/fs/cg"), "/fs/cpu.max", "1000 1000\n").allowed_procs,
        CPUS);
}
