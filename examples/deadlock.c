/* A crawler with a bug, for docs/debugging.md. It ends with a deadlock report.
 *
 * A worker sends a page that failed back into the channel that it takes its own work from. That works while another
 * worker is free to receive it. When the site goes down, all of them fail together. crawler_by_hand.c has the cure. */
#include <stdio.h>
#include <weft/weft.h>

enum { WORKERS = 5, PAGES = 20, LAST_PAGE_BEFORE_OUTAGE = 15 };

struct crawl {
    weft_chan *pages;
    weft_waitgroup unfinished;
};

static bool fetch(weft_ctx *ctx, int page)
{
    return weft_sleep(ctx, 5 * WEFT_MS) == 0 && page <= LAST_PAGE_BEFORE_OUTAGE;
}

static int work(weft_ctx *ctx, void *arg)
{
    struct crawl *crawl = arg;
    for (int page; weft_chan_recv(ctx, crawl->pages, &page) == 0;) {
        if (fetch(ctx, page))
            weft_waitgroup_done(&crawl->unfinished);
        else
            weft_chan_send(ctx, crawl->pages, &page); /* the bug */
    }
    return 0;
}

static int crawl(weft_ctx *ctx, void *arg)
{
    (void)arg;
    struct crawl state = {.pages = weft_chan_new(sizeof(int), 0)};
    weft_group *workers = weft_group_new(ctx, 0);
    int err = state.pages && workers ? 0 : -ENOMEM;
    for (int i = 0; i < WORKERS && !err; i++)
        err = weft_group_go(workers, work, &state);

    weft_waitgroup_add(&state.unfinished, PAGES);
    for (int page = 1; page <= PAGES && !err; page++)
        err = weft_chan_send(ctx, state.pages, &page);
    if (!err)
        err = weft_waitgroup_wait(ctx, &state.unfinished);

    weft_group_free(workers);
    weft_chan_free(state.pages);
    return err;
}

int main(void)
{
    int err = weft_run(NULL, crawl, NULL);
    if (err)
        (void)fprintf(stderr, "deadlock: %s\n", weft_strerror(err));
    return err != 0;
}
