/* getaddrinfo() cannot be interrupted, so it runs in a task of its own that a cancelled caller leaves behind. */
#include "net/kernel.h"
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

typedef struct lookup {
    weft__name name;
    int result;
    weft__addresses found;
    weft_waitgroup running;
    _Atomic int references;
} lookup;

static int ask(const weft__name *name, weft__addresses *found)
{
    char port[sizeof "65535"];
    (void)snprintf(port, sizeof port, "%u", name->port);
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *list;
    switch (getaddrinfo(name->host, port, &hints, &list)) {
    case 0:
        break;
    case EAI_SYSTEM:
        return errno ? -errno : -EIO;
    case EAI_MEMORY:
        return -ENOMEM;
    case EAI_AGAIN:
        return -EAGAIN;
    default:
        return WEFT_ENOHOST;
    }
    int err = 0;
    for (const struct addrinfo *each = list; each && !err; each = each->ai_next) {
        weft__address address = {.length = each->ai_addrlen};
        memcpy(&address.storage, each->ai_addr, each->ai_addrlen);
        err = weft__addresses_add(found, &address);
    }
    freeaddrinfo(list);
    return err;
}

static void drop(lookup *shared)
{
    if (--shared->references)
        return;
    weft__addresses_free(&shared->found);
    free(shared);
}

static int look_up(weft_ctx *ctx, void *arg)
{
    lookup *shared = arg;
    weft_blocking_begin();
    shared->result = weft_ctx_err(ctx) ? weft_ctx_err(ctx) : ask(&shared->name, &shared->found);
    weft_blocking_end();
    weft_waitgroup_done(&shared->running);
    drop(shared);
    return 0;
}

int weft__kernel_look_up(weft_ctx *ctx, const weft__name *name, weft__addresses *found)
{
    /* Nothing can cut this wait short, so the thread may as well ask. Then listening does not start the runtime. */
    if (!ctx && !weft__self())
        return ask(name, found);
    lookup *shared = malloc(sizeof *shared);
    if (!shared)
        return -ENOMEM;
    *shared = (lookup){.name = *name, .references = 2};
    weft_waitgroup_add(&shared->running, 1);
    int err = weft_go_with(ctx, look_up, shared, &(weft_task_options){.name = "name look-up", .stack_size = 256 << 10});
    if (err) {
        free(shared);
        return err;
    }
    err = weft_waitgroup_wait(ctx, &shared->running);
    if (!err) {
        err = shared->result;
        *found = shared->found;
        shared->found = (weft__addresses){0};
    }
    drop(shared);
    return err; /* NOLINT(clang-analyzer-unix.Malloc): the look-up drops the other reference */
}
