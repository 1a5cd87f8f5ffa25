/* The context that libc's calls obey. */
#include "wait.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <weft/posix.h>
#include <weft/task.h>

static void free_contexts(void *innermost);

/* A child of the caller's context, so that its owner may free that at any time. Its value under this key is the
 * context of the call around it. */
static const weft_local current = {.destroy = free_contexts};

/* After a panic. */
static void free_contexts(void *innermost)
{
    for (weft_ctx *ctx = innermost, *outer; ctx; ctx = outer) {
        outer = weft_ctx_value(ctx, &current);
        weft_ctx_free(ctx);
    }
}

weft_ctx *weft__posix_context(void)
{
    return weft_local_get(&current);
}

/* Nobody would cancel the child's copy of the context, and other threads may have held its locks. */
static void forget_context(void)
{
    if (weft_local_get(&current))
        weft_local_set(&current, NULL);
}

static void prepare(void)
{
    int saved = errno;
    pthread_atfork(NULL, NULL, forget_context);
    __typeof__(poll) *programs_poll = (__typeof__(poll) *)dlsym(RTLD_DEFAULT, "poll");
    if (programs_poll)
        programs_poll(&weft__posix_echo, 0, 0);
    if (!weft__posix_echo.revents)
        fputs("weft: weft_posix_call() cannot end any call, because weft-posix was loaded after libc: link the "
              "program itself with it, or name it in LD_PRELOAD\n",
              stderr);
    errno = saved;
}

typedef struct nesting {
    weft_ctx *own, *outer;
} nesting;

/* Also when a C++ exception passes through. */
static void leave(const nesting *contexts)
{
    int saved = errno;
    if (weft_local_get(&current) == contexts->own)
        weft_local_set(&current, contexts->outer);
    weft_ctx_free(contexts->own);
    errno = saved;
}

int weft_posix_call(weft_ctx *ctx, weft_task *task, void *arg)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    weft_ctx *outer = weft_local_get(&current);
    nesting contexts __attribute__((cleanup(leave))) = {weft_ctx_with_value(ctx, &current, outer), outer};
    /* A child ends after its parent, unless there was no memory for it. */
    int err = weft_ctx_err(contexts.own);
    if (err != weft_ctx_err(ctx) && err)
        return -ENOMEM;
    err = weft_local_set(&current, contexts.own);
    return err ? err : task(ctx, arg);
}
