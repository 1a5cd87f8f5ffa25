#include "net/address.h"
#include "sched/thread.h"
#include <netdb.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <weft/weft.h>

#define UNIX_PREFIX "unix:"
enum { MAX_HOST = 256, MAX_PORT = 65535 };

/* getaddrinfo() cannot be interrupted, so it runs in a task of its own that a cancelled caller leaves behind. */
typedef struct lookup {
    char host[MAX_HOST];
    char port[sizeof "65535"];
    int result;
    weft__addresses found;
    weft_waitgroup running;
    _Atomic int references;
} lookup;

static int parse_unix(const char *path, weft__addresses *found)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (!length || length >= sizeof address.sun_path)
        return length ? -ENAMETOOLONG : -EINVAL;
    memcpy(address.sun_path, path, length);
    bool abstract = path[0] == '@';
    if (abstract)
        address.sun_path[0] = '\0';
    memcpy(&found->at[0].storage, &address, sizeof address);
    found->at[0].length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + !abstract);
    found->count = 1;
    return 0;
}

static bool split(const char *text, lookup *parts)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return false;
    const char *port = colon + 1;
    size_t digits = strspn(port, "0123456789");
    if (!digits || port[digits] || digits >= sizeof parts->port || strtol(port, NULL, 10) > MAX_PORT)
        return false;
    size_t length = (size_t)(colon - text);
    bool bracketed = length > 2 && text[0] == '[' && colon[-1] == ']';
    if (bracketed) {
        text++;
        length -= 2;
    }
    if (length >= sizeof parts->host)
        return false;
    memcpy(parts->host, text, length);
    memcpy(parts->port, port, digits);
    return !strpbrk(parts->host, bracketed ? "[]/ " : "[]/ :") && (!bracketed || strchr(parts->host, ':'));
}

static int ask(const lookup *parts, int flags, weft__addresses *found)
{
    struct addrinfo hints = {.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *list;
    switch (getaddrinfo(parts->host[0] ? parts->host : NULL, parts->port, &hints, &list)) {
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
    found->count = 0;
    for (const struct addrinfo *each = list; each && found->count < WEFT__MAX_ADDRESSES; each = each->ai_next) {
        memcpy(&found->at[found->count].storage, each->ai_addr, each->ai_addrlen);
        found->at[found->count++].length = each->ai_addrlen;
    }
    freeaddrinfo(list);
    return 0;
}

static void drop(lookup *shared)
{
    if (--shared->references == 0)
        free(shared);
}

static int look_up(weft_ctx *ctx, void *arg)
{
    lookup *shared = arg;
    weft_blocking_begin();
    shared->result = weft_ctx_err(ctx) ? weft_ctx_err(ctx) : ask(shared, 0, &shared->found);
    weft_blocking_end();
    weft_waitgroup_done(&shared->running);
    drop(shared);
    return 0;
}

static int wait_for_name(weft_ctx *ctx, lookup *shared, weft__addresses *found)
{
    /* Nothing can cut this wait short, so the thread may as well ask. Then listening does not start the runtime. */
    if (!ctx && !weft__self())
        return ask(shared, 0, found);
    weft_waitgroup_add(&shared->running, 1);
    shared->references++;
    int err = weft_go_with(ctx, look_up, shared, &(weft_task_options){.name = "name look-up", .stack_size = 256 << 10});
    if (err) {
        shared->references--;
        return err;
    }
    err = weft_waitgroup_wait(ctx, &shared->running);
    if (err)
        return err;
    *found = shared->found;
    return shared->result;
}

/* An IPv6 wildcard takes IPv4 too, so it comes first. */
static void prefer_ipv6(weft__addresses *found)
{
    weft__address first = found->at[0];
    if (found->count > 1 && first.storage.ss_family == AF_INET) {
        found->at[0] = found->at[1];
        found->at[1] = first;
    }
}

int weft__address_resolve(weft_ctx *ctx, const char *text, bool to_listen, weft__addresses *found)
{
    if (strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0)
        return parse_unix(text + strlen(UNIX_PREFIX), found);
    lookup *shared = calloc(1, sizeof *shared);
    if (!shared)
        return -ENOMEM;
    shared->references = 1;
    int err = split(text, shared) ? ask(shared, AI_NUMERICHOST | (to_listen ? AI_PASSIVE : 0), found) : -EINVAL;
    if (!err && to_listen && !shared->host[0])
        prefer_ipv6(found);
    if (err == WEFT_ENOHOST)
        err = strchr(shared->host, ':') ? -EINVAL : wait_for_name(ctx, shared, found);
    drop(shared);
    return err; /* NOLINT(clang-analyzer-unix.Malloc): the look-up drops the other reference */
}

void weft__address_format(const weft__address *address, char text[WEFT_ADDRESS_SIZE])
{
    if (address->storage.ss_family == AF_UNIX) {
        const char *path = ((const struct sockaddr_un *)&address->storage)->sun_path;
        int length = (int)(address->length - offsetof(struct sockaddr_un, sun_path));
        bool abstract = length > 0 && !path[0];
        (void)snprintf(text, WEFT_ADDRESS_SIZE, UNIX_PREFIX "%s%.*s", abstract ? "@" : "", length - abstract,
                       path + abstract);
        return;
    }
    char host[96] = "";
    char port[sizeof "65535"] = "";
    getnameinfo((const struct sockaddr *)&address->storage, address->length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    (void)snprintf(text, WEFT_ADDRESS_SIZE, address->storage.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}
