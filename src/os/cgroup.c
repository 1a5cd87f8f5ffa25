#include "os/cgroup.h"
#include "os/file.h"
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/error.h>

/* The process's place in the hierarchy that has the cpu controller. */
typedef struct place {
    bool v1;
    char path[PATH_MAX];      /* within the hierarchy */
    char directory[PATH_MAX]; /* where that is mounted */
    size_t mount_length;      /* the part of `directory` that is the mount point; 0 if there is none */
    size_t hidden_length;     /* the part of `path` that lies above the mount */
} place;

static bool lists(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0'))
            return true;
    return false;
}

static bool join(char path[PATH_MAX], const char *a, const char *b, const char *c)
{
    return snprintf(path, PATH_MAX, "%s%s%s", a, b, c) < PATH_MAX;
}

static void for_each_line(const char *root, const char *name, place *found,
                          void (*visit)(char *line, const char *root, place *found))
{
    char path[PATH_MAX];
    FILE *file = join(path, root, name, "") ? fopen(path, "re") : NULL;
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        visit(line, root, found);
    }
    free(line);
    (void)fclose(file);
}

/* "id:controllers:path". On a hybrid system the v1 hierarchy with the controller is the one that counts. */
static void visit_membership(char *line, const char *root, place *found)
{
    (void)root;
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || line[0] != '/' || found->v1 || strlen(line) >= sizeof found->path)
        return;
    found->v1 = lists(controllers, "cpu");
    if (found->v1 || !controllers[0])
        join(found->path, line, "", "");
}

/* mountinfo writes a space as \040. */
static char *unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '\\' && strspn(in + 1, "01234567") >= 3) {
            *out++ = (char)((in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0'));
            in += 3;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return text;
}

/* "id parent device top mount-point options... - type source options", where `top` is the group that is mounted. */
static void visit_mount(char *line, const char *root, place *found)
{
    char *tail = strstr(line, " - ");
    if (!tail)
        return;
    *tail = '\0';
    tail += 3;
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    if (!tail || strcmp(type, found->v1 ? "cgroup" : "cgroup2") != 0 || (found->v1 && !lists(tail, "cpu")))
        return;
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    char *top = strsep(&line, " ");
    char *mount_point = strsep(&line, " ");
    if (!mount_point)
        return;

    size_t hidden = strcmp(unescape(top), "/") == 0 ? 0 : strlen(top);
    if (strncmp(found->path, top, hidden) != 0)
        return;
    const char *below = found->path + hidden;
    bool climbs_out = strncmp(below, "/..", 3) == 0 && (below[3] == '/' || !below[3]);
    /* Of several mounts that show the group, the one that hides the fewest ancestors is best. */
    if ((below[0] && below[0] != '/') || climbs_out || (found->mount_length && hidden > found->hidden_length))
        return;
    bool fits = join(found->directory, root, unescape(mount_point), strcmp(below, "/") == 0 ? "" : below);
    found->mount_length = fits ? strlen(root) + strlen(mount_point) : 0;
    found->hidden_length = hidden;
}

static bool read_in(const char *directory, const char *name, char *text, size_t size)
{
    char path[PATH_MAX];
    return join(path, directory, "/", name) && weft__read_file(path, text, size);
}

/* Parses a number of microseconds and moves past it. Anything else, such as "max" or "-1", gives 0. */
static weft_duration take_microseconds(char **text)
{
    long long value = strtoll(*text, text, 10);
    return value > 0 && value < WEFT_FOREVER / WEFT_US && strchr(" \n", **text) ? value * WEFT_US : 0;
}

static uint64_t counter(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at += length)
        if ((at == text || at[-1] == '\n') && at[length] == ' ')
            return strtoull(at + length, NULL, 10);
    return 0;
}

static void read_throttling(const place *group, weft_cpu_stats *stats)
{
    char text[1024] = "";
    read_in(group->directory, "cpu.stat", text, sizeof text);
    stats->periods = counter(text, "nr_periods");
    stats->throttled_periods = counter(text, "nr_throttled");
    stats->throttled_time =
        (weft_duration)(group->v1 ? counter(text, "throttled_time") : counter(text, "throttled_usec") * WEFT_US);
}

static void apply_quota_if_tighter(const place *group, weft_cpu_stats *stats)
{
    const char *name = group->v1 ? "cpu.cfs_quota_us" : "cpu.max";
    char text[64];
    char *at = text;
    weft_duration quota = read_in(group->directory, name, text, sizeof text) ? take_microseconds(&at) : 0;
    if (!quota)
        return;
    if (group->v1) {
        at = text;
        if (!read_in(group->directory, "cpu.cfs_period_us", text, sizeof text))
            return;
    }
    weft_duration period = take_microseconds(&at);
    if (!period || (stats->quota && (double)quota / (double)period >= (double)stats->quota / (double)stats->period))
        return;
    stats->quota = quota;
    stats->period = period;
    (void)snprintf(stats->quota_file, sizeof stats->quota_file, "%.490s/%s", group->directory, name);
    read_throttling(group, stats);
}

void weft__read_cpu_limits_under(const char *root, int cpus, weft_cpu_stats *stats)
{
    *stats = (weft_cpu_stats){.cpus = cpus, .allowed_procs = cpus};
    place *group = calloc(1, sizeof *group);
    if (!group)
        return;
    for_each_line(root, "/proc/self/cgroup", group, visit_membership);
    if (group->path[0])
        for_each_line(root, "/proc/self/mountinfo", group, visit_mount);
    while (group->mount_length) {
        apply_quota_if_tighter(group, stats);
        char *last = strrchr(group->directory + group->mount_length, '/');
        if (!last)
            break;
        *last = '\0';
    }
    free(group);

    weft_duration whole_cpus = stats->quota ? (stats->quota - 1) / stats->period + 1 : cpus;
    if (whole_cpus < cpus)
        stats->allowed_procs = (int)whole_cpus;
}

void weft__read_cpu_limits(weft_cpu_stats *stats)
{
    int saved = errno;
    cpu_set_t mask[8]; /* the most CPUs that Linux can be built for */
    long cpus = sched_getaffinity(getpid(), sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask)
                                                                    : sysconf(_SC_NPROCESSORS_ONLN);
    weft__read_cpu_limits_under("", cpus > 0 ? (int)cpus : 1, stats);
    errno = saved;
}
