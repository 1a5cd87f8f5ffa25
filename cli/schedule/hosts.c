#include "schedule/state.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNUSED = 4096 }; /* hosts that are remembered while unused; bounds the memory for a list of many hosts */

#define PAUSE_PRECISION (5 * WEFT_MS)               /* a pause that grows by less is not worth a write to the store */
#define LONGEST_GAP (WEFT_SECOND * 3600 * 24 * 365) /* keeps a huge Crawl-delay from overflowing a time */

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
    } else if (found->users == 0) {
        TAILQ_REMOVE(&self->unused, found, link);
        self->unused_count--;
    }
    if (found->users++ == 0)
        TAILQ_INSERT_TAIL(&self->used, found, link);
    return found;
}

host *host_retain(host *known)
{
    known->users++;
    return known;
}

static double crawl_delay_of(const host *asked)
{
    return asked->origins[0].delay > asked->origins[1].delay ? asked->origins[0].delay : asked->origins[1].delay;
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
    if (old->allowed)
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
void host_release(scheduler *self, host *used)
{
    if (--used->users)
        return;
    host_note_to_store(self, used, false);
    policy_idle(&used->history);
    if (used->has_route) {
        weft_queue_set_key_group(self->queue, used->name, NULL);
        used->has_route = false;
    }
    TAILQ_REMOVE(&self->used, used, link);
    TAILQ_INSERT_TAIL(&self->unused, used, link);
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

host_history host_recall(host *asked)
{
    weft_mutex_lock(&asked->lock);
    if (asked->history.state == HOST_DEAD) /* no other state ends by itself, and reading the clock is not free */
        policy_state(&asked->history, weft_now());
    host_history history = asked->history;
    weft_mutex_unlock(&asked->lock);
    return history;
}

void host_explain(host *aside, char *why)
{
    if (aside->why_set_aside)
        free(why);
    else
        aside->why_set_aside = why;
}

static void set_concurrency(scheduler *self, const host *limited)
{
    bool is_narrower = limited->narrowed && (!limited->allowed || limited->narrowed < limited->allowed);
    weft_queue_set_key_concurrency(self->queue, limited->name, is_narrower ? limited->narrowed : limited->allowed);
}

void host_allow(scheduler *self, host *limited, size_t concurrency)
{
    if (!concurrency)
        return;
    limited->allowed = concurrency == SIZE_MAX ? 0 : concurrency;
    set_concurrency(self, limited);
}

/* Only the scheduler changes `narrowed`, so it reads that without the lock. */
void host_narrow(scheduler *self, host *limited, size_t concurrency)
{
    if (limited->narrowed == concurrency)
        return;
    weft_mutex_lock(&limited->lock);
    limited->narrowed = concurrency;
    set_concurrency(self, limited);
    weft_mutex_unlock(&limited->lock);
}

bool host_rest(scheduler *self, host *resting, weft_duration pause)
{
    weft_mutex_lock(&resting->lock);
    /* A pause may also be the gap that our own rate asks for. */
    double rate = self->settings->rate_per_host;
    bool is_gap = rate > 0 && (double)pause * rate <= WEFT_SECOND;
    decision made = policy_resume(&self->rules, &resting->history, pause, is_gap, weft_now());
    resting->noted_pause = resting->history.paused_until;
    host_allow(self, resting, made.concurrency);
    weft_mutex_unlock(&resting->lock);
    if (made.pause)
        weft_queue_pause_key(self->queue, resting->name, made.pause);
    return made.pause > 0;
}

/* The time to leave between two requests. The next worker to lease the host must not start sooner than this one would
 * have. */
static weft_duration gap_of(scheduler *self, const host *leased)
{
    weft_key_state state;
    weft_queue_get_key(self->queue, leased->name, &state);
    double paced = state.rate > 0 ? 1 / state.rate : 0;
    double gap = WEFT_SECOND * (paced > crawl_delay_of(leased) ? paced : crawl_delay_of(leased));
    weft_duration now_owed = gap < LONGEST_GAP ? (weft_duration)gap : LONGEST_GAP;
    /* A queue that was cancelled has forgotten what it learnt. */
    return self->is_stopping && leased->noted_gap > now_owed ? leased->noted_gap : now_owed;
}

/* A worker that is killed releases nothing, so all this is noted while the host is still leased. */
void host_note_to_store(scheduler *self, host *noted, bool releases)
{
    const window *open = &noted->window;
    if (self->is_shared && !open->id)
        return;
    host_history history = host_recall(noted);
    weft_duration pause = history.paused_until - weft_now();
    weft_duration gap = self->is_shared ? gap_of(self, noted) : 0;
    bool has_news = (pause > 0 && history.paused_until > noted->noted_pause + PAUSE_PRECISION) ||
                    gap > noted->noted_gap || gap < noted->noted_gap / 2 || noted->answered != noted->noted_answered;
    int64_t refusals = atomic_exchange(&noted->refusals, 0);
    if (!has_news && !refusals && !releases)
        return;
    bool others_may_go_on = self->is_stopping || (self->is_shared && history.state != HOST_SET_ASIDE);
    batch_note_host(self->changes, &(host_note){.name = noted->name,
                                                .host = open->id,
                                                .pause = pause > 0 ? pause : 0,
                                                .gap = gap,
                                                .refusals = refusals,
                                                .answered = noted->answered,
                                                .released = releases,
                                                .set_aside = releases && open->has_unfinished && !others_may_go_on});
    noted->noted_pause = history.paused_until;
    noted->noted_gap = releases ? 0 : gap;
    noted->noted_answered = noted->answered;
}
