/* The children's process groups.
 *
 * A terminal sends Ctrl-C to one group only, so a child with its own would outlive the program. While there are such
 * children, a handler stands in for the default action of the signals that end a program, and passes them on first.
 * A program that handles one itself cancels its contexts instead. */
#include "io/process_group.h"
#include "os/futex.h"
#include <dirent.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/error.h>
#include <weft/lock.h>

enum { MAX_TRIES = 1000 }; /* the handler waits about a second for a child that is starting */

/* Records are reused and never freed, since the handler reads them without a lock. */
struct weft__forwarding {
    _Atomic pid_t group, parent;
    weft__forwarding *older, *next_unused;
};

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static _Atomic(weft__forwarding *) newest;
static weft_mutex mutex; /* for the rest */
static weft__forwarding *unused;
static size_t used;

/* Safe in a handler. Returns false, and changes nothing, unless the signal's handler was `from`. */
static bool replace_handler(int number, void (*from)(int), void (*to)(int))
{
    struct sigaction found, wanted = {.sa_handler = to, .sa_flags = SA_ONSTACK | SA_RESTART};
    if (sigaction(number, NULL, &found) != 0 || found.sa_handler != from)
        return false;
    sigaction(number, &wanted, &found);
    /* Another thread has installed its own in between. */
    if (found.sa_handler != from)
        sigaction(number, &found, NULL);
    return found.sa_handler == from;
}

static void forward(int number)
{
    /* A later handler may call this as the one that it replaced. The program then goes on, and so do its children. */
    if (!replace_handler(number, forward, SIG_DFL))
        return;
    /* After a fork, the records are those of another process. */
    for (weft__forwarding *each = newest; each; each = each->older) {
        if (each->parent != getpid())
            continue;
        for (int tries = 0; each->group == WEFT__STARTING && tries < MAX_TRIES; tries++)
            weft__thread_sleep(WEFT_MS);
        pid_t group = each->group;
        if (group > 0)
            kill(-group, number);
    }
    (void)raise(number);
}

static void replace_handlers(void (*from)(int), void (*to)(int))
{
    /* For the first process of a container, the default is to ignore them. */
    if (getpid() == 1)
        return;
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        replace_handler(fatal_signals[i], from, to);
}

weft__forwarding *weft__forwarding_begin(void)
{
    weft_mutex_lock(&mutex);
    weft__forwarding *forwarding = unused;
    if (forwarding) {
        unused = forwarding->next_unused;
    } else if ((forwarding = calloc(1, sizeof *forwarding))) {
        forwarding->older = newest;
        newest = forwarding;
    }
    if (forwarding) {
        used++;
        forwarding->parent = getpid();
        replace_handlers(SIG_DFL, forward);
    }
    weft_mutex_unlock(&mutex);
    return forwarding;
}

void weft__forwarding_set_group(weft__forwarding *forwarding, pid_t group)
{
    if (forwarding)
        forwarding->group = group;
}

void weft__forwarding_end(weft__forwarding *forwarding)
{
    if (!forwarding)
        return;
    forwarding->group = 0;
    weft_mutex_lock(&mutex);
    forwarding->next_unused = unused;
    unused = forwarding;
    if (--used == 0)
        replace_handlers(forward, SIG_DFL);
    weft_mutex_unlock(&mutex);
}

static bool is_running(pid_t id)
{
    char path[32], text[128];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", id);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno != ENOENT && errno != ESRCH;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    /* It starts as in "12 (name) Z", and the name may have brackets too. */
    const char *name_end = strrchr(text, ')');
    return name_end && strncmp(name_end, ") Z", 3) != 0;
}

bool weft__group_is_alive(pid_t group)
{
    if (kill(-group, 0) != 0)
        return false;
    /* That counts zombies, and in many a container nobody reaps orphans. */
    DIR *processes = opendir("/proc");
    if (!processes)
        return true;
    bool alive = false;
    for (struct dirent *entry; !alive && (entry = readdir(processes));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        alive = id > 0 && getpgid(id) == group && is_running(id);
    }
    closedir(processes);
    return alive;
}
