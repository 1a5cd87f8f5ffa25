/* Socket options. Any can be set and read back, and a few have an effect: the buffers' sizes, lingering, keepalive. */
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUE = 32, KEEPALIVE_LIMIT = 32767 };

typedef struct setting {
    weft__link link; /* first, since it is freed as one */
    int level, option;
    size_t size;
    char value[MAX_VALUE];
} setting;

static setting *find(const weft__endpoint *self, int level, int option)
{
    WEFT__EACH (link, &self->options) {
        setting *each = WEFT__CONTAINER_OF(link, setting, link);
        if (each->level == level && each->option == option)
            return each;
    }
    return NULL;
}

static int default_of(const weft__endpoint *self, int level, int option)
{
    const struct {
        int level, option, value;
    } defaults[] = {
        {SOL_SOCKET, SO_TYPE, self->kind == WEFT__DATAGRAMS ? SOCK_DGRAM : SOCK_STREAM},
        {SOL_SOCKET, SO_DOMAIN, self->local.any.sa_family},
        {SOL_SOCKET, SO_ACCEPTCONN, self->kind == WEFT__LISTENER},
        {SOL_SOCKET, SO_REUSEPORT, self->reuses_port},
        {SOL_SOCKET, SO_ERROR, -self->error},
        {SOL_SOCKET, SO_SNDBUF, (int)self->buffer},
        {SOL_SOCKET, SO_RCVBUF, (int)self->buffer},
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, 7200},
        {IPPROTO_TCP, TCP_KEEPINTVL, 75},
        {IPPROTO_TCP, TCP_KEEPCNT, 9},
    };
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        if (defaults[i].level == level && defaults[i].option == option)
            return defaults[i].value;
    return 0;
}

int weft__endpoint_option(const weft__endpoint *self, int level, int option)
{
    const setting *found = find(self, level, option);
    int value;
    if (!found)
        return default_of(self, level, option);
    memcpy(&value, found->value, sizeof value);
    return value;
}

bool weft__endpoint_closes_abruptly(const weft__endpoint *self)
{
    const setting *found = find(self, SOL_SOCKET, SO_LINGER);
    struct linger linger = {0};
    if (found)
        memcpy(&linger, found->value, sizeof linger);
    return linger.l_onoff && !linger.l_linger && !weft__is_unix(&self->local);
}

static int check_level(const weft__endpoint *self, int level)
{
    if (level != SOL_SOCKET && weft__is_unix(&self->local))
        return -EOPNOTSUPP;
    return level == IPPROTO_TCP && self->kind == WEFT__DATAGRAMS ? -ENOPROTOOPT : 0;
}

static int store(weft__endpoint *self, int level, int option, const void *value, size_t size)
{
    setting *kept = find(self, level, option);
    if (!kept) {
        kept = malloc(sizeof *kept);
        if (!kept)
            return -ENOMEM;
        weft__list_append(&self->options, &kept->link);
    }
    *kept = (setting){kept->link, level, option, size < MAX_VALUE ? size : MAX_VALUE, {0}};
    memcpy(kept->value, value, kept->size);
    /* A program may count on the room that it has asked for. */
    int asked = weft__endpoint_option(self, level, option);
    if (level == SOL_SOCKET && option == SO_SNDBUF && asked > 0 && (size_t)asked > self->buffer) {
        self->buffer = (size_t)asked;
        weft__readiness_signal(&self->readiness, WEFT_WRITABLE);
    }
    weft__net_event_set(&self->probes, WEFT_FOREVER);
    weft__probes_check(self);
    return 0;
}

static bool is_valid(int level, int option, const void *value, size_t size)
{
    int number;
    if (size < sizeof number)
        return size && level != SOL_SOCKET && level != IPPROTO_TCP;
    memcpy(&number, value, sizeof number);
    bool times_keepalive =
        level == IPPROTO_TCP && (option == TCP_KEEPIDLE || option == TCP_KEEPINTVL || option == TCP_KEEPCNT);
    return !times_keepalive || (number >= 1 && number <= KEEPALIVE_LIMIT);
}

int weft__endpoint_set_option(void *state, int level, int option, const void *value, size_t size)
{
    int err = check_level(state, level);
    if (err || !is_valid(level, option, value, size))
        return err ? err : -EINVAL;
    weft__simnet_enter();
    return weft__simnet_leave(store(state, level, option, value, size));
}

int weft__endpoint_get_option(void *state, int level, int option, void *value, size_t *size)
{
    int err = check_level(state, level);
    if (err)
        return err;
    setting unset = {.size = level == SOL_SOCKET && option == SO_LINGER ? sizeof(struct linger) : sizeof(int)};
    memcpy(unset.value, &(int){default_of(state, level, option)}, sizeof(int));
    const setting *found = find(state, level, option);
    if (!found)
        found = &unset;
    *size = *size < found->size ? *size : found->size;
    memcpy(value, found->value, *size);
    return 0;
}

int weft__endpoint_inherit_options(weft__endpoint *self, const weft__endpoint *listener)
{
    int err = 0;
    for (const weft__link *link = listener->options.first; link && !err; link = link->next) {
        const setting *each = WEFT__CONTAINER_OF(link, setting, link);
        err = store(self, each->level, each->option, each->value, each->size);
    }
    return err;
}
