/* What this run has learnt of each host: its addresses, and whether it is worth asking. Safe on any fiber.
 * A host that nobody uses is remembered until a few thousand others have taken its place. */
#ifndef WEFT_CLI_JOB_HOSTS_H
#define WEFT_CLI_JOB_HOSTS_H

#include "crawl/robots.h"
#include "http/client.h"

#include <stdatomic.h>
#include <sys/queue.h>

typedef struct host {
    char *name;
    route route;

    weft_mutex lock; /**< Guards the health. */
    struct health {
        bool has_answered; /**< With any status. */
        bool has_served;   /**< With something other than a refusal. */
        unsigned failures; /**< To connect, in a row. */
        weft_time failing_since, refusing_since;
        weft_time given_up_until;
        result last_words; /**< What its untried requests end with until then. */
        bool set_aside;    /**< Its requests stay pending for the rest of the run. */
    } health;

    /** The rest that it has asked for. The work queue enforces that, but forgets it when it is stopped. */
    _Atomic weft_time paused_until;
    double crawl_delay; /**< In seconds. Only for the fiber that uses the store. */

    /** What robots.txt says over http and over https. Only for the fiber that uses the store. */
    struct origin {
        struct request *errand; /**< That is out for it. */
        robots *rules;
        result failure; /**< Without rules, what requests end with. Pending if the errand was recalled. */
        weft_time known_until;
    } origins[2];

    size_t users; /**< This and the link are the table's. */
    TAILQ_ENTRY(host) unused;
} host;

typedef struct host_table host_table;

host_table *host_table_new(void);
void host_table_free(host_table *table);

/** Each of these two needs its host_release(). */
host *host_acquire(host_table *table, const char *name);
host *host_retain(host_table *table, host *known);
void host_release(host_table *table, host *used);

/** Keeps the later of two pauses. */
void host_note_pause(host *resting, weft_duration pause);

#endif
