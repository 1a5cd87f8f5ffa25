#include "web_model.h"
#include "queue/key.h"
#include "queue/verdict.h"

#include "queue/state.h"
#include "support/test.h"
#include <stdio.h>
#include <stdlib.h>

struct page {
    struct host *host;
    int number, asked;
    bool stumbled, hopeless;
};

struct request {
    weft__deadline alarm;
    weft__execution execution;
    enum { SENT, SERVING, ANSWERED } stage;
};

struct web {
    weft__queue_state queue;
    weft__heap requests;
    weft_time now;
    uint64_t seed;
};

static bool take_token(struct host *host, weft_time now)
{
    if (host->quota == 0 || (host->quota_ends && now >= host->quota_ends))
        return true;
    weft_time refilled = host->window ? now - now % host->window : now;
    host->tokens += host->quota * (double)(refilled - host->refilled) / WEFT_SECOND;
    host->tokens = host->tokens < host->burst ? host->tokens : host->burst;
    host->refilled = refilled;
    if (host->tokens < 1)
        return false;
    host->tokens--;
    return true;
}

static bool refuses(struct web *web, struct page *page)
{
    struct host *host = page->host;
    return page->asked++ < host->shy || (web->now >= host->down_from && web->now < host->down_till) ||
           (host->width && host->active >= host->width) || (int)random_below(&web->seed, 100) < host->moody ||
           !take_token(host, web->now) || page->hopeless;
}

static struct page new_page(struct web *web, struct host *host, int number)
{
    bool hopeless = (host->poisoned && (number + 1) % host->poisoned == 0) ||
                    (host->broken && (int)random_below(&web->seed, 100) < host->broken) ||
                    (number >= host->broken_from && number < host->broken_till);
    host->hopeless += hopeless;
    return (struct page){.host = host, .number = number, .hopeless = hopeless};
}

static void travel(struct web *web, struct request *request)
{
    weft__heap_set(&web->requests, &request->alarm, web->now + (100 + random_below(&web->seed, 2000)) * WEFT_US);
}

static void arrive(struct web *web, struct request *request, struct page *page)
{
    struct host *host = page->host;
    if (refuses(web, page)) {
        host->refused++;
        request->execution.verdict = WEFT__THROTTLED;
        request->execution.result = 429;
        request->execution.pause = host->retry_after;
        request->stage = ANSWERED;
        travel(web, request);
        return;
    }
    if (host->flaky && page->number % host->flaky == 0 && !page->stumbled) {
        page->stumbled = true;
        request->execution.verdict = WEFT__RETRY;
        request->execution.result = 500;
    }
    host->active++;
    request->stage = SERVING;
    weft__heap_set(&web->requests, &request->alarm, web->now + host->latency);
}

static void retire(struct web *web, weft__execution *execution)
{
    struct host *host = ((struct page *)execution->entry->arg)->host;
    ++*(execution->entry->result ? &host->failed : &host->served);
    host->finished = web->now;
    weft__queue_state_retire(&web->queue, execution, web->now);
}

static void step(struct web *web, struct request *request)
{
    struct page *page = request->execution.entry->arg;
    if (request->stage == SENT) {
        arrive(web, request, page);
    } else if (request->stage == SERVING) {
        page->host->active--;
        request->stage = ANSWERED;
        travel(web, request);
    } else {
        weft__heap_set(&web->requests, &request->alarm, WEFT_FOREVER);
        if (request->execution.pause)
            page->host->paused_until = web->now + request->execution.pause;
        weft__apply_verdict(&web->queue, &request->execution, web->now);
        if (request->execution.ended)
            retire(web, &request->execution);
        free(request);
    }
}

static void send_what_is_due(struct web *web)
{
    for (weft__execution execution; weft__queue_state_take(&web->queue, &execution, web->now);) {
        if (execution.ended) {
            retire(web, &execution);
            continue;
        }
        EXPECT_GE(web->now, ((struct page *)execution.entry->arg)->host->paused_until);
        struct request *request = calloc(1, sizeof *request);
        EXPECT(request);
        request->execution = execution;
        travel(web, request);
    }
}

weft_duration fetch_all(struct host *hosts, int count, weft_queue_options options, uint64_t seed)
{
    struct web web = {.seed = seed};
    EXPECT_OK(weft__queue_state_init(&web.queue, &options, seed));
    size_t total = 0;
    for (int i = 0; i < count; i++)
        total += (size_t)hosts[i].pages;
    EXPECT(total > 0);
    struct page *pages = calloc(total, sizeof *pages);
    EXPECT(pages);

    struct page *page = pages;
    for (int i = 0; i < count; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        hosts[i].tokens = hosts[i].burst;
        for (int number = 0; number < hosts[i].pages; number++, page++) {
            *page = new_page(&web, &hosts[i], number);
            EXPECT_OK(weft__queue_state_add(&web.queue, name, page, false, 0));
        }
    }

    for (send_what_is_due(&web); weft__queue_state_unfinished(&web.queue); send_what_is_due(&web)) {
        weft_time due = weft__queue_state_due(&web.queue);
        weft_time event = weft__heap_next(&web.requests);
        web.now = due < event ? due : event;
        EXPECT_LT(web.now, WEFT_FOREVER);
        if (event == web.now)
            step(&web, WEFT__CONTAINER_OF(web.requests.first, struct request, alarm));
    }
    weft__keys_clear(&web.queue);
    free(pages);
    return web.now;
}
