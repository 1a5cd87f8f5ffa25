/* weft_posix_call(), which sets the context that can cancel libc's calls. */
#include "wait.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <weft/posix.h>
#include <weft/task.h>

static void free_contexts(void *innermost);

/* The context of the innermost weft_posix_call(). It is a child of the caller's context, so that the owner may free
 * that at any time. Under this same key, it holds the context of the enclosing call. */
static const weft_local current = {.destroy = free_contexts};

/* Frees the contexts that a panic has left behind. */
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

/* Runs in the child after fork(). Nobody would cancel the child's copy of the context, and other threads may have held
 * its locks. */
static void forget_context(void)
{
    if (weft_local_get(&current))
        weft_local_set(&current, NULL);
}

/* Runs once. It also checks that the program's poll() is this library's, and warns if not. */
static void prepare(void)
{
    int saved = errno;
    pthread_atfork(NULL, NULL, forget_context);
    __typeof__(poll) *programs_poll = (__typeof__(poll) *)dlsym(RTLD_DEFAULT, "poll");
    if (programs_poll)
        programs_poll(&weft__posix_probe, 0, 0);
    if (!weft__posix_probe.revents)
        fputs("weft: weft_posix_call() cannot end any call, because weft-posix was loaded after libc: link the "
              "program itself with it, or name it in LD_PRELOAD\n",
              stderr);
    errno = saved;
}

typedef struct context_pair {
    weft_ctx *own, *outer;
} context_pair;

/* Restores the outer context. As a cleanup handler it also runs when a C++ exception passes through. */
static void leave(const context_pair *contexts)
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
    context_pair contexts __attribute__((cleanup(leave))) = {weft_ctx_with_value(ctx, &current, outer), outer};
    /* A new child context that has ended while its parent has not means that there was no memory for it. */
    int err = weft_ctx_err(contexts.own);
    if (err != weft_ctx_err(ctx) && err)
        return -ENOMEM;
    err = weft_local_set(&current, contexts.own);
    return err ? err : task(ctx, arg);
}
