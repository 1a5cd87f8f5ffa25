#include "callers.h"

static int unoptimised_inner(weft_waitgroup *gate)
{
    return weft_waitgroup_wait(NULL, gate);
}

static int unoptimised_outer(weft_waitgroup *gate)
{
    return unoptimised_inner(gate);
}

int unoptimised_task(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    return unoptimised_outer(arg);
}
