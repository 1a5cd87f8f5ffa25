/* A c-ares channel that any number of fibers use at once. Only its own task calls c-ares, and that task runs only while
 * somebody waits for an answer. */
#ifndef WEFT_HTTP_DIAL_CHANNEL_H
#define WEFT_HTTP_DIAL_CHANNEL_H

#include "dial/question.h"

#include <weft/group.h>

typedef struct weft__channel weft__channel;

/** Its task will run in `tasks`. Blocks. Returns 0 with one reference, -EINVAL for bad `servers`, or -ENOMEM. */
int weft__channel_new(const char *servers, weft_group *tasks, weft__channel **channel);
void weft__channel_hold(weft__channel *channel);
void weft__channel_drop(weft__channel *channel);

/** Sends the queries for `name`. Returns the question, for weft__channel_leave(), or NULL without memory. */
weft__question *weft__channel_ask(weft__channel *channel, const char *name);

/** Gives up the question, whether or not it has been answered. */
void weft__channel_leave(weft__question *question);

#endif
