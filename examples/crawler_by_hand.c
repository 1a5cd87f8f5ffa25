/* A retrying crawler from channels alone: crawler_by_hand DATABASE URL...
 *
 * Workers that sent their failures back into `jobs` would deadlock once all of them failed together. So they report to
 * a coordinator, which is always ready to listen, even while it has a job to hand out. It also counts what is in
 * flight, since an empty backlog is not the end while a worker may still fail. */
#include "pages.h"
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS = 4, ATTEMPTS = 4 };

struct job {
    const char *url;
    int attempts, result;
};

struct crawl {
    struct pages *pages;
    weft_chan *jobs, *reports;
};

static int work(weft_ctx *ctx, void *arg)
{
    const struct crawl *crawl = arg;
    for (struct job job; weft_chan_recv(ctx, crawl->jobs, &job) == 0;) {
        weft_sleep(ctx, 50 * WEFT_MS * job.attempts++); /* a backoff, at the price of an idle worker */
        job.result = pages_crawl(ctx, crawl->pages, job.url);
        weft_chan_send(ctx, crawl->reports, &job);
    }
    return 0;
}

/* `backlog` is a stack. A retry takes the place that its job left, so it never overflows. */
static void coordinate(const struct crawl *crawl, struct job *backlog, int waiting)
{
    for (int in_flight = 0; waiting || in_flight;) {
        struct job report;
        weft_case cases[] = {
            weft_case_send(waiting ? crawl->jobs : NULL, &backlog[waiting ? waiting - 1 : 0]),
            weft_case_recv(crawl->reports, &report),
        };
        if (weft_select(NULL, cases, 2) == 0) {
            waiting--;
            in_flight++;
            continue;
        }
        in_flight--;
        if ((report.result == PAGE_UNAVAILABLE || report.result == PAGE_THROTTLED) && report.attempts < ATTEMPTS)
            backlog[waiting++] = report;
        else if (report.result)
            printf("gave up on %s at attempt %d\n", report.url, report.attempts);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        (void)fputs("usage: crawler_by_hand DATABASE URL...\n", stderr);
        return 1;
    }
    struct crawl crawl = {.pages = pages_open(argv[1])};
    if (!crawl.pages)
        return 1;
    crawl.jobs = weft_chan_new(sizeof(struct job), 0);
    crawl.reports = weft_chan_new(sizeof(struct job), 0);
    weft_group *workers = weft_group_new(NULL, 0);
    struct job *backlog = calloc((size_t)argc, sizeof *backlog);

    int err = crawl.jobs && crawl.reports && workers && backlog ? 0 : -ENOMEM;
    for (int i = 0; i < WORKERS && !err; i++)
        err = weft_group_go(workers, work, &crawl);
    if (!err) {
        for (int i = 2; i < argc; i++)
            backlog[i - 2].url = argv[i];
        coordinate(&crawl, backlog, argc - 2);
    }

    weft_group_free(workers); /* cancels them, and waits */
    weft_chan_free(crawl.jobs);
    weft_chan_free(crawl.reports);
    pages_close(crawl.pages);
    free(backlog);
    return err != 0;
}
