#include "job/hosts.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UNUSED = 4096 };

struct host_table {
    weft_mutex lock;
    void *by_name;
    TAILQ_HEAD(, host) unused; /* the oldest first */
    size_t unused_count;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const host *)left)->name, ((const host *)right)->name);
}

static void free_host(void *arg)
{
    host *old = arg;
    route_clear(&old->route);
    result_clear(&old->health.last_words);
    for (size_t i = 0; i < COUNT_OF(old->origins); i++) {
        robots_free(old->origins[i].rules);
        result_clear(&old->origins[i].failure);
    }
    free(old->name);
    free(old);
}

host_table *host_table_new(void)
{
    host_table *table = allocate(sizeof *table);
    TAILQ_INIT(&table->unused);
    return table;
}

void host_table_free(host_table *table)
{
    tdestroy(table->by_name, free_host);
    free(table);
}

host *host_acquire(host_table *table, const char *name)
{
    weft_mutex_lock(&table->lock);
    host **entry = tfind(&(host){.name = (char *)name}, &table->by_name, compare_names);
    host *found = entry ? *entry : allocate(sizeof *found);
    if (!entry) {
        found->name = copy_of(name);
        allocated(tsearch(found, &table->by_name, compare_names));
    } else if (found->users == 0) {
        TAILQ_REMOVE(&table->unused, found, unused);
        table->unused_count--;
    }
    found->users++;
    weft_mutex_unlock(&table->lock);
    return found;
}

host *host_retain(host_table *table, host *known)
{
    weft_mutex_lock(&table->lock);
    known->users++;
    weft_mutex_unlock(&table->lock);
    return known;
}

void host_release(host_table *table, host *used)
{
    weft_mutex_lock(&table->lock);
    if (--used->users == 0) {
        TAILQ_INSERT_TAIL(&table->unused, used, unused);
        table->unused_count++;
    }
    if (table->unused_count > MAX_UNUSED) {
        host *oldest = TAILQ_FIRST(&table->unused);
        TAILQ_REMOVE(&table->unused, oldest, unused);
        table->unused_count--;
        tdelete(oldest, &table->by_name, compare_names);
        free_host(oldest);
    }
    weft_mutex_unlock(&table->lock);
}

void host_note_pause(host *resting, weft_duration pause)
{
    weft_time now = weft_now();
    weft_time end = pause < WEFT_FOREVER - now ? now + pause : WEFT_FOREVER;
    for (weft_time known = 0; known < end && !atomic_compare_exchange_weak(&resting->paused_until, &known, end);)
        continue;
}
