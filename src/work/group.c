#include "work/crew.h"
#include <stdlib.h>
#include <weft/group.h>

struct weft_group {
    weft__crew crew;
    weft_ctx *ctx;
    _Atomic int first_error;
};

static void keep_first(_Atomic int *first, int err)
{
    int none = 0;
    atomic_compare_exchange_strong(first, &none, err);
}

static void cancel_on_failure(weft__crew *crew, int result)
{
    weft_group *group = WEFT__OWNER(crew, weft_group, crew);
    keep_first(&group->first_error, result);
    /* Every failing task cancels, so that none frees its slot for a blocked submitter while the group is live. */
    weft_ctx_cancel(group->ctx, group->first_error);
}

weft_group *weft_group_new(weft_ctx *parent, size_t limit)
{
    weft_group *group = malloc(sizeof *group);
    weft_ctx *ctx = weft_ctx_new(parent);
    if (!group || (weft_ctx_err(ctx) && !weft_ctx_err(parent))) {
        free(group);
        weft_ctx_free(ctx);
        return NULL;
    }
    weft__crew_init(&group->crew, &(weft_pool_options){.workers = limit ? limit : SIZE_MAX},
                    __builtin_return_address(0));
    weft__crew_inherit(&group->crew);
    group->crew.on_failure = cancel_on_failure;
    group->ctx = ctx;
    atomic_init(&group->first_error, 0);
    return group;
}

weft_ctx *weft_group_ctx(weft_group *group)
{
    return group->ctx;
}

static int submit(weft_group *group, weft_task *task, void *arg, bool waits)
{
    return weft__crew_submit(&group->crew, &(weft__job){task, group->ctx, arg, NULL}, waits);
}

/* A submitter that waited cannot leave word of its refusal: the group may be gone by then. */
static int first_refusal(weft_group *group)
{
    weft__crew *crew = &group->crew;
    weft__acquire(&crew->lock);
    int err = crew->first_refusal || !crew->unadmitted ? crew->first_refusal : weft_ctx_err(group->ctx);
    weft__release(&crew->lock);
    return err;
}

int weft_group_go(weft_group *group, weft_task *task, void *arg)
{
    return submit(group, task, arg, true);
}

int weft_group_try_go(weft_group *group, weft_task *task, void *arg)
{
    return submit(group, task, arg, false);
}

int weft_group_wait(weft_group *group)
{
    int err = weft__crew_wait(NULL, &group->crew);
    if (!err)
        err = group->first_error;
    return err ? err : first_refusal(group);
}

void weft_group_free(weft_group *group)
{
    if (!group)
        return;
    weft_ctx_cancel(group->ctx, 0);
    weft__crew_destroy(&group->crew, "a group");
    weft_ctx_free(group->ctx);
    free(group);
}
