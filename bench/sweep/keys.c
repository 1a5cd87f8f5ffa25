/* What an item of a work queue costs with few keys and with many. The sizes alternate, and the best round counts. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { ITEMS = 500000, ROUNDS = 5 };

static int pass_gate(weft_ctx *ctx, weft_item *item, void *gate)
{
    (void)item;
    return weft_waitgroup_wait(ctx, gate);
}

/* All items are queued before the clock starts, so that every key has some to choose from. */
static double nanoseconds_an_item(int keys)
{
    weft_waitgroup gate = {0};
    weft_waitgroup_add(&gate, 1);
    weft_queue *queue =
        weft_queue_new(NULL, &(weft_queue_options){.handle = pass_gate, .user = &gate, .concurrency = 1});
    for (int i = 0; i < ITEMS; i++) {
        char key[16];
        (void)snprintf(key, sizeof key, "%d", i % keys);
        if (!queue || weft_queue_add(NULL, queue, key, NULL) != 0)
            abort();
    }
    weft_time start = weft_now();
    weft_waitgroup_done(&gate);
    weft_queue_wait(NULL, queue);
    weft_duration took = weft_now() - start;
    weft_queue_free(queue);
    return (double)took / ITEMS;
}

int main(void)
{
    enum { SIZES = 3 };
    const int keys[SIZES] = {10, 1000, 100000};
    double best[SIZES] = {0};
    for (int run = 0; run < ROUNDS * SIZES; run++) {
        double cost = nanoseconds_an_item(keys[run % SIZES]);
        if (run < SIZES || cost < best[run % SIZES])
            best[run % SIZES] = cost;
    }
    for (int i = 0; i < SIZES; i++)
        printf("%6d keys: %.0f ns an item\n", keys[i], best[i]);
    return 0;
}
