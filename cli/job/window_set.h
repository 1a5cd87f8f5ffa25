/* What windows.c and handover.c share. */
#ifndef WEFT_CLI_JOB_WINDOW_SET_H
#define WEFT_CLI_JOB_WINDOW_SET_H

#include "job/denials.h"
#include "job/windows.h"

typedef struct window {
    lease lease;
    host *host;
    size_t out, growth;
    size_t reach;          /* adds to its size for one claim */
    bool has_more;         /* the store may have requests to claim */
    bool has_unfinished;   /* a claimed request stays pending */
    bool is_leaving;       /* it starts nothing more, so that another worker can have the host */
    weft_time noted_pause; /* these two are what the store knows of the host's rest */
    weft_duration noted_gap;
    denials denials;
    struct window_list *list; /* hungry, idle, or NULL if it only waits for its requests */
    TAILQ_ENTRY(window) link, among_all;
} window;

TAILQ_HEAD(window_list, window);

struct window_set {
    store *job;
    fetcher *sender;
    record_sink sink;
    void *by_host;
    struct window_list hungry, idle, all;
    size_t count, idle_count, out, growth;
    size_t ample_size;
    uint64_t noted_throttles; /* the queue's count, when stalled hosts were last looked for */
    size_t wanted_hosts;      /* to be busy at once */
    bool may_lease;           /* the store may have a host without a holder */
    int64_t first_host;       /* that got a credential; 0 before that, and -1 after the warning */
};

/** Puts a window where it now belongs. */
void window_review(window_set *set, window *open);

/** Ends the lease of a window that has no request out. */
void window_close(window_set *set, window *open);

/** How many may be leased at once. */
size_t windows_most_hosts(const window_set *set);

#endif
