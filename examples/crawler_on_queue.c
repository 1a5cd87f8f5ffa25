/* The same crawler on a work queue: crawler_on_queue DATABASE URL...
 * The queue is the coordinator. It also backs off without holding a worker, and slows down for a host that asks. */
#include "pages.h"
#include <stdio.h>
#include <weft/url.h>

static int crawl(weft_ctx *ctx, weft_item *item, void *pages)
{
    int err = pages_crawl(ctx, pages, item->arg);
    if (err == PAGE_THROTTLED)
        return weft_item_throttled(item, err, 0);
    return err == PAGE_UNAVAILABLE ? weft_item_retry(item, err) : err;
}

static void report(const weft_item *item, int result, void *pages)
{
    (void)pages;
    if (result)
        printf("gave up on %s at attempt %u\n", (const char *)item->arg, item->attempts);
}

static int add_by_host(weft_queue *queue, char *url)
{
    weft_url *parsed;
    bool is_valid = weft_url_parse(url, NULL, 0, &parsed, NULL) == 0; /* if not, its attempt fails */
    int err = weft_queue_add(NULL, queue, is_valid ? parsed->host : "", url);
    weft_url_free(parsed);
    return err;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        (void)fputs("usage: crawler_on_queue DATABASE URL...\n", stderr);
        return 1;
    }
    struct pages *pages = pages_open(argv[1]);
    if (!pages)
        return 1;
    weft_queue_options options = {
        .handle = crawl, .finish = report, .user = pages, .key_concurrency = 4, .backoff = 50 * WEFT_MS};
    weft_queue *queue = weft_queue_new(NULL, &options);

    int err = queue ? 0 : -ENOMEM;
    for (int i = 2; i < argc && !err; i++)
        err = add_by_host(queue, argv[i]);
    if (!err)
        err = weft_queue_wait(NULL, queue);

    weft_queue_free(queue);
    pages_close(pages);
    return err != 0;
}
