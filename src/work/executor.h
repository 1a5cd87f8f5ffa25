/* A crew as its submitters and its owner see it. crew_state.h says what one is. */
#ifndef WEFT_WORK_EXECUTOR_H
#define WEFT_WORK_EXECUTOR_H

#include "work/executor_state.h"

/* `options->workers` is set, and its stack size is valid. */
void weft__crew_init(weft__crew *crew, const weft_pool_options *options, const void *site);

/* Makes a new crew part of the calling task's. */
void weft__crew_inherit(weft__crew *crew);

/* As weft_pool_submit(), or without `waits` weft_pool_try_submit(). */
int weft__crew_submit_unwatched(weft__crew *crew, weft__job *job, bool waits);
int weft__crew_submit_watched(weft__crew *crew, weft__job *job, bool waits, const void *site) WEFT__COLD;

/* For a public function, whose caller is the site. */
#define weft__crew_submit(crew, job, waits)                                                           \
    (weft__races_watched() ? weft__crew_submit_watched(crew, job, waits, __builtin_return_address(0)) \
                           : weft__crew_submit_unwatched(crew, job, waits))

/* As weft_pool_wait() or weft_group_wait(). */
int weft__crew_wait(weft_ctx *ctx, weft__crew *crew);

void weft__crew_close(weft__crew *crew);

/* Closes the crew and waits for its workers; its memory can then go. `what` names it in a complaint. */
void weft__crew_destroy(weft__crew *crew, const char *what);

#endif
