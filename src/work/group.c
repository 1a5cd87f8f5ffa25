#include "work/executor.h"
#include <stdlib.h>
#include <weft/group.h>

struct weft_group {
    weft__crew crew;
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
    weft__crew_init(&group->crew, &(weft_pool_options){.workers = limit ? limit : SIZE_MAX},
                    __builtin_return_address(0));
    weft__crew_inherit(&group->crew);
    group->crew.group_ctx = ctx;
    return group;
}

weft_ctx *weft_group_ctx(weft_group *group)
{
    return group->crew.group_ctx;
}

int weft_group_go(weft_group *group, weft_task *task, void *arg)
{
    weft__job job = {task, group->crew.group_ctx, arg, NULL};
    return weft__crew_submit(&group->crew, &job, true);
}

int weft_group_try_go(weft_group *group, weft_task *task, void *arg)
{
    weft__job job = {task, group->crew.group_ctx, arg, NULL};
    return weft__crew_submit(&group->crew, &job, false);
}

int weft_group_wait(weft_group *group)
{
    return weft__crew_wait(NULL, &group->crew);
}

void weft_group_free(weft_group *group)
{
    if (!group)
        return;
    weft_ctx_cancel(group->crew.group_ctx, 0);
    weft__crew_destroy(&group->crew, "a group");
    weft_ctx_free(group->crew.group_ctx);
    weft__race_free(group);
}
