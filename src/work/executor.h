/* An executor as its submitters and its owner see it. executor_state.h says what one is. */
#ifndef WEFT_WORK_EXECUTOR_H
#define WEFT_WORK_EXECUTOR_H

#include "work/executor_state.h"

/* `options->workers` is set, and its stack size is valid. */
void weft__executor_init(weft__executor *executor, const weft_pool_options *options, const void *site);

/* Makes a new executor part of the calling task's. */
void weft__executor_inherit(weft__executor *executor);

/* As weft_pool_submit(), or without `waits` weft_pool_try_submit(). */
int weft__executor_submit_plain(weft__executor *executor, weft__job *job, bool waits);
int weft__executor_submit_tsan(weft__executor *executor, weft__job *job, bool waits, const void *site) WEFT__COLD;

/* For a public function, whose caller is the site. */
#define weft__executor_submit(executor, job, waits)                                                      \
    (weft__tsan_active() ? weft__executor_submit_tsan(executor, job, waits, __builtin_return_address(0)) \
                         : weft__executor_submit_plain(executor, job, waits))

/* As weft_pool_wait() or weft_group_wait(). */
int weft__executor_wait(weft_ctx *ctx, weft__executor *executor);

void weft__executor_close(weft__executor *executor);

/* Closes the executor and waits for its workers, after which it may be freed. `what` names it in a fatal error. */
void weft__executor_destroy(weft__executor *executor, const char *what);

#endif
