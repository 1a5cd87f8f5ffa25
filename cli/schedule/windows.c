/* Which hosts are leased, and how many requests of each are in memory. Every window may hold a base size, so no host
 * can starve another. Beyond that it grows with the host's recent throughput: a fast host is then never short of
 * requests, and a slow one ties up few. */
#include "schedule/state.h"

#include "base/memory.h"

#include <weft/stats.h>

enum {
    LEAST_IN_ALL = 65536,     /* requests in the base sizes of all windows together, which bounds the memory */
    MAX_GROWTH = 8192,        /* of one window: enough to keep a fast host busy while the writer commits a list */
    CRAWL_LEAD = 512,         /* extra base size, so that a new crawl has work while its first links are committed */
    SHARED_REACH = 16384,     /* requests that stalled hosts claim ahead in all, to find URLs that work */
    MAX_BUSY = 4096,          /* hosts worked on at once, unless the concurrency needs more; bounds the memory */
    MAX_LEASES = 32768,       /* busy and waiting hosts together, so that waiting ones cannot keep others out */
    STILL_TICKS = 25,         /* after which a host that uses no free slot is taken to be waiting: two seconds */
    MAX_KEPT = 4096,          /* hosts in `kept`, so that they cannot use up the leases */
    LEASES_AT_ONCE = 1024,    /* in one exchange, to keep it short */
    STRADDLERS = 4,           /* if no more hosts than this gain rows in one exchange, the list looks sorted by host */
    CPU_MEMORY = 3,           /* ticks for which a shortage of CPU is remembered, since one sample is noisy */
    ROWS_PER_CONNECTION = 16, /* for a short host while the CPU is short: a connection costs as much as many requests */
    LEASES_FOR_NEWS = 2,      /* extra leases after rows were added, since those may have brought a long host */
};

#define LONG_PAUSE WEFT_SECOND   /* a host that pauses for longer counts as waiting, so another is leased */
#define LATELY (5 * WEFT_SECOND) /* a host that has served within this time counts as serving */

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
static size_t least_size(const scheduler *self, size_t leases)
{
    size_t ample =
        2 * smaller(self->settings->per_host, self->concurrency) + FEW_ROWS + (self->crawler ? CRAWL_LEAD : 0);
    return 2 + smaller(ample, LEAST_IN_ALL / (leases + 1));
}

static size_t room_in(const scheduler *self, const host *leased)
{
    const window *open = &leased->window;
    size_t hops = open->recent + leased->hops - open->hops_counted;
    size_t size = least_size(self, self->leases) + smaller(2 * hops, MAX_GROWTH) + open->extra;
    size_t under_way = less_by(open->out - open->denials.held_count, open->retrying);
    return under_way <= size / 2 ? size - under_way : 0;
}

static void move_to(scheduler *self, host *leased, host_list *list)
{
    window *open = &leased->window;
    if (open->list == list)
        return;
    if (open->list)
        TAILQ_REMOVE(open->list, leased, window.link);
    if (list)
        TAILQ_INSERT_TAIL(list, leased, window.link);
    self->kept_count += (size_t)(list == &self->kept) - (size_t)(open->list == &self->kept);
    open->list = list;
}

/* Whether the host waits for something other than a slot. One that sends nothing while slots are free may be waiting
 * for its Crawl-delay, for its address, or for the host that it redirects to. */
static bool is_waiting(const window *open, const host_history *history)
{
    return history->needs_connection || history->probes ||
           (history->paused_until && history->paused_until > weft_now() + LONG_PAUSE) ||
           open->still_ticks >= STILL_TICKS;
}

void window_review(scheduler *self, host *leased)
{
    window *open = &leased->window;
    if (!open->id)
        return;
    size_t waiting = open->denials.held_count + open->suspended_count;
    if (waiting && waiting == open->out)
        results_settle_denials(self, leased);

    host_history history = host_recall(leased);
    bool is_aside = history.state == HOST_SET_ASIDE && open->has_unfinished;
    bool may_claim = open->has_more && !self->is_stopping && !open->is_leaving && !is_aside &&
                     (!denials_are_a_run(&open->denials) || !open->out);
    bool is_busy = (may_claim || open->out) && !is_waiting(open, &history);
    self->busy += (size_t)is_busy - (size_t)open->is_busy;
    open->is_busy = is_busy;
    leased->rows_left = open->has_more ? SIZE_MAX : leased->present;
    leased->gets_no_more = !self->is_reading && !self->crawler && !self->is_shared;

    /* The store would offer a released host again at once if it has pending rows. So such a host stays leased for as
     * long as it may get new rows. */
    bool is_kept = open->has_unfinished && !is_aside && !self->is_shared;
    if (may_claim && !open->is_claiming && room_in(self, leased))
        move_to(self, leased, &self->hungry);
    else if (open->out || open->is_claiming)
        move_to(self, leased, NULL);
    else
        move_to(self, leased, is_kept ? &self->kept : &self->idle);
}

/* The next run begins with rows that this one has not seen, or failing those with rows that it has not tried. */
static void postpone(scheduler *self, window *open)
{
    request *each;
    STAILQ_FOREACH(each, &open->postponed, link)
    {
        if (!each->sent && open->has_more)
            batch_postpone(self->changes, each->id);
    }
    while ((each = request_list_pop(&open->postponed))) {
        if (each->sent)
            batch_postpone(self->changes, each->id);
        request_free(each);
    }
}

static void close_window(scheduler *self, host *leased)
{
    window *open = &leased->window;
    leased->gets_no_more = false;
    host_narrow(self, leased, 0);
    postpone(self, open);
    host_note_to_store(self, leased, true);
    move_to(self, leased, NULL);
    table_remove(&self->by_id, &open->by_id);
    open->id = 0;
    open->has_more = open->has_unfinished = open->is_leaving = false;
    self->leases--;
    host_release(self, leased);
}

static void open_window(scheduler *self, const lease *taken)
{
    host *leased = host_acquire(self, taken->name);
    window *open = &leased->window;
    open->id = taken->host;
    open->cursor = (claim_cursor){0};
    open->has_more = open->is_claiming = true;
    table_add(&self->by_id, &open->by_id, leased, (uint64_t)open->id);
    self->leases++;

    leased->answered |= taken->answered;
    leased->noted_answered = taken->answered;
    weft_mutex_lock(&leased->lock);
    leased->history.has_served |= taken->answered;
    weft_mutex_unlock(&leased->lock);
    if (taken->pause > 0)
        host_rest(self, leased, taken->pause);
}

static size_t most_busy(const scheduler *self)
{
    return 2 * self->concurrency > MAX_BUSY ? 2 * self->concurrency : MAX_BUSY;
}

static size_t room_for_hosts(const scheduler *self)
{
    return smaller(less_by(MAX_LEASES - MAX_BUSY + most_busy(self), self->leases), LEASES_AT_ONCE);
}

static bool may_close_kept(const scheduler *self)
{
    return self->kept_count > MAX_KEPT || (self->kept_count && !self->requests && TAILQ_EMPTY(&self->hungry) &&
                                           (!self->is_reading || self->is_stopping));
}

bool windows_want_exchange(const scheduler *self)
{
    bool wants_hosts = self->may_lease && !self->is_stopping && self->busy < self->busy_wanted && room_for_hosts(self);
    return wants_hosts || !TAILQ_EMPTY(&self->hungry) || (!self->requests && !TAILQ_EMPTY(&self->idle)) ||
           may_close_kept(self);
}

void windows_ask(scheduler *self, exchange *question, bool has_news)
{
    while (!TAILQ_EMPTY(&self->idle))
        close_window(self, TAILQ_FIRST(&self->idle));
    while (may_close_kept(self))
        close_window(self, TAILQ_FIRST(&self->kept));
    size_t wanted = less_by(self->busy_wanted, self->busy) + (has_news ? LEASES_FOR_NEWS : 0);
    question->more_hosts = smaller(wanted, room_for_hosts(self));
    question->first_claim = least_size(self, self->leases + question->more_hosts);
    question->usual_backlog = self->usual_backlog;

    for (host *hungry; (hungry = TAILQ_FIRST(&self->hungry));) {
        window *open = &hungry->window;
        /* Its window may have shrunk since it joined the list. */
        size_t count = room_in(self, hungry) ? room_in(self, hungry) : 1;
        APPEND(question->claims) = (claim){open->id, count, open->cursor};
        open->is_claiming = true;
        open->extra = 0;
        move_to(self, hungry, NULL);
    }
}

/* A connection costs as much CPU as many requests. While the CPU is short and other hosts can fill the slots, a host
 * with few rows therefore sends them one after the other. */
static void narrow(scheduler *self, host *leased)
{
    const window *open = &leased->window;
    if (!self->cpu_short_ticks || self->busy <= self->concurrency / 8 || open->has_more)
        host_narrow(self, leased, 0);
    else if (!leased->hops && open->out > 1)
        host_narrow(self, leased, 1 + open->out / ROWS_PER_CONNECTION);
}

static void fill(scheduler *self, const claim *made, request_list *claimed)
{
    host *leased = leased_host(self, made->host);
    size_t count = 0;
    request *each;
    STAILQ_FOREACH(each, claimed, link)
    {
        request_adopt(self, each, leased);
        count++;
    }
    leased->window.cursor = made->cursor;
    leased->window.has_more = count == made->count;
    leased->window.is_claiming = false;
    narrow(self, leased);
    window_review(self, leased);
    while ((each = request_list_pop(claimed)))
        dispatch_request(self, each);
}

/* Gives up `count` hosts to other workers, counting those that are leaving already. The newest go, since the next
 * holder must learn a host's pace afresh. */
static void hand_over(scheduler *self, size_t count)
{
    for (host *each = TAILQ_FIRST(&self->used); each && count; each = TAILQ_NEXT(each, link))
        count -= each->window.is_leaving;
    for (host *each = TAILQ_LAST(&self->used, host_list); each && count; each = TAILQ_PREV(each, host_list, link)) {
        window *open = &each->window;
        bool has_work = open->has_more || open->out > self->settings->per_host;
        if (!has_work || open->is_leaving || open->denials.run)
            continue;
        count--;
        open->is_leaving = true;
        weft_queue_drop_key(self->queue, each->name, RECALLED);
        dispatch_parked(self, each);
    }
}

void windows_take(scheduler *self, exchange *answer)
{
    for (size_t i = 0; i < answer->refilled.count; i++) {
        host *leased = leased_host(self, answer->refilled.items[i]);
        if (!leased)
            continue;
        /* In a sorted list, a long host that begins at the end of a batch was leased as a short one, so it gets its
         * head start now. */
        if (!leased->hops && answer->refilled.count <= STRADDLERS)
            leased->window.extra = MAX_LEAD;
        leased->window.has_more = true;
        window_review(self, leased);
    }
    for (size_t i = 0; i < answer->leases.count; i++)
        open_window(self, &answer->leases.items[i]);
    self->usual_backlog = answer->usual_backlog;
    self->may_lease = answer->leases.count == answer->more_hosts;
    for (size_t i = 0; i < answer->claims.count; i++)
        fill(self, &answer->claims.items[i], &answer->claimed[i]);
    hand_over(self, answer->outlook.surplus);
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
    self->cpu_short_ticks = is_short_of_cpu() ? CPU_MEMORY : self->cpu_short_ticks - (self->cpu_short_ticks > 0);
    bool lacks_cpu = self->cpu_short_ticks;
    size_t least = lacks_cpu ? self->concurrency : 2 * self->concurrency;
    bool has_free_slots = free_slots > self->concurrency / 8 && !lacks_cpu;
    self->has_free_slots = has_free_slots && self->settings->rate == 0;
    /* Grow by the free slots at once, and shrink slowly. */
    wanted = self->may_lease && has_free_slots ? wanted + free_slots : wanted - wanted / 16;
    self->busy_wanted = smaller(wanted > least ? wanted : least, most_busy(self));
    self->stalled_before = self->stalled;
    self->stalled = 0;
}

void window_tick(scheduler *self, host *each)
{
    window *open = &each->window;
    host_history history = host_recall(each);
    size_t hops = each->hops;
    bool is_still = hops == open->hops_counted && open->out && history.state == HOST_OPEN;
    open->still_ticks = is_still ? open->still_ticks + self->has_free_slots : 0;
    open->recent = open->recent - (open->recent + 7) / 8 + hops - open->hops_counted;
    open->hops_counted = hops;
    /* A host that fails everything is not offered more, since that would only spend its rows faster. */
    bool is_serving = history.served_start && weft_now() - history.served_start < LATELY;
    open->retrying = is_serving ? smaller(each->retrying, LEAST_IN_ALL / (self->leases + 1)) : 0;
    /* A stalled host may refuse only the URLs that it has been sent. With a far larger window, the work queue can try
     * URLs from all over the list. */
    if (open->has_more && open->out && policy_is_stalled(&history, weft_now()) &&
        ++self->stalled <= self->stalled_before)
        open->extra = SHARED_REACH / self->stalled_before;
    narrow(self, each);
    window_review(self, each);
}
