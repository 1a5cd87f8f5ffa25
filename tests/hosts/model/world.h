/* Runs the program's scheduler, policy and work queue in the simulator, against modelled servers and a job in memory.
 * Time is virtual, so upper bounds on it are exact. Each run prints its seed and its figures. To try other seeds:
 *
 *     FIRST_SEED=100 SEEDS=500 build/tests/hosts/test_hosts_mixes
 *
 * Whatever the test, a run fails if it breaks a limit on requests at once, gives a row two results, calls a row ok that
 * was not served, ends a row untried while its host can be reached, sends a POST twice, or does not end. */
#ifndef TESTS_HOSTS_MODEL_WORLD_H
#define TESTS_HOSTS_MODEL_WORLD_H

#include "base/stop.h"
#include "base/vector.h"
#include "http/dns_pace.h"
#include "model/result.h"
#include "options/settings.h"
#include "support/test.h"

#define SECONDS(count) ((weft_duration)((count) * (double)WEFT_SECOND))

/** On the world's clock, which starts at 0 and goes on from run to run. Zeroed is never. */
typedef struct {
    weft_time from, till;
} period;

typedef enum {
    REACHABLE,
    NO_NAME,
    CLOSED,  /**< Connections fail at once. */
    SILENT,  /**< They get no answer. */
    HANGING, /**< They succeed, and requests get no answer. */
    BUSY,    /**< Requests get 503, */
    ERRING,  /**< or 500, */
    MIXED,   /**< or 502 and 503 at random. */
} condition;

typedef struct {
    int ok, failed, pending;
    int untried;            /**< Of the failed, those that the server never saw. */
    int good_failed;        /**< Of the failed, those that are not bad rows. */
    int requests, refusals; /**< The second are for the quota or the width. */
    int early;              /**< Requests that began within a pause that it had named, or within its Crawl-delay. */
    int peak;               /**< Requests at once to one address. */
    int robots;             /**< Requests for robots.txt. */
    int tried;              /**< Rows that it has seen. */
    weft_time last_ok;
    weft_time finished; /**< When its last result was committed. */
} tally;

/** A kind of server. Zero means no such trait. */
typedef struct {
    int hosts; /**< Default 1. */
    int rows;  /**< Of each. */
    bool shares_address;
    weft_duration latency; /**< Default 20 ms. */

    condition fault;
    period faulty; /**< Default: always. */

    int quota; /**< Requests for each address: a second by a token bucket, or in each window. */
    weft_duration window;
    int width;          /**< Requests at once. */
    int refusal;        /**< Its status for those two. Default 429. */
    bool names_pause;   /**< By Retry-After. */
    bool tells_quota;   /**< By RateLimit headers. */
    double crawl_delay; /**< In its robots.txt. */

    int bad_from, bad_till, bad_every; /**< Rows that always get */
    int bad_status;                    /**< this, by default 503, */
    weft_duration bad_pause;           /**< with this Retry-After. */
    int good_every;                    /**< Rows that are not bad after all. */
    int redirect;                      /**< Every row moves to the host with this number plus one. */

    bool needs_login; /**< It answers 401 once it has served */
    int login_lasts;  /**< this many. */

    tally seen; /**< Over all of its hosts, and all runs. */
} server;

typedef struct {
    int number;
    double tokens;
    weft_time refilled;
    int active, serving; /**< Requests, and of those the ones that it has not refused. */
} address;

typedef struct {
    int sent, position; /**< It is claimed in the order of `position`. */
    bool was_served;
    outcome outcome;
} site_row;

/** One host. */
typedef struct {
    server *kind;
    char name[32];
    address own_address, *address;
    int active, idle_connections, served;
    period pause;
    weft_time last_start;

    /* What the job knows. */
    site_row *rows;
    VECTOR(int) order; /**< The row at each position. */
    int pending;
    enum { SITE_FREE, SITE_LEASED, SITE_SET_ASIDE } state;
    bool answered;
    weft_time rests_until;
} site;

typedef struct {
    settings settings; /**< The program's defaults. */
    server *servers;

    period offline, without_dns;
    bool drops_packets; /**< While offline, nothing fails at once. */
    period short_of_cpu;
    period frozen;           /**< The process is stopped. */
    int resolver_quota;      /**< Look-ups a second. */
    weft_duration interrupt; /**< A run is stopped after this long. */

    /* Of the latest run. */
    weft_duration took;
    size_t hosts_set_aside;
    bool gave_up; /**< It stopped for trouble of its own. */
    strbuf said;
    tally total;                     /**< Of rows and requests, over all runs. */
    weft_duration longest_probe_gap; /**< While the network or the DNS was down, from the first probe on. */

    /* The model's own. */
    uint64_t seed, random;
    size_t server_count;
    site *sites;
    int site_count, active;
    weft_time clock, epoch; /**< The first is the world's time between runs; the second the simulator's at its 0. */
    weft_time last_probe;
    weft_mutex look_up_turn;
    address resolver;
    dns_pace pace;
} world;

/** Runs the statement after it for each seed, with a new job for copies of the servers. */
#define EACH_WORLD(name, ...)   \
    for (world * (name) = NULL; \
         ((name) = next_world(name, 2, (server[]){__VA_ARGS__}, sizeof((server[]){__VA_ARGS__}) / sizeof(server)));)

/** Frees `last`. Returns NULL after `seeds` worlds, or a tenth of them under a sanitizer. */
world *next_world(world *last, int seeds, const server *servers, size_t count);

/** The seed of the world after `last`, which may be NULL. */
uint64_t next_seed(const world *last);

/** Runs the job, or resumes it. */
void run(world *web);

/* For the model's own files. */

extern world *the_world;

weft_time world_now(void);
bool is_within(period when, weft_time moment);
condition condition_of(const site *asked);
bool is_bad_row(const server *kind, int row);

/** Puts a row behind the others of its host. */
void job_enqueue(site *owner, int row);

/** Takes a token if there is one. */
bool take_token(address *at, int quota, weft_duration window);

site *site_named(const char *name);

/** Takes `text`. */
void add_text(strbuf *to, char *text);

typedef struct {
    int status;
    weft_duration retry_after, reset;
    int remaining;
    bool is_refusal, pauses_host;
} response;

/** What the server says to a request that arrives now. */
response respond(site *asked, int row);

struct batch;
void job_commit(const struct batch *changes);

#endif
