/* The two queries for one name, A and AAAA. c-ares cannot cancel a single query, so a question outlasts an asker who
 * gives up: the asker and each query hold a reference. */
#ifndef WEFT_HTTP_DIAL_QUESTION_H
#define WEFT_HTTP_DIAL_QUESTION_H

#include "dial/names.h"

#include <stdatomic.h>
#include <weft/waitgroup.h>

typedef struct weft__question weft__question;

typedef struct weft__answer {
    weft__question *question;
    weft_waitgroup pending;
    /** Its store in weft__answer_arrive() publishes the fields below to search.c, which loads it. */
    atomic_bool has_arrived;
    int err; /**< As from weft_resolver_look_up(). If it is 0, there are addresses. */
    int ttl; /**< The least, in seconds. */
    size_t count;
    weft_ip addresses[WEFT__MAX_PER_FAMILY];
} weft__answer;

struct weft__question {
    weft__answer v4, v6;
    atomic_int references;
    struct weft__channel *channel;
    weft__question *next; /**< In the channel's queue. */
    char name[];
};

/** Comes with all three references. Returns NULL without memory. */
weft__question *weft__question_new(const char *name);
void weft__question_drop(weft__question *question);

/** Stores c-ares's result for a query, wakes the asker, and drops the query's reference. Never waits. */
void weft__answer_arrive(weft__answer *answer, int status, const unsigned char *message, int size);

#endif
