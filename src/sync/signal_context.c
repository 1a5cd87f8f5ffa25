/* Contexts that SIGINT and SIGTERM cancel. The handler can take no lock, so the keeper does the cancelling. */
#include "os/futex.h"
#include "os/signals.h"
#include "sched/keeper.h"
#include "sched/runtime.h"
#include "sync/context.h"
#include <stdlib.h>
#include <unistd.h>

/* timeout(1) signals its child and then the process group that it leads, so the child gets one request twice. The
 * handlers stay for this long, so that the second signal does not end the program. */
#define ECHO_TIME (25 * WEFT_MS)

typedef struct subscriber {
    weft__link link;
    weft_ctx *ctx;
} subscriber;

static weft__spinlock lock;
static weft__list subscribers; /* those not yet freed */
static weft__shared_signal interrupt, terminate;
static _Atomic int caught;
static _Atomic bool may_echo;

static void restore_handlers(void)
{
    weft__signal_restore(&interrupt);
    weft__signal_restore(&terminate);
}

static void cancel_subscribers(void)
{
    if (may_echo)
        weft__thread_sleep(ECHO_TIME);
    weft__enter_and_lock(&lock);
    int number = atomic_exchange(&caught, 0);
    if (number) {
        restore_handlers();
        WEFT__EACH (link, &subscribers)
            weft__ctx_cancel(WEFT__CONTAINER_OF(link, subscriber, link)->ctx, WEFT_ECANCELED, number);
    }
    weft__unlock_and_leave(&lock);
}

static weft__keeper_job job = {.function = cancel_subscribers};

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    bool from_leader = info->si_code == SI_USER && info->si_pid == getpgrp() && info->si_pid != getpid();
    int none = 0;
    if (atomic_compare_exchange_strong(&caught, &none, number)) {
        may_echo = from_leader;
        weft__keeper_request(&job);
        return;
    }
    if (from_leader)
        return;
    /* A second signal before the first was dealt with is not ours either. It arrives again when this returns. */
    restore_handlers();
    (void)raise(number);
}

static void unsubscribe(weft_ctx *ctx)
{
    subscriber *leaving = ctx->value;
    weft__enter_and_lock(&lock);
    weft__list_remove(&subscribers, &leaving->link);
    if (!subscribers.first) {
        restore_handlers();
        caught = 0;
    }
    weft__unlock_and_leave(&lock);
    weft__signal_contexts--;
    free(leaving);
}

weft_ctx *weft_ctx_with_signals(weft_ctx *parent)
{
    if (weft__simulated())
        return weft_ctx_new(parent);
    subscriber *joining = malloc(sizeof *joining);
    weft_ctx *ctx = weft_ctx_with_value(parent, &subscribers, joining);
    if (!joining || !ctx->value) {
        free(joining);
        weft_ctx_cancel(ctx, -ENOMEM);
        return ctx;
    }
    joining->ctx = ctx;
    ctx->on_free = unsubscribe;
    weft__start();
    weft__signal_contexts++;
    weft__enter_and_lock(&lock);
    weft__list_append(&subscribers, &joining->link);
    weft__signal_install(&interrupt, SIGINT, on_signal);
    weft__signal_install(&terminate, SIGTERM, on_signal);
    weft__unlock_and_leave(&lock);
    return ctx;
}
