/* Lets a request start only if the robots.txt of its origin allows it. The first request to an origin asks the store
 * for that file, and then the host, within the host's limits. The others are parked meanwhile. */
#include "schedule/state.h"

#include "base/memory.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

/* After this long, rules are loaded from the store again, and a file that could not be read is fetched again. */
#define REMEMBER_FOR (3600 * WEFT_SECOND)

enum {
    PARSED_BUDGET = 32 << 20, /* rules beyond it are dropped, and parsed again from the store when they are needed */
    LOADS_AT_ONCE = 32,       /* in one exchange, which bounds its time and memory */
};

static bool is_secure(const char *url)
{
    return starts_with(url, "https");
}

static char *origin_name(const host *at, bool secure)
{
    return formatted("%s://%s", secure ? "https" : "http", at->name);
}

/* The Crawl-delay still applies, until another file has been read. */
void robots_forget(scheduler *self, origin *place)
{
    if (place->rules)
        TAILQ_REMOVE(&self->parsed, place, link);
    self->parsed_size -= robots_size(place->rules);
    robots_free(place->rules);
    replace(&place->cause, NULL);
    replace(&place->error, NULL);
    *place = (origin){.delay = place->delay};
}

static void set_delay(scheduler *self, host *at, origin *place, double delay)
{
    if (place->delay == delay)
        return;
    place->delay = delay;
    double longer = at->origins[0].delay > at->origins[1].delay ? at->origins[0].delay : at->origins[1].delay;
    double limit = self->settings->rate_per_host;
    bool binds = longer > 1e-6 && (limit == 0 || 1 / longer < limit);
    weft_queue_set_key_rate(self->queue, at->name, binds ? 1 / longer : 0);
}

/* Takes `cause` and `error`. */
static void forbid(scheduler *self, host *at, origin *place, outcome which, char *cause, char *error)
{
    robots_forget(self, place);
    set_delay(self, at, place, 0);
    *place = (origin){ROBOTS_KNOWN, .cause = cause, .error = error, .outcome = which,
                      .known_until = weft_now() + REMEMBER_FOR};
    weft_mutex_lock(&at->lock);
    if (!policy_without_robots(&self->rules, &at->history, at->rows_left))
        host_explain(at, formatted("cannot be asked (%s)", error));
    weft_mutex_unlock(&at->lock);
}

/* `is_internal` says that the file has just come from an internal address, and so may lead to others. */
static void learn(scheduler *self, host *at, bool secure, strview text, weft_duration life, bool is_internal)
{
    const settings *chosen = self->settings;
    origin *place = &at->origins[secure];
    references sitemaps = {0};
    robots *rules = robots_parse(text, chosen->user_agent ? chosen->user_agent : "weft", &sitemaps);
    const request *first = STAILQ_FIRST(&at->parked);
    while (first && is_secure(first->progress.url) != secure)
        first = STAILQ_NEXT(first, link);
    if (self->crawler && first)
        crawler_add_sitemaps(self->crawler, self->changes, first->progress.url, &sitemaps, is_internal);
    references_free(&sitemaps);

    double delay = settings_obeys_robots(chosen) ? robots_delay(rules) : 0;
    double cap = (double)chosen->max_wait / WEFT_SECOND;
    if (delay > cap) {
        robots_free(rules);
        forbid(self, at, place, OUTCOME_UNVERIFIED, copy_of("Crawl-delay too long"),
               formatted("Crawl-delay too long: robots.txt asks for %g s, past the --max-wait of %g s", delay, cap));
        return;
    }
    robots_forget(self, place);
    set_delay(self, at, place, delay);
    place->state = ROBOTS_KNOWN;
    place->rules = rules;
    place->known_until = weft_now() + (life < REMEMBER_FOR ? life : REMEMBER_FOR);
    self->parsed_size += robots_size(rules);
    while (self->parsed_size > PARSED_BUDGET && !TAILQ_EMPTY(&self->parsed))
        robots_forget(self, TAILQ_FIRST(&self->parsed));
    TAILQ_INSERT_TAIL(&self->parsed, place, link);
}

/* RFC 9309, 2.3.1: a file that is not there allows everything, and one that cannot be reached allows nothing. */
void robots_conclude(scheduler *self, request *fetch)
{
    host *at = fetch->owner;
    bool secure = is_secure(fetch->url);
    const result *ending = &fetch->result;
    int status = ending->status;
    bool served = status / 100 == 2 && ending->outcome == OUTCOME_OK;
    bool absent =
        status >= 300 && status < 500 && status != 408 && status != 429 && (status != 403 || !fetch->history.refusals);
    if (served || absent) {
        strview text = served ? (strview){fetch->text.data, fetch->text.length} : (strview){0};
        char *name = origin_name(at, secure);
        batch_save_robots(self->changes, name, text);
        free(name);
        learn(self, at, secure, text, REMEMBER_FOR, !fetch->progress.from_public);
    } else if (weft_ctx_err(self->work) || host_recall(at).state != HOST_OPEN) {
        robots_forget(self, &at->origins[secure]);
    } else if (!settings_obeys_robots(self->settings)) {
        learn(self, at, secure, (strview){0}, REMEMBER_FOR, !fetch->progress.from_public);
    } else {
        /* A host that does not exist says more about its URLs than the file does. */
        bool definite = ending->outcome == OUTCOME_BROKEN;
        const char *cause = ending->cause ? ending->cause : "its host is set aside";
        forbid(self, at, &at->origins[secure], definite ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED,
               formatted("%s%s", definite ? "" : "robots.txt: ", cause),
               formatted("robots.txt could not be read: %s", ending->error ? ending->error : cause));
    }
    dispatch_parked(self, at);
}

static void fetch_for(scheduler *self, const request *first)
{
    const char *page = first->progress.url;
    char *url = formatted("%.*s/robots.txt", (int)(url_path(page) - page), page);
    request *fetch = request_new((claim_id){0}, url, NULL);
    free(url);
    fetch->is_robots = true;
    fetch->progress.left_origin = first->progress.left_origin;
    fetch->progress.from_public = first->is_guarded;
    request_adopt(self, fetch, first->host);
    STAILQ_INSERT_TAIL(&self->ready, fetch, link);
}

gate robots_check(scheduler *self, request *ready)
{
    bool obeys = settings_obeys_robots(self->settings);
    if (!obeys && !(self->crawler && self->settings->sitemaps))
        return GATE_OPEN;
    const char *url = ready->progress.url;
    origin *place = &ready->host->origins[is_secure(url)];
    if (place->state == ROBOTS_KNOWN && weft_now() >= place->known_until)
        robots_forget(self, place);
    if (place->state == ROBOTS_UNKNOWN) {
        place->state = ROBOTS_LOADING;
        APPEND(self->robots_wanted) = (robots_query){.origin = origin_name(ready->host, is_secure(url)),
                                                     .host = host_retain(ready->host),
                                                     .is_secure = is_secure(url)};
    } else if (place->state == ROBOTS_UNSAVED) {
        place->state = ROBOTS_FETCHING;
        fetch_for(self, ready);
    }
    if (place->state != ROBOTS_KNOWN)
        return GATE_WAIT;

    if (place->rules) {
        TAILQ_REMOVE(&self->parsed, place, link);
        TAILQ_INSERT_TAIL(&self->parsed, place, link);
    }
    if (place->rules && (!obeys || robots_allow(place->rules, url)))
        return GATE_OPEN;
    ready->result = (result){.outcome = place->rules ? OUTCOME_SKIPPED : place->outcome,
                             .cause = copy_of(place->rules ? DISALLOWED_CAUSE : place->cause),
                             .error = copy_of(place->rules ? DISALLOWED_CAUSE : place->error)};
    return GATE_SHUT;
}

/* Under a Crawl-delay, queued requests can wait for minutes, and would be sent by rules that have expired. */
void robots_tick(scheduler *self, host *each)
{
    for (origin *place = each->origins; place < each->origins + COUNT_OF(each->origins); place++) {
        if (place->delay > 0 && place->state == ROBOTS_KNOWN && weft_now() >= place->known_until) {
            robots_forget(self, place);
            weft_queue_drop_key(self->queue, each->name, RECALLED);
        }
    }
}

void robots_ask(scheduler *self, exchange *question)
{
    size_t count = self->robots_wanted.count < LOADS_AT_ONCE ? self->robots_wanted.count : LOADS_AT_ONCE;
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        APPEND(question->robots) = self->robots_wanted.items[i];
    self->robots_wanted.count -= count;
    memmove(self->robots_wanted.items, self->robots_wanted.items + count,
            self->robots_wanted.count * sizeof(robots_query));
}

void robots_take(scheduler *self, exchange *answer)
{
    FOR_EACH (query, answer->robots) {
        if (query->life > 0 && !self->is_stopping)
            learn(self, query->host, query->is_secure, (strview){query->text.data, query->text.length}, query->life,
                  false);
        else
            query->host->origins[query->is_secure].state = ROBOTS_UNSAVED;
        dispatch_parked(self, query->host);
        host_release(self, query->host);
    }
}
