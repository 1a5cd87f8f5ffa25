/* Every window may hold its least size, so no host can starve another. A window grows with each answer, out of one
 * shared allowance: a fast host is then never short of requests, and a dead one ties up few. */
#include "job/window_set.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/headers.h"
#include "job/gate.h"
#include "store/sharing.h"

#include <search.h>
#include <stdlib.h>

enum {
    LEAST_IN_ALL = 65536,
    MAX_GROWTH = 1024,     /* of one window */
    SHARED_GROWTH = 16384, /* of all */
    SHARED_REACH = 16384,  /* of all hosts that are stalled */
    MAX_HOSTS = 4096,      /* leased at once, unless the concurrency needs more */
};

static int compare_hosts(const void *left, const void *right)
{
    int64_t a = ((const window *)left)->lease.host;
    int64_t b = ((const window *)right)->lease.host;
    return (a > b) - (a < b);
}

/* Enough to keep a host's workers busy, unless a high limit on very many hosts would make that too much in all. */
static size_t least_size(const window_set *set)
{
    size_t share = LEAST_IN_ALL / (set->count - set->idle_count + 1);
    share = share > 2 ? share : 2;
    return share < set->ample_size ? share : set->ample_size;
}

static size_t room_in(const window_set *set, const window *open)
{
    size_t size = least_size(set) + open->growth + open->reach;
    size_t used = open->out + open->denials.held_count;
    /* Claims come in batches, except that held requests must not keep out the one that would explain them. */
    return open->out <= size / 2 ? size - (used < size ? used : size - 1) : 0;
}

static void move_to(window_set *set, window *open, struct window_list *list)
{
    if (open->list == list)
        return;
    if (open->list)
        TAILQ_REMOVE(open->list, open, link);
    if (list)
        TAILQ_INSERT_TAIL(list, open, link);
    set->idle_count += (size_t)(list == &set->idle) - (size_t)(open->list == &set->idle);
    open->list = list;
}

static void leave_pending(window_set *set, window *open, request *back)
{
    open->has_unfinished = true;
    if (set->sender->shared && back->sent) {
        trail progress = request_trail(back);
        store_hand_on(set->job, back->id, back->host->name, &progress);
    }
    request_free(set->sender, back);
}

static void record_result(window_set *set, window *open, request *back)
{
    crawler *crawl = set->sender->crawler;
    int64_t gainer = 0;
    if (crawl)
        gainer = crawler_record(crawl, &open->lease, back->id, &back->result, &back->leads, set->sink);
    else
        store_finish(set->job, &open->lease, back->id, &back->result, set->sink);
    if (gainer)
        windows_announce(set, gainer);
    if (back->result.attempts && open->growth < MAX_GROWTH && set->growth < SHARED_GROWTH) {
        open->growth++;
        set->growth++;
    }
    request_free(set->sender, back);
}

/* In a shared job, a host's requests are sent only by the worker that holds it. */
static bool may_start(const window_set *set, const window *open, const request *wanted)
{
    return !set->sender->shared || (wanted->host == open->host && !open->is_leaving);
}

/* Starts the requests that have no result, and records the others. */
static void dispatch(window_set *set, window *open, request_list *requests)
{
    for (request *each; (each = STAILQ_FIRST(requests));) {
        STAILQ_REMOVE_HEAD(requests, link);
        each->window = open;
        if (each->result.outcome == OUTCOME_PENDING && may_start(set, open, each) &&
            gate_start(set->sender, set->job, each)) {
            open->out++;
            set->out++;
        } else if (each->result.outcome == OUTCOME_PENDING) {
            leave_pending(set, open, each);
        } else {
            record_result(set, open, each);
        }
    }
}

static bool is_stopping(const window_set *set)
{
    return weft_ctx_err(set->sender->work) != 0;
}

/* Decides on the held requests, now that no answer is on its way that could explain them. */
static void settle_denials(window_set *set, window *open)
{
    bool expired = denials_look_like_expiry(&open->denials);
    if (expired)
        fetcher_set_aside(set->sender, open->host, "has turned to answering HTTP 401, as if a token had expired");
    if (!expired && !is_stopping(set) && open->has_more && !open->is_leaving)
        return;
    request_list held = STAILQ_HEAD_INITIALIZER(held);
    denials_release(&open->denials, &held);
    for (request *each; (expired || is_stopping(set)) && (each = STAILQ_FIRST(&held));) {
        STAILQ_REMOVE_HEAD(&held, link);
        leave_pending(set, open, each);
    }
    dispatch(set, open, &held);
}

void window_review(window_set *set, window *open)
{
    if (open->out == 0 && open->denials.held_count)
        settle_denials(set, open);
    bool suspended = denials_look_like_expiry(&open->denials) || is_stopping(set) || open->is_leaving ||
                     (open->has_unfinished && health_standing(open->host) == HOST_SET_ASIDE);
    if (open->has_more && !suspended && room_in(set, open)) {
        move_to(set, open, &set->hungry);
    } else if (open->out) {
        move_to(set, open, NULL);
    } else {
        set->growth -= open->growth;
        open->growth = 0;
        move_to(set, open, &set->idle);
    }
}

static void receive_row(window_set *set, request *back)
{
    window *open = back->window;
    open->out--;
    set->out--;
    request_list freed = STAILQ_HEAD_INITIALIZER(freed);
    bool was_suspect = denials_look_like_expiry(&open->denials);
    if (open->lease.answered && !set->sender->settings->keep_going)
        denials_take(&open->denials, back, &freed);
    else
        STAILQ_INSERT_TAIL(&freed, back, link);
    if (!was_suspect && denials_look_like_expiry(&open->denials))
        fetcher_recall(set->sender, open->host);
    dispatch(set, open, &freed);
    window_review(set, open);
}

void windows_receive(window_set *set, request *back)
{
    request_list rows = STAILQ_HEAD_INITIALIZER(rows);
    if (back->is_errand)
        gate_receive(set->sender, set->job, back, &rows);
    else
        STAILQ_INSERT_TAIL(&rows, back, link);
    for (request *each; (each = STAILQ_FIRST(&rows));) {
        STAILQ_REMOVE_HEAD(&rows, link);
        receive_row(set, each);
    }
}

typedef struct {
    fetcher *sender;
    host *host;
    request_list requests;
} claim;

static void add_claimed(void *arg, int64_t id, const char *url, const trail *progress)
{
    claim *batch = arg;
    request *made = request_new(batch->sender, batch->host, id, url);
    if (progress)
        request_resume(made, progress);
    STAILQ_INSERT_TAIL(&batch->requests, made, link);
}

static void warn_of_shared_credential(window_set *set, const window *open)
{
    if (set->first_host == 0)
        set->first_host = open->lease.host;
    if (set->first_host < 0 || set->first_host == open->lease.host)
        return;
    set->first_host = -1;
    strview name = shared_credential(set->sender->settings);
    if (name.length)
        say("warning: the header %.*s goes to several hosts, among them %s; --host-header keeps a credential to one",
            (int)name.length, name.data, open->host->name);
}

static void fill(window_set *set, window *open)
{
    claim batch = {set->sender, open->host, STAILQ_HEAD_INITIALIZER(batch.requests)};
    size_t room = room_in(set, open);
    room = room ? room : 1; /* its share may have shrunk since it became hungry */
    size_t found = store_claim(set->job, &open->lease, room, add_claimed, &batch);
    open->has_more = found == room;
    open->reach = 0;
    if (found && !STAILQ_FIRST(&batch.requests)->step.left_origin)
        warn_of_shared_credential(set, open);
    dispatch(set, open, &batch.requests);
    move_to(set, open, NULL);
    window_review(set, open);
}

void window_close(window_set *set, window *open)
{
    request_list held = STAILQ_HEAD_INITIALIZER(held);
    denials_release(&open->denials, &held);
    for (request *each; (each = STAILQ_FIRST(&held));) {
        STAILQ_REMOVE_HEAD(&held, link);
        leave_pending(set, open, each);
    }
    move_to(set, open, NULL);
    tdelete(open, &set->by_host, compare_hosts);
    TAILQ_REMOVE(&set->all, open, among_all);
    bool others_may_go_on = set->sender->shared && health_standing(open->host) != HOST_SET_ASIDE;
    store_release(set->job, &open->lease, open->has_unfinished && !others_may_go_on);
    host_release(set->sender->hosts, open->host);
    set->count--;
    free(open);
}

static size_t concurrency(const window_set *set)
{
    return http_client_concurrency(set->sender->http);
}

size_t windows_most_hosts(const window_set *set)
{
    return 2 * concurrency(set) > MAX_HOSTS ? 2 * concurrency(set) : MAX_HOSTS;
}

static bool open_window(window_set *set)
{
    lease taken;
    set->may_lease = store_lease(set->job, &taken);
    if (!set->may_lease)
        return false;
    /* An idle window is kept while there is room, since a list that is still being read may come back to its host. */
    if (set->count >= windows_most_hosts(set))
        window_close(set, TAILQ_FIRST(&set->idle));
    window *open = allocate(sizeof *open);
    *open = (window){.lease = taken, .host = host_acquire(set->sender->hosts, taken.name), .has_more = true};
    denials_init(&open->denials);
    if (taken.answered)
        health_recall_serving(open->host);
    allocated(tsearch(open, &set->by_host, compare_hosts));
    TAILQ_INSERT_TAIL(&set->all, open, among_all);
    set->count++;
    move_to(set, open, &set->hungry);
    return true;
}

static bool wants_host(const window_set *set)
{
    return set->may_lease && set->count - set->idle_count < set->wanted_hosts;
}

bool windows_feed(window_set *set)
{
    while (wants_host(set) && open_window(set))
        continue;
    /* One round only: the requests of a dead host end on the spot, and leave its window hungry. */
    window *last = TAILQ_LAST(&set->hungry, window_list);
    for (window *open = NULL; open != last;) {
        open = TAILQ_FIRST(&set->hungry);
        fill(set, open);
    }
    return !TAILQ_EMPTY(&set->hungry) || wants_host(set);
}

/* Few hosts at a time make the most of their connections, but there are always enough for each worker to have one. */
void windows_widen(window_set *set)
{
    weft_queue_counters counters;
    weft_queue_get_counters(set->sender->queue, &counters);
    size_t workers = concurrency(set);
    size_t idle_workers = workers > counters.running ? workers - counters.running : 0;
    size_t wanted = idle_workers ? set->count - set->idle_count + idle_workers : 0;
    wanted = wanted > 2 * workers ? wanted : 2 * workers;
    set->wanted_hosts = wanted < windows_most_hosts(set) ? wanted : windows_most_hosts(set);
}

static bool is_stalled(const window *open)
{
    return open->has_more && open->out && health_is_stalled(open->host);
}

void windows_reach_past_refusals(window_set *set)
{
    weft_queue_counters counters;
    weft_queue_get_counters(set->sender->queue, &counters);
    if (counters.throttles == set->noted_throttles)
        return;
    set->noted_throttles = counters.throttles;
    size_t stalled = 0;
    for (window *open = TAILQ_FIRST(&set->all); open; open = TAILQ_NEXT(open, among_all))
        stalled += is_stalled(open);
    for (window *open = TAILQ_FIRST(&set->all); open && stalled; open = TAILQ_NEXT(open, among_all)) {
        if (is_stalled(open)) {
            open->reach = SHARED_REACH / stalled;
            window_review(set, open);
        }
    }
}

void windows_announce(window_set *set, int64_t host_id)
{
    window **open = tfind(&(window){.lease.host = host_id}, &set->by_host, compare_hosts);
    if (!open) {
        set->may_lease = true;
    } else if (!(*open)->has_more) {
        (*open)->has_more = true;
        window_review(set, *open);
    }
}

size_t windows_out(const window_set *set)
{
    return set->out;
}

window_set *windows_new(store *job, fetcher *sender, record_sink sink)
{
    window_set *set = allocate(sizeof *set);
    *set = (window_set){.job = job, .sender = sender, .sink = sink, .may_lease = true};
    TAILQ_INIT(&set->hungry);
    TAILQ_INIT(&set->idle);
    TAILQ_INIT(&set->all);
    size_t per_host = sender->settings->per_host < concurrency(set) ? sender->settings->per_host : concurrency(set);
    set->ample_size = 2 * per_host + 8;
    windows_widen(set);
    return set;
}

void windows_free(window_set *set)
{
    while (set->by_host)
        window_close(set, *(window **)set->by_host);
    free(set);
}
