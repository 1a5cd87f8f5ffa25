/* The scheduler's state, and the calls between its files. Only schedule/ includes this. */
#ifndef WEFT_CLI_SCHEDULE_STATE_H
#define WEFT_CLI_SCHEDULE_STATE_H

#include "host/outage.h"
#include "schedule/hosts.h"

/** Several canaries are kept, so that a few that have gone down do not look like an outage. Silent addresses are a
 *  small cache, in which a miss only costs one request a silent connection. */
enum { CANARIES = 8, SILENT_ADDRESSES = 256 };

/** The code with which a host's requests are taken back from the work queue, to be dispatched again. */
enum { RECALLED = 1 };

/** The two things that can be down. */
typedef enum { LAYER_NAMES, LAYER_CONNECTIONS, LAYERS } layer;

typedef struct host_probe {
    probe probe;
    host *host; /**< NULL for a canary. */
    weft_duration delay;
    weft_time began, ended;
    STAILQ_ENTRY(host_probe) link;
} host_probe;

typedef struct {
    outage_watch watch;
    STAILQ_HEAD(, host_probe) unconfirmed; /**< Final probes that failed, the oldest first. */
    weft_time down_since;                  /**< When the outage began, once the user has been told of it; or 0. */
} layer_state;

struct scheduler {
    /* These do not change, and any fiber may use them. */
    const settings *settings;
    const store *store;
    http_client *http;
    crawler *crawler;
    header_command *command; /**< Or NULL. */
    stopper *stop;
    policy rules;
    size_t concurrency;
    bool is_shared;
    weft_ctx *work, *transfers; /**< Those of `stop`, and also cancelled by scheduler_halt(). */
    weft_queue *queue, *probes;
    weft_chan *returns, *probe_returns; /**< Of pointers to requests, and to host probes. */
    scheduler_channels channels;

    /* Shared with the attempts. */
    _Atomic weft_time connected;     /**< The latest start of a hop that made a connection. */
    _Atomic weft_time excused_until; /**< As in the connections' outage_watch; WEFT_FOREVER while they are down. */
    _Atomic weft_time last_tick;

    batch *changes;
    bool is_stopping, is_exchanging, is_reading;
    lease_status lease_status;
    scheduler_report report;
    size_t requests, queued, probing; /**< Requests in memory; those in the work queue; and probes under way. */

    size_t pauses_announced;
    size_t proxy_failures; /**< Hosts that were set aside for the proxy since the last answer. */

    request_list ready; /**< Requests that were made during a dispatch, for dispatch_ready(). */

    /* hosts.c */
    hash_table by_name;
    host_list used, unused;
    size_t unused_count;

    /* windows.c */
    hash_table by_id;
    /** Leased hosts that need a claim; that are done; and that are done but for rows that stay pending. */
    host_list to_refill, idle, kept;
    size_t leases, busy, kept_count;
    size_t busy_wanted;             /**< How many busy hosts it takes to fill the slots. */
    size_t stalled, stalled_before; /**< Hosts that only refuse, counted in this tick and in the one before. */
    bool may_lease;                 /**< The store may have a host without a holder. */
    bool has_free_slots;            /**< Slots were free at the last tick, and not because of --rate. */
    int cpu_short_ticks;            /**< For this many more ticks, the CPU counts as what limits the run. */
    double usual_backlog;

    /* robots_gate.c */
    TAILQ_HEAD(, origin) parsed; /**< The least recently used first. */
    size_t parsed_size;
    VECTOR(robots_query) robots_wanted;

    /* kept_cookies.c */
    struct kept_jar {
        int64_t request;
        weft_cookies *cookies;
    } * kept_jars;

    /* probes.c */
    struct silent_address {
        uint64_t hash;
        weft_time until;
    } silent_addresses[SILENT_ADDRESSES];

    /* network.c */
    layer_state layers[LAYERS];
    request_list unconfirmed;
    weft_time last_answer;     /**< The latest answer, or the latest moment at which none was awaited. */
    weft_duration quiet_limit; /**< After this long without an answer, canaries are probed. */
    struct canary {
        char *name, *addresses;
    } canaries[CANARIES]; /**< The latest to answer first. */
};

/* attempt.c: on the work queue's fibers. */

weft_queue *attempt_queue_new(scheduler *self);

/** Whether its first hop carries a credential, so that being turned away may be that credential's fault. */
bool request_has_credential(const scheduler *self, const request *request);

/* redirect.c: on the same fibers. */

/** Takes a finished request whose hop was redirected. It goes on to `location`, unless that ends it. */
void redirect_follow(const scheduler *self, request *request, const hop *hop, const char *location);

/** Has the next hop be the request's first again, since the URL that a redirect gave may have run out. */
void redirect_return_to_start(request *request);

/* tokens.c: --header-command. The first two run on the same fibers. */

/** Waits for the hop's token, if it needs one. Returns false if the request is to leave the work queue unsent. */
bool tokens_attach(scheduler *self, request *request, hop *hop);

/** Whether the request was refused for its token, and is to be sent again with another. May wait a moment. */
bool tokens_resend(scheduler *self, request *request, const hop *hop, reply *reply);

/** Whether a held request was refused by a token that may have been bad, and a later one has been seen to work. */
bool tokens_have_improved(const scheduler *self, const request *held);

/** Whether some of a host's held requests were refused because the command's tokens no longer work. */
bool tokens_are_at_fault(const scheduler *self, const denials *denials);

/* log.c: what -v says of the scheduler's decisions. */

void log_decision(const scheduler *self, const request *request, const hop *hop, const reply *reply, decision decision);
void log_result(const request *request);

/* guard.c: which requests are kept from internal addresses. */

bool guard_applies(const scheduler *self, const request *request);

/** Whether it may connect to none of its host's known addresses. It then has its result. */
bool guard_refuses(const scheduler *self, request *request);

/* kept_cookies.c: the jars of requests that are handed on. */

void cookies_keep(scheduler *self, request *request);
void cookies_restore(scheduler *self, request *request);
void cookies_free(scheduler *self);

/* dispatch.c: where a request goes next. */

/** Takes a new request of `owner`. */
void request_adopt(scheduler *self, request *request, host *owner);

/** Undoes request_adopt(). The caller frees or keeps the request. */
void request_disown(scheduler *self, request *request);

/** Queues, parks, finishes or drops a request that is ready. */
void dispatch_request(scheduler *self, request *request);

/** Dispatches the requests that are in the list now. They may join it again. */
void dispatch_all(scheduler *self, request_list *requests);

/** Dispatches the requests that are parked at a host, after something about it has changed. */
void dispatch_parked(scheduler *self, host *host);

/** Dispatches the requests in `ready`, until there are none. */
void dispatch_ready(scheduler *self);

/** After a change of a host's state, recalls its queued requests if it has closed, or dispatches its parked ones if it
 *  has opened. */
void dispatch_for_state(scheduler *self, host *host);

/** Takes a request from the work queue. */
void dispatch_return(scheduler *self, request *request);

/* results.c: how a request ends. */

/** Takes a request that has its result. */
void results_take(scheduler *self, request *request);

/** Takes a request that gets no result in this run. `host` is the host that was set aside, if that is the reason. */
void results_leave_pending(scheduler *self, request *request, host *host);

/** Decides on the denied requests of a host, once nothing is under way that could explain them. */
void results_settle_denials(scheduler *self, host *owner);

/* windows.c: leases and claims. */

/** Updates a leased host's counts, and moves it to the list that it now belongs in. */
void window_review(scheduler *self, host *host);

/** Whether an exchange could bring work, or end leases. */
bool windows_want_exchange(const scheduler *self);

/** Ends idle leases, and asks for hosts and requests. `has_new_rows` says that rows have been added. */
void windows_prepare_exchange(scheduler *self, exchange *exchange, bool has_new_rows);
void windows_apply_exchange(scheduler *self, exchange *exchange);

/** Once a tick, windows_tick() decides how many hosts to lease, and window_tick() then resizes each window. */
void windows_tick(scheduler *self);
void window_tick(scheduler *self, host *each);

/* robots_gate.c */

typedef enum { GATE_OPEN, GATE_WAIT, GATE_SHUT } gate;

/** Whether robots.txt lets the request start. GATE_WAIT means that the file has been asked for, and GATE_SHUT that the
 *  request has its result. */
gate robots_check(scheduler *self, request *request);

/** Takes the request for a robots.txt, with its result or without. */
void robots_conclude(scheduler *self, request *fetch);

/** Recalls the host's queued requests once the file that named its Crawl-delay has expired. */
void robots_tick(scheduler *self, host *each);

void robots_prepare_exchange(scheduler *self, exchange *exchange);
void robots_apply_exchange(scheduler *self, exchange *exchange);
void robots_forget(scheduler *self, origin *forgotten);

/* probes.c: look-ups and trial connections. */

weft_queue *probe_queue_new(scheduler *self);

/** Finds out how to reach a host, at once if that needs no look-up. */
void probe_route(scheduler *self, host *host, const char *url);

/** Starts a probe of a host that needs one, unless it has one. */
void probe_host(scheduler *self, host *host);

/** Looks up a host that is in use again, if its addresses are old. */
void probe_refresh(scheduler *self, host *host);

/** Probes one layer of a canary, at once. */
void probe_canary(scheduler *self, const struct canary *asked, layer which);

/** Notes that a connection to the host stayed silent. */
void probe_note_silence(scheduler *self, host *host);

void probe_return(scheduler *self, host_probe *probe);

/** Gives the host up for its last probe, unless that is excused. */
void probe_conclude(scheduler *self, host_probe *probe, bool is_excused);

/* network.c: whose fault a failure is. */

/** A longer gap between two ticks means that this process was suspended, as by Ctrl-Z. */
#define FREEZE (2 * WEFT_SECOND)

/** The canary's root URL, which the caller frees. */
char *canary_url(const struct canary *asked);

/** Whether its name needs a look-up, so that it can test the DNS. */
bool canary_has_name(const scheduler *self, const struct canary *asked);

void network_add_canary(scheduler *self, const char *name, const char *addresses);
void network_note_answer(scheduler *self, weft_time when);
void network_note_probe(scheduler *self, const host_probe *finished);
bool network_excuses(scheduler *self, const host_probe *probe);

/** Sets aside a host that the proxy fails to reach, so that its rows stay pending. Needs the host's lock. */
void network_blame_proxy(host *host, const result *failure);

/** Counts such a host, and stops the run if the proxy seems to lead nowhere. */
void network_note_proxy_failure(scheduler *self);

/** These keep a failure until it is known whose it is. */
void network_confirm_request(scheduler *self, request *request);
void network_confirm_probe(scheduler *self, host_probe *probe);

/** Probes canaries, tells the user of an outage, and passes on the failures that have their verdict. */
void network_tick(scheduler *self);

void network_free(scheduler *self);

#endif
