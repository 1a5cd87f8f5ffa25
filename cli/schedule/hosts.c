#include "schedule/state.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNUSED = 4096 }; /* hosts that are remembered while unused; bounds the memory for a list of many hosts */

#define PAUSE_PRECISION (5 * WEFT_MS)           /* a pause that grows by less is not worth a write to the store */
#define MAX_GAP (WEFT_SECOND * 3600 * 24 * 365) /* keeps a huge Crawl-delay from overflowing a time */

host *host_acquire(scheduler *self, const char *name)
{
    uint64_t hash = hash_text((uintptr_t)self, name); /* seeded, so that no list collides in every run */
    table_link *entry = table_find(&self->by_name, hash);
    while (entry && strcmp(((host *)entry->item)->name, name) != 0)
        entry = table_find_next(entry);
    host *found = entry ? entry->item : allocate(sizeof *found);
    if (!entry) {
        found->name = copy_of(name);
        STAILQ_INIT(&found->parked);
        STAILQ_INIT(&found->window.postponed);
        STAILQ_INIT(&found->window.suspended);
        denials_init(&found->window.denials);
        table_add(&self->by_name, &found->by_name, found, hash);
    } else if (found->references == 0) {
        TAILQ_REMOVE(&self->unused, found, link);
        self->unused_count--;
    }
    if (found->references++ == 0)
        TAILQ_INSERT_TAIL(&self->used, found, link);
    return found;
}

host *host_retain(host *host)
{
    host->references++;
    return host;
}

static double crawl_delay_of(const host *host)
{
    return host->origins[0].delay > host->origins[1].delay ? host->origins[0].delay : host->origins[1].delay;
}

static void forget_oldest(scheduler *self)
{
    host *old = TAILQ_FIRST(&self->unused);
    TAILQ_REMOVE(&self->unused, old, link);
    self->unused_count--;
    table_remove(&self->by_name, &old->by_name);
    if (crawl_delay_of(old) > 0) {
        weft_queue_pause_key(self->queue, old->name, (weft_duration)(crawl_delay_of(old) * WEFT_SECOND));
        weft_queue_set_key_rate(self->queue, old->name, 0);
    }
    if (old->policy_limit)
        weft_queue_set_key_concurrency(self->queue, old->name, 0);
    for (size_t i = 0; i < COUNT_OF(old->origins); i++)
        robots_forget(self, &old->origins[i]);
    result_clear(&old->failure);
    free(old->why_set_aside);
    free(old->probe_url);
    free(old->addresses);
    free(old->name);
    free(old);
}

/* No attempt is left that could share the host, so its lock is not needed. */
void host_release(scheduler *self, host *host)
{
    if (--host->references)
        return;
    host_note_to_store(self, host, false);
    policy_idle(&host->history);
    if (host->has_route) {
        weft_queue_set_key_group(self->queue, host->name, NULL);
        host->has_route = false;
    }
    TAILQ_REMOVE(&self->used, host, link);
    TAILQ_INSERT_TAIL(&self->unused, host, link);
    if (++self->unused_count > MAX_UNUSED)
        forget_oldest(self);
}

void hosts_free(scheduler *self)
{
    while (self->unused_count)
        forget_oldest(self);
    table_free(&self->by_name);
    table_free(&self->by_id);
}

host_history host_get_history(host *host)
{
    weft_mutex_lock(&host->lock);
    if (host->history.state == HOST_DEAD) /* no other state ends by itself, and reading the clock is not free */
        policy_state(&host->history, weft_now());
    host_history history = host->history;
    weft_mutex_unlock(&host->lock);
    return history;
}

void host_keep_reason(host *host, char *why)
{
    if (host->why_set_aside)
        free(why);
    else
        host->why_set_aside = why;
}

static void set_concurrency(scheduler *self, const host *host)
{
    bool is_narrower = host->cpu_limit && (!host->policy_limit || host->cpu_limit < host->policy_limit);
    weft_queue_set_key_concurrency(self->queue, host->name, is_narrower ? host->cpu_limit : host->policy_limit);
}

void host_set_policy_limit(scheduler *self, host *host, size_t concurrency)
{
    if (!concurrency)
        return;
    host->policy_limit = concurrency == SIZE_MAX ? 0 : concurrency;
    set_concurrency(self, host);
}

/* Only the scheduler changes `cpu_limit`, so it reads that without the lock. */
void host_set_cpu_limit(scheduler *self, host *host, size_t concurrency)
{
    if (host->cpu_limit == concurrency)
        return;
    weft_mutex_lock(&host->lock);
    host->cpu_limit = concurrency;
    set_concurrency(self, host);
    weft_mutex_unlock(&host->lock);
}

bool host_restore_pause(scheduler *self, host *host, weft_duration pause)
{
    weft_mutex_lock(&host->lock);
    /* A pause may also be the gap that our own rate asks for. */
    double rate = self->settings->rate_per_host;
    bool is_gap = rate > 0 && (double)pause * rate <= WEFT_SECOND;
    decision decision = policy_resume(&self->rules, &host->history, pause, is_gap, weft_now());
    host->noted_pause = host->history.paused_until;
    host_set_policy_limit(self, host, decision.concurrency);
    weft_mutex_unlock(&host->lock);
    if (decision.pause)
        weft_queue_pause_key(self->queue, host->name, decision.pause);
    return decision.pause > 0;
}

/* The time to leave between two requests. The next worker to lease the host must not start sooner than this one would
 * have. */
static weft_duration gap_of(scheduler *self, const host *host)
{
    weft_key_state state;
    weft_queue_get_key(self->queue, host->name, &state);
    double paced = state.rate > 0 ? 1 / state.rate : 0;
    double gap = WEFT_SECOND * (paced > crawl_delay_of(host) ? paced : crawl_delay_of(host));
    weft_duration now_owed = gap < MAX_GAP ? (weft_duration)gap : MAX_GAP;
    /* A queue that was cancelled has forgotten what it learnt. */
    return self->is_stopping && host->noted_gap > now_owed ? host->noted_gap : now_owed;
}

/* A worker that is killed releases nothing, so all this is noted while the host is still leased. */
void host_note_to_store(scheduler *self, host *host, bool releases)
{
    const window *window = &host->window;
    if (self->is_shared && !window->id)
        return;
    host_history history = host_get_history(host);
    weft_duration pause = history.paused_until - weft_now();
    weft_duration gap = self->is_shared ? gap_of(self, host) : 0;
    bool has_changed = (pause > 0 && history.paused_until > host->noted_pause + PAUSE_PRECISION) ||
                       gap > host->noted_gap || gap < host->noted_gap / 2 || host->answered != host->noted_answered;
    int64_t refusals = atomic_exchange(&host->refusals, 0);
    if (!has_changed && !refusals && !releases)
        return;
    bool others_may_go_on = self->is_stopping || (self->is_shared && history.state != HOST_SET_ASIDE);
    batch_note_host(self->changes, &(host_note){.name = host->name,
                                                .host = window->id,
                                                .pause = pause > 0 ? pause : 0,
                                                .gap = gap,
                                                .refusals = refusals,
                                                .answered = host->answered,
                                                .released = releases,
                                                .set_aside = releases && window->has_unfinished && !others_may_go_on});
    host->noted_pause = history.paused_until;
    host->noted_gap = releases ? 0 : gap;
    host->noted_answered = host->answered;
}
