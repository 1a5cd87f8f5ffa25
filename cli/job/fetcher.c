#include "job/fetcher.h"

#include "base/console.h"
#include "base/memory.h"
#include "store/sharing.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_HOSTS_NAMED = 20, FEW_REQUESTS = 8 };

/* How an item ends. After any other code its request has no result. */
enum { HAS_RESULT = 0, LAST_FAILURE_STANDS = 1, HOST_WAS_GIVEN_UP = 2, RECALLED = 3 };

/* How long to wait out a host that shows no sign of ever serving what it refuses: this, and a few of its pauses. */
#define SHORT_PATIENCE (20 * WEFT_SECOND)
#define PAUSES_BELIEVED 5
#define SLOW_FAILURE WEFT_SECOND

static void aim(request *moving, host *at, const char *url)
{
    moving->host = at;
    moving->step.url = url;
    moving->step.host = at->name;
    moving->step.route = &at->route;
}

request *request_new(fetcher *self, host *first, int64_t id, const char *url)
{
    size_t size = strlen(url) + 1;
    request *made = allocate(sizeof *made + size);
    made->id = id;
    made->step.first_url = memcpy(made->url, url, size);
    aim(made, host_retain(self->hosts, first), made->url);
    if (self->crawler)
        crawler_prepare(self->crawler, &made->step);
    return made;
}

void request_resume(request *made, const trail *progress)
{
    made->step.url = made->redirected_to = copy_of(progress->url);
    made->attempts_used = progress->attempts;
    made->redirects = progress->redirects;
    made->step.spent = progress->spent;
    made->step.left_origin = progress->left_origin;
    made->step.turned_to_get = progress->turned_to_get;
}

trail request_trail(const request *back)
{
    const hop *step = &back->step;
    return (trail){step->url,   back->attempts_used, back->redirects,
                   step->spent, step->left_origin,   step->turned_to_get};
}

void request_free(fetcher *self, request *old)
{
    host_release(self->hosts, old->host);
    result_clear(&old->result);
    target_list_free(&old->leads.targets);
    strbuf_free(&old->text);
    free(old->redirected_to);
    free(old);
}

void fetcher_halt(fetcher *self)
{
    weft_ctx_cancel(self->work, 0);
    weft_ctx_cancel(self->transfers, 0);
}

void fetcher_recall(fetcher *self, host *whose)
{
    weft_queue_drop_key(self->queue, whose->name, RECALLED);
}

void fetcher_set_aside(fetcher *self, host *whose, const char *why)
{
    if (!health_set_aside(whose))
        return;
    if (self->hosts_set_aside++ < MAX_HOSTS_NAMED)
        say("%s %s; its rows stay pending", whose->name, why);
    fetcher_recall(self, whose);
}

static int end_as_broken(request *ended, const char *cause, const char *detail)
{
    ended->result.outcome = OUTCOME_BROKEN;
    replace(&ended->result.cause, copy_of(cause));
    replace(&ended->result.error, formatted("%s: %s", cause, detail));
    return HAS_RESULT;
}

/* In a crawl the target of a redirect is a page like any other, so the store decides if it is still to be fetched. */
static int end_as_redirected(fetcher *self, request *ended, clean_url *target)
{
    ended->leads = crawler_redirect(self->crawler, target->text);
    url_free(target);
    return HAS_RESULT;
}

static int end_out_of_reach(request *errand, clean_url *target)
{
    result_clear(&errand->result);
    errand->result = (result){.outcome = OUTCOME_UNVERIFIED,
                              .cause = copy_of("moved to another host"),
                              .error = formatted("it has moved to %s; start there, or add --allow-host", target->text)};
    url_free(target);
    return HAS_RESULT;
}

static int follow(fetcher *self, weft_item *item, const char *location)
{
    request *moving = item->arg;
    hop *step = &moving->step;
    clean_url target;
    if (++moving->redirects > MAX_REDIRECTS)
        return end_as_broken(moving, "redirect loop", "still redirected after 20 hops");
    if (!url_clean(location, step->url, &target))
        return end_as_broken(moving, "bad redirect", target.problem);
    if (self->crawler && !moving->is_errand)
        return end_as_redirected(self, moving, &target);
    if (self->crawler && !crawler_may_contact(self->crawler, target.text))
        return end_out_of_reach(moving, &target);

    int status = moving->result.status;
    const char *method = hop_method(self->http, step);
    step->turned_to_get |= status == 303 ? strcmp(method, "HEAD") != 0 : status < 303 && strcmp(method, "POST") == 0;
    step->left_origin |=
        strcmp(target.host, step->host) != 0 || starts_with(target.text, "https") != starts_with(step->url, "https");
    step->spent += moving->answered - moving->sent;

    host *previous = moving->host;
    replace(&moving->redirected_to, target.text);
    aim(moving, host_acquire(self->hosts, target.host), target.text);
    bool changes_host = moving->host != previous;
    host_release(self->hosts, previous);
    free(target.host);
    if (self->shared && changes_host && !moving->is_errand)
        return RECALLED; /* for the holder of that host */
    if (settings_obeys_robots(self->settings) && !moving->is_errand)
        return RECALLED; /* to be started again, if the rules allow its new URL */
    return weft_item_move(item, step->host);
}

static int try_again(fetcher *self, weft_item *item)
{
    request *failed = item->arg;
    failed->step.spent = 0;
    /* The queue counts only its own attempts. */
    if (++failed->attempts_used > self->settings->retries && failed->attempts_before)
        return LAST_FAILURE_STANDS;
    return weft_item_retry(item, LAST_FAILURE_STANDS);
}

static int give_up_host(fetcher *self, request *refused)
{
    health_give_up(refused->host, &refused->result);
    weft_queue_drop_key(self->queue, refused->host->name, HOST_WAS_GIVEN_UP);
    return HAS_RESULT;
}

static int stop_waiting(fetcher *self, request *refused, weft_duration pause)
{
    if (self->settings->keep_going)
        return give_up_host(self, refused);
    double cap = (double)self->settings->max_wait / WEFT_SECOND;
    char *why =
        pause > self->settings->max_wait
            ? formatted("asks for a wait of %.0f s (%s with Retry-After), past the --max-wait of %g s",
                        (double)pause / WEFT_SECOND, refused->result.cause, cap)
            : formatted("keeps answering %s for longer than the --max-wait of %g s", refused->result.cause, cap);
    fetcher_set_aside(self, refused->host, why);
    free(why);
    return RECALLED;
}

/* `refusing` is how long the host has served nothing, and `pause` what it asks for now. */
static int wait_for_host(fetcher *self, weft_item *item, weft_duration refusing, weft_duration pause)
{
    request *refused = item->arg;
    weft_duration max_wait = self->settings->max_wait;
    bool out_of_time = refusing > max_wait - pause;
    if (out_of_time || (refusing - SHORT_PATIENCE) / PAUSES_BELIEVED > pause) {
        if (!health_has_served(refused->host))
            return give_up_host(self, refused);
        /* With only a few URLs left, it is more likely they that are refused than the host's quota that is spent. */
        weft_key_state state;
        weft_queue_get_key(self->queue, item->key, &state);
        if (state.waiting + state.running <= FEW_REQUESTS) {
            weft_queue_pause_key(self->queue, item->key, pause);
            return try_again(self, item);
        }
    }
    if (out_of_time)
        return stop_waiting(self, refused, pause);
    refused->step.spent = 0;
    return weft_item_throttled(item, LAST_FAILURE_STANDS, pause);
}

static int decide(fetcher *self, weft_item *item, const reply *seen)
{
    request *current = item->arg;
    weft_duration refusing = health_observe(current->host, seen, current->sent, self->settings->retries);
    weft_duration pause = seen->retry_after;
    if (pause > self->settings->max_wait)
        return stop_waiting(self, current, pause);
    if (pause)
        host_note_pause(current->host, pause);

    bool repeatable = hop_is_repeatable(self->http, &current->step);
    if (current->is_errand && seen->result.status == 503 && !pause)
        return try_again(self, item);
    if (seen->ending == HOP_THROTTLED && repeatable)
        return wait_for_host(self, item, refusing, pause);
    /* This request is not sent again, but the host's others still owe it a rest. */
    if (pause || seen->ending == HOP_THROTTLED)
        weft_queue_pause_key(self->queue, item->key, pause ? pause : WEFT_SECOND);

    if (seen->ending == HOP_REDIRECT)
        return follow(self, item, seen->location);
    /* Retries are a cheap way to learn if a dead host comes back, but not when each one has to time out. */
    if (seen->ending == HOP_UNREACHABLE && current->answered - current->sent >= SLOW_FAILURE &&
        health_standing(current->host) == HOST_GIVEN_UP)
        return give_up_host(self, current);
    if (seen->ending == HOP_UNREACHABLE || (seen->ending == HOP_FAILED && repeatable))
        return try_again(self, item);
    return HAS_RESULT;
}

/* Takes `text`. */
static int read_text(fetcher *self, request *served, strbuf text)
{
    if (served->is_errand) {
        strbuf_free(&served->text);
        served->text = text;
    } else {
        served->leads = crawler_read(self->crawler, served->step.url, text, &served->result);
    }
    return HAS_RESULT;
}

static int handle(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)ctx; /* a request in flight gets a little longer than the queue */
    fetcher *self = user;
    request *current = item->arg;
    host_standing standing = health_standing(current->host);
    if (standing == HOST_SET_ASIDE)
        return RECALLED;
    /* Requests that have begun use all their attempts, and so find out if the host comes back. */
    if (standing == HOST_GIVEN_UP && item->attempts == 1)
        return HOST_WAS_GIVEN_UP;

    if (self->shared && !store_term_holds(self->shared)) {
        fetcher_halt(self);
        return RECALLED;
    }

    current->attempts_used = current->attempts_before + item->attempts - 1;
    current->sent = weft_now();
    reply seen = http_hop(self->transfers, self->http, &current->step);
    current->answered = weft_now();
    result_clear(&current->result);
    current->result = seen.result;
    current->result.attempts = current->attempts_used + 1;
    current->result.elapsed_ms = (current->step.spent + current->answered - current->sent) / WEFT_MS;
    if (seen.ending == HOP_LOCAL_FAULT)
        stop_because(self->stop, seen.result.error);
    int verdict = seen.ending == HOP_LOCAL_FAULT || seen.ending == HOP_ABANDONED ? RECALLED : decide(self, item, &seen);
    free(seen.location);
    return seen.text.data ? read_text(self, current, seen.text) : verdict;
}

static void conclude(request *ended, int code)
{
    bool tried_here = ended->result.outcome != OUTCOME_PENDING && ended->result.status / 100 != 3;
    if (code == HOST_WAS_GIVEN_UP && !tried_here)
        health_last_words(ended->host, &ended->result);
    if (code == HAS_RESULT || code == LAST_FAILURE_STANDS || code == HOST_WAS_GIVEN_UP)
        ended->result.final_url = copy_of(ended->step.url);
    else
        result_clear(&ended->result);
}

static void finish(const weft_item *item, int code, void *user)
{
    fetcher *self = user;
    request *ended = item->arg;
    if (code == -ENOMEM || code == WEFT_EPANIC)
        stop_because(self->stop, weft_strerror(code));
    conclude(ended, code);
    weft_chan_send(NULL, self->returns, &ended);
}

bool fetcher_start(fetcher *self, request *wanted)
{
    wanted->attempts_before = wanted->attempts_used;
    host_standing standing = health_standing(wanted->host);
    int err = standing == HOST_USABLE ? weft_queue_add(NULL, self->queue, wanted->host->name, wanted) : RECALLED;
    if (err == -ENOMEM)
        stop_because(self->stop, weft_strerror(err));
    if (err)
        conclude(wanted, standing == HOST_GIVEN_UP ? HOST_WAS_GIVEN_UP : err);
    return !err;
}

void fetcher_init(fetcher *self, const settings *chosen, http_client *http, stopper *stop)
{
    *self = (fetcher){.settings = chosen, .http = http, .stop = stop, .hosts = host_table_new()};
    self->work = weft_ctx_new(stop->work);
    self->transfers = weft_ctx_new(stop->transfers);
    /* The buffer rides out a slow commit. Bodies are too large to pile up in it. */
    self->returns = allocated(weft_chan_new(sizeof(request *), chosen->keep_body ? 16 : 4096));
    /* wait_for_host() acts first. The queue's default is long enough for a --max-wait of up to half of it. */
    weft_duration patience = chosen->max_wait > WEFT_SECOND * 5 * 60 ? WEFT_FOREVER : 0;
    weft_queue_options options = {.handle = handle,
                                  .finish = finish,
                                  .user = self,
                                  .concurrency = http_client_concurrency(http),
                                  .key_concurrency = chosen->per_host,
                                  .rate = chosen->rate,
                                  .key_rate = chosen->rate_per_host,
                                  .attempts = (unsigned)chosen->retries + 1,
                                  .patience = patience,
                                  .name = "fetch"};
    self->queue = allocated(weft_queue_new(self->work, &options));
}

void fetcher_destroy(fetcher *self)
{
    weft_queue_free(self->queue);
    weft_chan_free(self->returns);
    host_table_free(self->hosts);
    weft_ctx_free(self->work);
    weft_ctx_free(self->transfers);
}
