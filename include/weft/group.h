/* A group runs the parts of one job, which succeed or fail together: the first error cancels the rest. */
#ifndef WEFT_GROUP_H
#define WEFT_GROUP_H

#include <weft/error.h>

typedef struct weft_group weft_group;

/** A group below `parent` that runs at most `limit` tasks at once; 0 is no limit. Returns NULL without memory. */
WEFT_API weft_group *weft_group_new(weft_ctx *parent, size_t limit);

/** The context that the group's tasks get, borrowed until weft_group_free(). The first error cancels it, and is its
 *  cause. */
WEFT_API weft_ctx *weft_group_ctx(weft_group *group);

/** Starts `task`, waiting for a slot. Slots go to tasks in the order of acceptance. One of the group's own tasks
 *  never waits here, nor does a task of a group that it made: theirs is queued.
 *  Returns 0, or a refusal: the error of the group's context, or -ENOMEM. */
WEFT_API int weft_group_go(weft_group *group, weft_task *task, void *arg);

/** The same without waiting: WEFT_EAGAIN if there is no slot, which weft_group_wait() does not report. */
WEFT_API int weft_group_try_go(weft_group *group, weft_task *task, void *arg);

/** Waits until every accepted task has ended. Returns the first task's error (WEFT_EPANIC for a panic), else the first
 *  refusal, else 0; and WEFT_EDEADLOCK at once to one of the group's own tasks. After 0 it can be used again. */
WEFT_API int weft_group_wait(weft_group *group);

/** Cancels the group, waits for its tasks, and frees it. Aborts if one of them is the caller. */
WEFT_API void weft_group_free(weft_group *group);

#endif
