/* A semaphore limits a loop. The slot is taken before the task starts, so no more than three tasks ever exist, and a
 * cancellation ends the loop at its next acquire. */
#include <stdatomic.h>
#include <stdio.h>
#include <weft/weft.h>

enum { SLOTS = 3, ENOUGH = 20 };

struct search {
    weft_sem *slots;
    atomic_int found;
};

static int look(weft_ctx *ctx, void *arg)
{
    struct search *search = arg;
    if (weft_sleep(ctx, WEFT_MS) == 0 && atomic_fetch_add(&search->found, 1) + 1 >= ENOUGH)
        weft_ctx_cancel(ctx, 0);
    weft_sem_release(search->slots, 1);
    return 0;
}

int main(void)
{
    struct search search = {.slots = weft_sem_new(SLOTS)};
    if (!search.slots)
        return 1;
    weft_ctx *ctx = weft_ctx_new(NULL);

    int started = 0;
    int err;
    while ((err = weft_sem_acquire(ctx, search.slots, 1)) == 0) {
        if (weft_go(ctx, look, &search) == 0)
            started++;
        else
            weft_sem_release(search.slots, 1); /* a refused task never runs */
    }

    /* Holding every slot means that every task is done. */
    weft_sem_acquire(NULL, search.slots, SLOTS);
    printf("started %d, then: %s\n", started, weft_strerror(err));
    weft_sem_release(search.slots, SLOTS);

    weft_ctx_free(ctx);
    weft_sem_free(search.slots);
    return 0;
}
