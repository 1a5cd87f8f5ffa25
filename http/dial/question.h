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
    atomic_bool has_arrived; /**< Publishes the fields below. */
    int err;                 /**< As from weft_resolver_look_up(). If it is 0, there are addresses. */
    int ttl;                 /**< The least, in seconds. */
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

/** Takes what c-ares made of a query, wakes the asker, and drops the query's reference. Never waits. */
void weft__answer_arrive(weft__answer *answer, int status, const unsigned char *message, int size);

#endif
