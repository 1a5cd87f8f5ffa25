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

static char *origin_name(const host *host, bool secure)
{
    return formatted("%s://%s", secure ? "https" : "http", host->name);
}

/* The Crawl-delay still applies, until another file has been read. */
void robots_forget(scheduler *self, origin *forgotten)
{
    if (forgotten->rules)
        TAILQ_REMOVE(&self->parsed, forgotten, link);
    self->parsed_size -= robots_size(forgotten->rules);
    robots_free(forgotten->rules);
    replace(&forgotten->cause, NULL);
    replace(&forgotten->error, NULL);
    *forgotten = (origin){.delay = forgotten->delay};
}

static void set_delay(scheduler *self, host *host, origin *origin, double delay)
{
    if (origin->delay == delay)
        return;
    origin->delay = delay;
    double longer = host->origins[0].delay > host->origins[1].delay ? host->origins[0].delay : host->origins[1].delay;
    double limit = self->settings->rate_per_host;
    bool binds = longer > 1e-6 && (limit == 0 || 1 / longer < limit);
    weft_queue_set_key_rate(self->queue, host->name, binds ? 1 / longer : 0);
}

/* Takes `cause` and `error`. */
static void forbid(scheduler *self, host *host, origin *place, outcome which, char *cause, char *error)
{
    robots_forget(self, place);
    set_delay(self, host, place, 0);
    *place = (origin){ROBOTS_KNOWN, .cause = cause, .error = error, .outcome = which,
                      .known_until = weft_now() + REMEMBER_FOR};
    weft_mutex_lock(&host->lock);
    if (!policy_without_robots(&self->rules, &host->history, host->rows_left))
        host_keep_reason(host, formatted("cannot be asked (%s)", error));
    weft_mutex_unlock(&host->lock);
}

/* `is_internal` says that the file has just come from an internal address, and so may lead to others. */
static void learn(scheduler *self, host *host, bool secure, strview text, weft_duration life, bool is_internal)
{
    const settings *settings = self->settings;
    origin *origin = &host->origins[secure];
    references sitemaps = {0};
    robots *rules = robots_parse(text, settings->user_agent ? settings->user_agent : "weft", &sitemaps);
    const request *first = STAILQ_FIRST(&host->parked);
    while (first && url_is_https(first->progress.url) != secure)
        first = STAILQ_NEXT(first, link);
    if (self->crawler && first)
        crawler_add_sitemaps(self->crawler, self->changes, first->progress.url, &sitemaps, is_internal);
    references_free(&sitemaps);

    double delay = settings_obeys_robots(settings) ? robots_delay(rules) : 0;
    double cap = (double)settings->max_wait / WEFT_SECOND;
    if (delay > cap) {
        robots_free(rules);
        forbid(self, host, origin, OUTCOME_UNVERIFIED, copy_of("Crawl-delay too long"),
               formatted("Crawl-delay too long: robots.txt asks for %g s, past the --max-wait of %g s", delay, cap));
        return;
    }
    robots_forget(self, origin);
    set_delay(self, host, origin, delay);
    origin->state = ROBOTS_KNOWN;
    origin->rules = rules;
    origin->known_until = weft_now() + (life < REMEMBER_FOR ? life : REMEMBER_FOR);
    self->parsed_size += robots_size(rules);
    while (self->parsed_size > PARSED_BUDGET && !TAILQ_EMPTY(&self->parsed))
        robots_forget(self, TAILQ_FIRST(&self->parsed));
    TAILQ_INSERT_TAIL(&self->parsed, origin, link);
}

/* RFC 9309, 2.3.1: a file that is not there allows everything, and one that cannot be reached allows nothing. */
void robots_conclude(scheduler *self, request *fetch)
{
    host *host = fetch->owner;
    bool secure = url_is_https(fetch->url);
    const result *result = &fetch->result;
    int status = result->status;
    bool served = status / 100 == 2 && result->outcome == OUTCOME_OK;
    bool absent =
        status >= 300 && status < 500 && status != 408 && status != 429 && (status != 403 || !fetch->history.refusals);
    if (served || absent) {
        strview text = served ? (strview){fetch->text.data, fetch->text.length} : (strview){0};
        char *name = origin_name(host, secure);
        batch_save_robots(self->changes, name, text);
        free(name);
        learn(self, host, secure, text, REMEMBER_FOR, !fetch->progress.from_public);
    } else if (weft_ctx_err(self->work) || host_get_history(host).state != HOST_OPEN) {
        robots_forget(self, &host->origins[secure]);
    } else if (!settings_obeys_robots(self->settings)) {
        learn(self, host, secure, (strview){0}, REMEMBER_FOR, !fetch->progress.from_public);
    } else {
        /* A host that does not exist says more about its URLs than the file does. */
        bool definite = result->outcome == OUTCOME_BROKEN;
        const char *cause = result->cause ? result->cause : "its host is set aside";
        forbid(self, host, &host->origins[secure], definite ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED,
               formatted("%s%s", definite ? "" : "robots.txt: ", cause),
               formatted("robots.txt could not be read: %s", result->error ? result->error : cause));
    }
    dispatch_parked(self, host);
}

static void fetch_for(scheduler *self, const request *first)
{
    char *url = url_with_path(first->progress.url, "/robots.txt");
    request *fetch = request_new((claim_id){0}, url, NULL);
    free(url);
    fetch->is_robots = true;
    fetch->progress.left_origin = first->progress.left_origin;
    fetch->progress.from_public = first->is_guarded;
    request_adopt(self, fetch, first->host);
    STAILQ_INSERT_TAIL(&self->ready, fetch, link);
}

gate robots_check(scheduler *self, request *request)
{
    bool obeys = settings_obeys_robots(self->settings);
    if (!obeys && !(self->crawler && self->settings->sitemaps))
        return GATE_OPEN;
    const char *url = request->progress.url;
    origin *origin = &request->host->origins[url_is_https(url)];
    if (origin->state == ROBOTS_KNOWN && weft_now() >= origin->known_until)
        robots_forget(self, origin);
    if (origin->state == ROBOTS_UNKNOWN) {
        origin->state = ROBOTS_LOADING;
        APPEND(self->robots_wanted) = (robots_query){.origin = origin_name(request->host, url_is_https(url)),
                                                     .host = host_retain(request->host),
                                                     .is_secure = url_is_https(url)};
    } else if (origin->state == ROBOTS_UNSAVED) {
        origin->state = ROBOTS_FETCHING;
        fetch_for(self, request);
    }
    if (origin->state != ROBOTS_KNOWN)
        return GATE_WAIT;

    if (origin->rules) {
        TAILQ_REMOVE(&self->parsed, origin, link);
        TAILQ_INSERT_TAIL(&self->parsed, origin, link);
    }
    if (origin->rules && (!obeys || robots_allow(origin->rules, url)))
        return GATE_OPEN;
    request->result = (result){.outcome = origin->rules ? OUTCOME_SKIPPED : origin->outcome,
                               .cause = copy_of(origin->rules ? DISALLOWED_CAUSE : origin->cause),
                               .error = copy_of(origin->rules ? DISALLOWED_CAUSE : origin->error)};
    return GATE_SHUT;
}

/* Under a Crawl-delay, queued requests can wait for minutes, and would be sent by rules that have expired. */
void robots_tick(scheduler *self, host *each)
{
    for (origin *origin = each->origins; origin < each->origins + COUNT_OF(each->origins); origin++) {
        if (origin->delay > 0 && origin->state == ROBOTS_KNOWN && weft_now() >= origin->known_until) {
            robots_forget(self, origin);
            weft_queue_drop_key(self->queue, each->name, RECALLED);
        }
    }
}

void robots_prepare_exchange(scheduler *self, exchange *exchange)
{
    size_t count = self->robots_wanted.count < LOADS_AT_ONCE ? self->robots_wanted.count : LOADS_AT_ONCE;
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        APPEND(exchange->robots) = self->robots_wanted.items[i];
    self->robots_wanted.count -= count;
    memmove(self->robots_wanted.items, self->robots_wanted.items + count,
            self->robots_wanted.count * sizeof(robots_query));
}

void robots_apply_exchange(scheduler *self, exchange *exchange)
{
    FOR_EACH (query, exchange->robots) {
        if (query->life > 0 && !self->is_stopping)
            learn(self, query->host, query->is_secure, (strview){query->text.data, query->text.length}, query->life,
                  false);
        else
            query->host->origins[query->is_secure].state = ROBOTS_UNSAVED;
        dispatch_parked(self, query->host);
        host_release(self, query->host);
    }
}
