#include "job/gate.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* After this long the store is asked again, which knows when its copy is too old. */
#define REMEMBER_FOR (3600 * WEFT_SECOND)

static bool is_secure(const request *wanted)
{
    return starts_with(wanted->step.url, "https");
}

static struct origin *origin_of(const request *wanted)
{
    return &wanted->host->origins[is_secure(wanted)];
}

static char *origin_name(const request *wanted)
{
    return formatted("%s://%s", is_secure(wanted) ? "https" : "http", wanted->host->name);
}

static void forget(struct origin *place)
{
    robots_free(place->rules);
    result_clear(&place->failure);
    *place = (struct origin){.known_until = weft_now() + REMEMBER_FOR};
}

static void apply_delay(fetcher *sender, const request *first)
{
    const settings *chosen = sender->settings;
    struct origin *place = origin_of(first);
    double delay = robots_delay(place->rules);
    double cap = (double)chosen->max_wait / WEFT_SECOND;
    if (delay > cap) {
        forget(place);
        place->failure =
            (result){.outcome = OUTCOME_UNVERIFIED,
                     .cause = copy_of("Crawl-delay too long"),
                     .error = formatted("Crawl-delay too long: robots.txt asks for %g s, past the --max-wait of %g s",
                                        delay, cap)};
    } else if (delay > 1e-6 && (!chosen->rate_per_host || 1 / delay < chosen->rate_per_host)) {
        weft_queue_set_key_rate(sender->queue, first->host->name, 1 / delay);
        first->host->crawl_delay = delay;
    }
}

/* Makes `text` the rules for the origin of `first`. */
static void learn(fetcher *sender, const request *first, strview text)
{
    const settings *chosen = sender->settings;
    references sitemaps = {0};
    robots *rules = robots_parse(text, chosen->user_agent ? chosen->user_agent : "weft", &sitemaps);
    forget(origin_of(first));
    origin_of(first)->rules = rules;
    if (sender->crawler)
        crawler_add_sitemaps(sender->crawler, first->step.url, &sitemaps);
    references_free(&sitemaps);
    if (settings_obeys_robots(chosen))
        apply_delay(sender, first);
}

static bool recall(fetcher *sender, store *job, const request *first)
{
    char *name = origin_name(first);
    strbuf text = {0};
    bool saved = store_load_robots(job, name, &text);
    if (saved)
        learn(sender, first, (strview){text.data, text.length});
    strbuf_free(&text);
    free(name);
    return saved;
}

/* RFC 9309, 2.3.1: a file that is not there allows everything, and one that cannot be reached allows nothing. */
static void conclude(fetcher *sender, store *job, const request *first, const request *errand)
{
    const result *ending = &errand->result;
    int status = ending->status;
    bool served = status / 100 == 2 && ending->outcome == OUTCOME_OK;
    bool absent = status >= 300 && status < 500 && status != 408 && status != 429;
    if (served || absent) {
        strview text = served ? (strview){errand->text.data, errand->text.length} : (strview){0};
        char *name = origin_name(first);
        store_save_robots(job, name, text);
        free(name);
        learn(sender, first, text);
    } else if (ending->outcome == OUTCOME_PENDING) {
        forget(origin_of(first));
    } else if (!settings_obeys_robots(sender->settings)) {
        learn(sender, first, (strview){0});
    } else {
        /* A host that does not exist says more about its URLs than the file does. */
        bool definite = ending->outcome == OUTCOME_BROKEN;
        char *cause = ending->cause ? copy_of(ending->cause) : formatted("HTTP %d", status);
        forget(origin_of(first));
        origin_of(first)->failure =
            (result){.outcome = definite ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED,
                     .cause = formatted("%s%s", definite ? "" : "robots.txt: ", cause),
                     .error = formatted("robots.txt could not be read: %s", ending->error ? ending->error : cause)};
        free(cause);
    }
}

static size_t bytes_to_read(const settings *chosen, const char *url, const char *content_type)
{
    (void)chosen, (void)url, (void)content_type;
    return MAX_ROBOTS_SIZE;
}

static void send_errand(fetcher *sender, store *job, const request *first)
{
    const char *page = first->step.url;
    char *url = formatted("%.*s/robots.txt", (int)(strchr(strstr(page, "//") + 2, '/') - page), page);
    request *errand = request_new(sender, first->host, 0, url);
    free(url);
    errand->is_errand = errand->step.turned_to_get = errand->step.drops_body = true;
    errand->step.left_origin = first->step.left_origin;
    errand->step.bytes_to_read = bytes_to_read;
    STAILQ_INIT(&errand->waiting);
    if (fetcher_start(sender, errand)) {
        origin_of(first)->errand = errand;
        return;
    }
    conclude(sender, job, first, errand);
    request_free(sender, errand);
}

static void refuse(request *wanted, const result *why)
{
    wanted->result = (result){.outcome = why->outcome,
                              .final_url = wanted->redirects ? copy_of(wanted->step.url) : NULL,
                              .cause = copy_of(why->cause),
                              .error = copy_of(why->error)};
}

bool gate_start(fetcher *sender, store *job, request *wanted)
{
    static const result disallowed = {
        .outcome = OUTCOME_SKIPPED, .cause = "disallowed by robots.txt", .error = "disallowed by robots.txt"};
    bool obeys = settings_obeys_robots(sender->settings);
    if (!obeys && !(sender->crawler && sender->settings->sitemaps))
        return fetcher_start(sender, wanted);

    struct origin *place = origin_of(wanted);
    if (!place->errand && weft_now() >= place->known_until && !recall(sender, job, wanted))
        send_errand(sender, job, wanted);
    if (place->errand) {
        STAILQ_INSERT_TAIL(&place->errand->waiting, wanted, link);
        return true;
    }
    if (place->rules && (!obeys || robots_allow(place->rules, wanted->step.url)))
        return fetcher_start(sender, wanted);
    refuse(wanted, place->rules ? &disallowed : &place->failure);
    return false;
}

void gate_receive(fetcher *sender, store *job, request *errand, request_list *freed)
{
    if (errand->result.outcome == OUTCOME_PENDING && fetcher_start(sender, errand))
        return;
    conclude(sender, job, STAILQ_FIRST(&errand->waiting), errand);
    STAILQ_CONCAT(freed, &errand->waiting);
    request_free(sender, errand);
}
