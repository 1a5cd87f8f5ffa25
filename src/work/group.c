#include "work/executor.h"
#include <stdlib.h>
#include <weft/group.h>

struct weft_group {
    weft__executor executor;
};

weft_group *weft_group_new(weft_ctx *parent, size_t limit)
{
    weft_group *group = malloc(sizeof *group);
    weft_ctx *ctx = weft_ctx_new(parent);
    if (!group || (weft_ctx_err(ctx) && !weft_ctx_err(parent))) {
        free(group);
        weft_ctx_free(ctx);
        return NULL;
    }
    weft__executor_init(&group->executor, &(weft_pool_options){.workers = limit ? limit : SIZE_MAX},
                        __builtin_return_address(0));
    weft__executor_inherit(&group->executor);
    group->executor.group_ctx = ctx;
    return group;
}

weft_ctx *weft_group_ctx(weft_group *group)
{
    return group->executor.group_ctx;
}

int weft_group_go(weft_group *group, weft_task *task, void *arg)
{
    weft__job job = {task, group->executor.group_ctx, arg, NULL};
    return weft__executor_submit(&group->executor, &job, true);
}

int weft_group_try_go(weft_group *group, weft_task *task, void *arg)
{
    weft__job job = {task, group->executor.group_ctx, arg, NULL};
    return weft__executor_submit(&group->executor, &job, false);
}

int weft_group_wait(weft_group *group)
{
    return weft__executor_wait(NULL, &group->executor);
}

void weft_group_free(weft_group *group)
{
    if (!group)
        return;
    weft_ctx_cancel(group->executor.group_ctx, 0);
    weft__executor_destroy(&group->executor, "a group");
    weft_ctx_free(group->executor.group_ctx);
    weft__race_free(group);
}
