#include "inspect/wording.h"
#include "simnet/simnet.h"
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *purpose, *noun, *nouns, *complaint;
} words[WEFT__REASONS] = {
    [WEFT__TO_SEND] = {"to send on", "channel", "channels", ", and none receives"},
    [WEFT__TO_RECEIVE] = {"to receive from", "channel", "channels", ", and none sends or closes"},
    [WEFT__TO_SELECT] = {"in a select", NULL, NULL, ", and no case is ready"},
    [WEFT__TO_LOCK] = {"to lock", "mutex", "mutexes", ", and none unlocks"},
    [WEFT__TO_READ_LOCK] = {"to read-lock", "read-write lock", "read-write locks", ", and none unlocks"},
    [WEFT__TO_WRITE_LOCK] = {"to write-lock", "read-write lock", "read-write locks", ", and none unlocks"},
    [WEFT__TO_ACQUIRE] = {"to acquire", "semaphore", "semaphores", ", and none releases"},
    [WEFT__TO_SUBMIT] = {"for room in", "pool or group", "pools or groups", ", and no task there ends"},
    [WEFT__FOR_SIGNAL] = {"on", "condition variable", "condition variables", ", and none signals"},
    [WEFT__FOR_ZERO] = {"on", "wait group", "wait groups", ", and none is done"},
    [WEFT__FOR_TOKENS] = {"in line at", "rate limiter", "rate limiters", ""},
    [WEFT__FOR_RESULT] = {"on", "future", "futures", ""},
    [WEFT__FOR_FLIGHT] = {"for a call of", "single flight", "single flights", ""},
    [WEFT__FOR_RESOURCE] = {"in line at", "resource pool", "resource pools", ", and none releases"},
    [WEFT__FOR_LOANS] = {"to free", "resource pool", "resource pools", ", and none releases"},
    [WEFT__FOR_TASKS] = {"for the tasks of", "pool or group", "pools or groups", ""},
    [WEFT__FOR_CANCELLATION] = {"for a cancellation", NULL, NULL, ", and none cancels"},
    [WEFT__IN_SYSTEM_CALL] = {"in a system call", NULL, NULL, ""},
    [WEFT__IN_SYSTEM_SLEEP] = {"in a sleep", NULL, NULL, ""},
    [WEFT__FOR_READABLE] = {"to read from", "descriptor", "descriptors", ""},
    [WEFT__FOR_WRITABLE] = {"to write to", "descriptor", "descriptors", ""},
    [WEFT__FOR_EITHER] = {"to read from or write to", "descriptor", "descriptors", ""},
    [WEFT__TO_POLL] = {"in weft_poll()", NULL, NULL, ""},
    [WEFT__TO_DIAL] = {"for a dialled peer to answer", NULL, NULL, ""},
    [WEFT__FOR_PROCESS] = {"for", "process", "processes", ""},
    [WEFT__FOR_TASK] = {"for a task in weft_run()", NULL, NULL, ""},
    [WEFT__FOR_TIME] = {"in weft_sleep()", NULL, NULL, ""},
    [WEFT__FOR_JOB] = {"for a task from", "pool", "pools", ""},
};

static const char *const activities[] = {
    [WEFT__BLOCKED] = "blocked in a system call",
    [WEFT__IN_PTHREAD_LOCK] = "blocked in a pthread lock",
    [WEFT__RUNNING] = "running",
    [WEFT__PREEMPTED] = "preempted",
    [WEFT__RUNNABLE] = "ready to run",
    [WEFT__UNSTARTED] = "yet to start",
    [WEFT__WAITING] = "waiting",
};

const char *weft__noun(weft__reason reason)
{
    return words[reason].noun;
}

void weft__print_reason(weft__text *text, weft__reason reason)
{
    weft__print(text, "%s", words[reason].purpose);
    if (words[reason].noun)
        weft__print(text, " a %s", words[reason].noun);
}

const char *weft__complaint(weft__reason reason)
{
    return words[reason].complaint;
}

const char *weft__activity_name(const weft__snapshot_entry *entry)
{
    return activities[entry->activity];
}

void weft__print_symbol(weft__text *text, const char *name)
{
    char *demangled = weft__demangle_here(name);
    /* Compilers name their copies of a function as in "crawl.constprop.0". */
    const char *plain = demangled ? demangled : name;
    weft__print(text, "%.*s", (int)(demangled ? strlen(plain) : strcspn(plain, ".")), plain);
    free(demangled);
}

void weft__print_function(weft__text *text, weft__code_map *map, uintptr_t address)
{
    weft__symbol symbol = weft__symbol_at(map, address);
    if (!symbol.name) {
        weft__print(text, "%s+%#zx", symbol.file ? basename(symbol.file) : "?", symbol.file_address);
        return;
    }
    weft__print_symbol(text, symbol.name);
    if (text->size && !strchr(")}", text->data[text->size - 1]))
        weft__print(text, "()");
}

void weft__print_who(weft__text *text, const weft__snapshot_entry *entry)
{
    weft__print(text, "%s %llu%s", entry->is_thread ? "thread" : "fiber", (unsigned long long)entry->id,
                entry->name ? " " : "");
    if (entry->name)
        weft__print_quoted(text, entry->name);
}

void weft__print_duration(weft__text *text, weft_duration duration)
{
    if (duration < WEFT_SECOND)
        weft__print(text, "%lld ms", duration > 0 ? (long long)(duration / WEFT_MS) : 0);
    else
        weft__print(text, "%.1f s", (double)duration / WEFT_SECOND);
}

void weft__print_variable(weft__text *text, weft__code_map *map, const void *address)
{
    weft__symbol variable = weft__symbol_at(map, (uintptr_t)address);
    if (!variable.name) {
        weft__print(text, " at %p", address);
        return;
    }
    weft__print(text, " ");
    weft__print_symbol(text, variable.name);
    if (variable.offset)
        weft__print(text, "+%zu", variable.offset);
}

static bool is_for_descriptor(const weft__snapshot_entry *waiting)
{
    return waiting->reason >= WEFT__FOR_READABLE && waiting->reason <= WEFT__FOR_EITHER;
}

/* A simulation sees only itself, and has sockets in place of descriptors. */
static const char *descriptors(void)
{
    return weft__simulated() ? "sockets" : "descriptors";
}

static void print_object(weft__text *text, weft__code_map *map, const weft__snapshot_entry *waiting)
{
    if (is_for_descriptor(waiting) && weft__simulated()) {
        char socket[WEFT__DESCRIPTION_SIZE];
        weft__simnet_describe((int)(intptr_t)waiting->object, socket);
        weft__print(text, "%s", socket);
        return;
    }
    if (is_for_descriptor(waiting) || waiting->reason == WEFT__FOR_PROCESS) {
        weft__print(text, "%s %d", words[waiting->reason].noun, (int)(intptr_t)waiting->object);
        return;
    }
    weft__print(text, "the %s", words[waiting->reason].noun);
    if (!waiting->origins->count)
        weft__print_variable(text, map, waiting->object);
}

static void print_purpose(weft__text *text, weft__code_map *map, const weft__entry_group *group)
{
    const weft__snapshot_entry *first = group->first;
    size_t objects = 1;
    for (size_t i = 1; i < group->entries; i++)
        objects += first[i].object != first[i - 1].object;
    weft__print(text, "%s%s", words[first->reason].purpose, words[first->reason].noun ? " " : "");
    if (words[first->reason].noun && objects > 1)
        weft__print(text, "%zu %s", objects, is_for_descriptor(first) ? descriptors() : words[first->reason].nouns);
    else if (words[first->reason].noun)
        print_object(text, map, first);
    if (first->reason == WEFT__TO_SELECT && first->object)
        weft__print(text, " on %s%s", descriptors(), first->origins->count ? " and channels" : "");
    else if (first->reason == WEFT__TO_SELECT)
        weft__print(text, first->origins->count ? " on channels" : " with no channel");
    for (size_t i = 0; i < first->origins->count; i++) {
        weft__print(text, i ? ", " : " made in ");
        weft__print_function(text, map, first->origins->at[i]);
    }
}

void weft__print_activity(weft__text *text, weft__code_map *map, const weft__entry_group *group)
{
    const weft__snapshot_entry *first = group->first;
    bool one = group->total == 1;
    const char *noun = first->is_thread ? "thread" : first->activity == WEFT__UNSTARTED ? "task" : "fiber";
    weft__print(text, "%zu %s%s ", group->total, noun, one ? "" : "s");
    if (first->activity != WEFT__WAITING) {
        weft__print(text, "%s %s", one ? "is" : "are", weft__activity_name(first));
        return;
    }
    weft__print(text, one ? "waits " : "wait ");
    print_purpose(text, map, group);
}
