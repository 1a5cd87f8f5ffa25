#include <stdio.h>
#include <weft/weft.h>

static int look_up(weft_ctx *ctx, void *name)
{
    int err = weft_sleep(ctx, 10 * WEFT_MS); /* parks this fiber, and no thread */
    if (!err)
        printf("found %s\n", (char *)name);
    return err;
}

int main(void)
{
    char *names[] = {"warp", "weft", "shuttle", "loom"};
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 30 * WEFT_SECOND);
    weft_group *group = weft_group_new(ctx, 2); /* two at a time; the first error cancels the rest */
    for (int i = 0; i < 4; i++)
        weft_group_go(group, look_up, names[i]);
    int err = weft_group_wait(group);
    weft_group_free(group);
    weft_ctx_free(ctx);
    return err != 0;
}
