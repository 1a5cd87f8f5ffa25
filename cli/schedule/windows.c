/* Which hosts are leased, and how many requests of each are in memory. Every window may hold a base size, so no host
 * can starve another. Beyond that it grows with the host's recent throughput: a fast host is then never short of
 * requests, and a slow one ties up few. */
#include "schedule/state.h"

#include "base/memory.h"

#include <weft/stats.h>

enum {
    BASE_BUDGET = 65536,        /* requests in the base sizes of all windows together, which bounds the memory */
    MAX_GROWTH = 8192,          /* of one window: enough to keep a fast host busy while the writer commits a list */
    CRAWL_READ_AHEAD = 512,     /* extra base size, so that a new crawl has work while its first links are committed */
    STALLED_READ_AHEAD = 16384, /* requests that stalled hosts claim ahead in all, to find URLs that work */
    MAX_BUSY = 4096,            /* hosts worked on at once, unless the concurrency needs more; bounds the memory */
    MAX_LEASES = 32768,         /* busy and waiting hosts together, so that waiting ones cannot keep others out */
    WAITING_AFTER_TICKS = 25,   /* after which a host that uses no free slot is taken to be waiting: two seconds */
    MAX_KEPT = 4096,            /* hosts in `kept`, so that they cannot use up the leases */
    LEASES_AT_ONCE = 1024,      /* in one exchange, to keep it short */
    FEW_REFILLED = 4,         /* if no more hosts than this gain rows in one exchange, the list looks sorted by host */
    CPU_SHORT_TICKS = 3,      /* ticks for which a shortage of CPU is remembered, since one sample is noisy */
    ROWS_PER_CONNECTION = 16, /* for a short host while the CPU is short: a connection costs as much as many requests */
    LEASES_FOR_NEW_ROWS = 2,  /* extra leases after rows were added, since those may have brought a long host */
};

#define LONG_PAUSE WEFT_SECOND            /* a host that pauses for longer counts as waiting, so another is leased */
#define SERVED_RECENTLY (5 * WEFT_SECOND) /* a host that has served within this time counts as serving */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t less_by(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static host *leased_host(scheduler *self, int64_t id)
{
    table_link *entry = table_find(&self->by_id, (uint64_t)id);
    return entry ? entry->item : NULL;
}

/* Enough to keep a host's slots busy and to tell if it has only a few rows, unless that would be too much in all. */
static size_t base_size(const scheduler *self, size_t leases)
{
    size_t ample =
        2 * smaller(self->settings->per_host, self->concurrency) + FEW_ROWS + (self->crawler ? CRAWL_READ_AHEAD : 0);
    return 2 + smaller(ample, BASE_BUDGET / (leases + 1));
}

static size_t room_in(const scheduler *self, const host *host)
{
    const window *window = &host->window;
    size_t hops = window->recent + host->hops - window->hops_counted;
    size_t size = base_size(self, self->leases) + smaller(2 * hops, MAX_GROWTH) + window->extra;
    size_t under_way = less_by(window->outstanding - window->denials.held_count, window->retrying);
    return under_way <= size / 2 ? size - under_way : 0;
}

static void move_to(scheduler *self, host *host, host_list *list)
{
    window *window = &host->window;
    if (window->list == list)
        return;
    if (window->list)
        TAILQ_REMOVE(window->list, host, window.link);
    if (list)
        TAILQ_INSERT_TAIL(list, host, window.link);
    self->kept_count += (size_t)(list == &self->kept) - (size_t)(window->list == &self->kept);
    window->list = list;
}

/* Whether the host waits for something other than a slot. One that sends nothing while slots are free may be waiting
 * for its Crawl-delay, for its address, or for the host that it redirects to. */
static bool is_waiting(const window *window, const host_history *history)
{
    return history->needs_connection || history->probes ||
           (history->paused_until && history->paused_until > weft_now() + LONG_PAUSE) ||
           window->ticks_without_hop >= WAITING_AFTER_TICKS;
}

void window_review(scheduler *self, host *host)
{
    window *window = &host->window;
    if (!window->id)
        return;
    size_t waiting = window->denials.held_count + window->suspended_count;
    if (waiting && waiting == window->outstanding)
        results_settle_denials(self, host);

    host_history history = host_get_history(host);
    bool is_aside = history.state == HOST_SET_ASIDE && window->has_unfinished;
    bool may_claim = window->has_more && !self->is_stopping && !window->is_leaving && !is_aside &&
                     (!denials_are_a_streak(&window->denials) || !window->outstanding);
    bool is_busy = (may_claim || window->outstanding) && !is_waiting(window, &history);
    self->busy += (size_t)is_busy - (size_t)window->is_busy;
    window->is_busy = is_busy;
    host->rows_left = window->has_more ? SIZE_MAX : host->inbound;
    host->gets_no_more = !self->is_reading && !self->crawler && !self->is_shared && !self->settings->next;

    /* The store would offer a released host again at once if it has pending rows. So such a host stays leased for as
     * long as it may get new rows. */
    bool is_kept = window->has_unfinished && !is_aside && !self->is_shared;
    if (may_claim && !window->is_claiming && room_in(self, host))
        move_to(self, host, &self->to_refill);
    else if (window->outstanding || window->is_claiming)
        move_to(self, host, NULL);
    else
        move_to(self, host, is_kept ? &self->kept : &self->idle);
}

/* The next run begins with rows that this one has not seen, or failing those with rows that it has not tried. */
static void postpone(scheduler *self, window *window)
{
    request *each;
    STAILQ_FOREACH(each, &window->postponed, link)
    {
        if (!each->sent && window->has_more)
            batch_postpone(self->changes, each->id);
    }
    while ((each = request_list_pop(&window->postponed))) {
        if (each->sent)
            batch_postpone(self->changes, each->id);
        request_free(each);
    }
}

static void close_window(scheduler *self, host *host)
{
    window *window = &host->window;
    host->gets_no_more = false;
    host_set_cpu_limit(self, host, 0);
    postpone(self, window);
    host_note_to_store(self, host, true);
    move_to(self, host, NULL);
    table_remove(&self->by_id, &window->by_id);
    window->id = 0;
    window->has_more = window->has_unfinished = window->is_leaving = false;
    self->leases--;
    host_release(self, host);
}

static void open_window(scheduler *self, const lease *taken)
{
    host *host = host_acquire(self, taken->name);
    window *window = &host->window;
    window->id = taken->host;
    window->cursor = (claim_cursor){0};
    window->has_more = window->is_claiming = true;
    table_add(&self->by_id, &window->by_id, host, (uint64_t)window->id);
    self->leases++;

    host->answered |= taken->answered;
    host->noted_answered = taken->answered;
    weft_mutex_lock(&host->lock);
    host->history.has_served |= taken->answered;
    weft_mutex_unlock(&host->lock);
    if (taken->pause > 0)
        host_restore_pause(self, host, taken->pause);
}

static size_t max_busy(const scheduler *self)
{
    return 2 * self->concurrency > MAX_BUSY ? 2 * self->concurrency : MAX_BUSY;
}

static size_t room_for_hosts(const scheduler *self)
{
    return smaller(less_by(MAX_LEASES - MAX_BUSY + max_busy(self), self->leases), LEASES_AT_ONCE);
}

static bool may_close_kept(const scheduler *self)
{
    return self->kept_count > MAX_KEPT || (self->kept_count && !self->requests && TAILQ_EMPTY(&self->to_refill) &&
                                           (!self->is_reading || self->is_stopping));
}

bool windows_want_exchange(const scheduler *self)
{
    bool wants_hosts = self->may_lease && !self->is_stopping && self->busy < self->busy_wanted && room_for_hosts(self);
    return wants_hosts || !TAILQ_EMPTY(&self->to_refill) || (!self->requests && !TAILQ_EMPTY(&self->idle)) ||
           may_close_kept(self);
}

void windows_prepare_exchange(scheduler *self, exchange *exchange, bool has_new_rows)
{
    while (!TAILQ_EMPTY(&self->idle))
        close_window(self, TAILQ_FIRST(&self->idle));
    while (may_close_kept(self))
        close_window(self, TAILQ_FIRST(&self->kept));
    size_t wanted = less_by(self->busy_wanted, self->busy) + (has_new_rows ? LEASES_FOR_NEW_ROWS : 0);
    exchange->more_hosts = smaller(wanted, room_for_hosts(self));
    exchange->first_claim = base_size(self, self->leases + exchange->more_hosts);
    exchange->usual_backlog = self->usual_backlog;

    for (host *host; (host = TAILQ_FIRST(&self->to_refill));) {
        window *window = &host->window;
        /* Its window may have shrunk since it joined the list. */
        size_t count = room_in(self, host) ? room_in(self, host) : 1;
        APPEND(exchange->claims) = (claim){window->id, count, window->cursor};
        window->is_claiming = true;
        window->extra = 0;
        move_to(self, host, NULL);
    }
}

/* A connection costs as much CPU as many requests. While the CPU is short and other hosts can fill the slots, a host
 * with few rows therefore sends them one after the other. Once no more hosts are to come, those that are left must fill
 * half of the slots that way, or the slow ones among them would end long after the shortage. */
static void limit_for_cpu(scheduler *self, host *host)
{
    const window *window = &host->window;
    bool has_many_hosts = self->busy > self->concurrency / (self->may_lease ? 8 : 2);
    if (!self->cpu_short_ticks || !has_many_hosts || window->has_more)
        host_set_cpu_limit(self, host, 0);
    else if (!host->hops && window->outstanding > 1)
        host_set_cpu_limit(self, host, 1 + window->outstanding / ROWS_PER_CONNECTION);
}

static void fill(scheduler *self, const claim *made, request_list *claimed)
{
    host *host = leased_host(self, made->host);
    size_t count = 0;
    request *each;
    STAILQ_FOREACH(each, claimed, link)
    {
        request_adopt(self, each, host);
        count++;
    }
    host->window.cursor = made->cursor;
    host->window.has_more = count == made->count;
    host->window.is_claiming = false;
    limit_for_cpu(self, host);
    window_review(self, host);
    while ((each = request_list_pop(claimed)))
        dispatch_request(self, each);
}

/* Gives up `count` hosts to other workers, counting those that are leaving already. The newest go, since the next
 * holder must learn a host's pace afresh. */
static void give_up_hosts(scheduler *self, size_t count)
{
    for (host *each = TAILQ_FIRST(&self->used); each && count; each = TAILQ_NEXT(each, link))
        count -= each->window.is_leaving;
    for (host *each = TAILQ_LAST(&self->used, host_list); each && count; each = TAILQ_PREV(each, host_list, link)) {
        window *window = &each->window;
        bool has_work = window->has_more || window->outstanding > self->settings->per_host;
        if (!has_work || window->is_leaving || window->denials.streak)
            continue;
        count--;
        window->is_leaving = true;
        weft_queue_drop_key(self->queue, each->name, RECALLED);
        dispatch_parked(self, each);
    }
}

void windows_apply_exchange(scheduler *self, exchange *exchange)
{
    for (size_t i = 0; i < exchange->refilled.count; i++) {
        host *host = leased_host(self, exchange->refilled.items[i]);
        if (!host)
            continue;
        /* In a sorted list, a long host that begins at the end of a batch was leased as a short one, so it gets its
         * head start now. */
        if (!host->hops && exchange->refilled.count <= FEW_REFILLED)
            host->window.extra = MAX_HEAD_START;
        host->window.has_more = true;
        window_review(self, host);
    }
    for (size_t i = 0; i < exchange->leases.count; i++)
        open_window(self, &exchange->leases.items[i]);
    self->usual_backlog = exchange->usual_backlog;
    self->may_lease = exchange->leases.count == exchange->more_hosts;
    for (size_t i = 0; i < exchange->claims.count; i++)
        fill(self, &exchange->claims.items[i], &exchange->claimed[i]);
    give_up_hosts(self, exchange->lease_status.surplus);
}

/* Whether fibers queue for the CPU. Slots are then free for lack of time, and more hosts would only take memory. */
static bool is_short_of_cpu(void)
{
    enum { LONG_QUEUE = 16 }; /* runnable fibers; a few wait now and then on any machine */
    size_t waiting = 0;
    weft_get_queue_lengths(&waiting, 1); /* idle processors take work from others, so one speaks for all */
    return waiting >= LONG_QUEUE;
}

/* Few hosts at a time make the most of their connections, but there must be enough to fill the slots. */
void windows_tick(scheduler *self)
{
    weft_queue_counters counters;
    weft_queue_get_counters(self->queue, &counters);
    size_t free_slots = less_by(self->concurrency, counters.running);
    size_t wanted = self->busy_wanted;
    self->cpu_short_ticks = is_short_of_cpu() ? CPU_SHORT_TICKS : self->cpu_short_ticks - (self->cpu_short_ticks > 0);
    bool lacks_cpu = self->cpu_short_ticks;
    size_t least = lacks_cpu ? self->concurrency : 2 * self->concurrency;
    bool has_free_slots = free_slots > self->concurrency / 8 && !lacks_cpu;
    self->has_free_slots = has_free_slots && self->settings->rate == 0;
    /* Grow by the free slots at once, and shrink slowly. */
    wanted = self->may_lease && has_free_slots ? wanted + free_slots : wanted - wanted / 16;
    self->busy_wanted = smaller(wanted > least ? wanted : least, max_busy(self));
    self->stalled_before = self->stalled;
    self->stalled = 0;
}

void window_tick(scheduler *self, host *each)
{
    window *window = &each->window;
    host_history history = host_get_history(each);
    size_t hops = each->hops;
    bool is_still = hops == window->hops_counted && window->outstanding && history.state == HOST_OPEN;
    window->ticks_without_hop = is_still ? window->ticks_without_hop + self->has_free_slots : 0;
    window->recent = window->recent - (window->recent + 7) / 8 + hops - window->hops_counted;
    window->hops_counted = hops;
    /* A host that fails everything is not offered more, since that would only spend its rows faster. */
    bool is_serving = history.served_start && weft_now() - history.served_start < SERVED_RECENTLY;
    window->retrying = is_serving ? smaller(each->retrying, BASE_BUDGET / (self->leases + 1)) : 0;
    /* A stalled host may refuse only the URLs that it has been sent. With a far larger window, the work queue can try
     * URLs from all over the list. */
    if (window->has_more && window->outstanding && policy_is_stalled(&history, weft_now()) &&
        ++self->stalled <= self->stalled_before)
        window->extra = STALLED_READ_AHEAD / self->stalled_before;
    limit_for_cpu(self, each);
    window_review(self, each);
}
