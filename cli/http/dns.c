/* Each look-up has a c-ares channel of its own: nothing is shared, and ending one disturbs no other. */
#include "http/dns.h"

#include "base/memory.h"
#include "base/strbuf.h"
#include "http/dns_pace.h"

#include <sys/select.h> /* which ares.h needs */

#include <ares.h>
#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    NEW_LOOK_UPS = 256, /* at once, so that a burst fits the resolver's receive buffer */
    FIRST_TRY_MS = 2000,
    TRIES = 2,
    MAX_ADDRESSES = 16,
};

/* A look-up that takes longer is no longer new, and makes room for another. */
#define SLOW_LOOK_UP (500 * WEFT_MS)

struct resolver {
    const char *servers;
    weft_duration limit;
    weft_sem *new_look_ups;
    weft_mutex turn; /* held while waiting for the pace */
    weft_time last_start;

    weft_mutex lock; /* guards the rest */
    dns_pace pace;
    char *good_name; /* the latest that was found */
};

typedef struct {
    weft_sem *slot; /* that it holds until `slow_from` */
    weft_time slow_from;
    int epoll;
    bool ended;
    int status;
    strbuf addresses;
} look_up;

static void on_socket(void *arg, ares_socket_t fd, int readable, int writable)
{
    const look_up *search = arg;
    struct epoll_event event = {.events = (readable ? EPOLLIN : 0) | (writable ? EPOLLOUT : 0), .data.fd = fd};
    epoll_ctl(search->epoll, EPOLL_CTL_DEL, fd, NULL);
    if (event.events)
        epoll_ctl(search->epoll, EPOLL_CTL_ADD, fd, &event);
}

static void add_addresses(strbuf *list, const struct ares_addrinfo_node *node, int family)
{
    for (int count = 0; node && count < MAX_ADDRESSES; node = node->ai_next) {
        if (node->ai_family != family)
            continue;
        char text[INET6_ADDRSTRLEN];
        const void *address = family == AF_INET
                                  ? (const void *)&((const struct sockaddr_in *)node->ai_addr)->sin_addr
                                  : (const void *)&((const struct sockaddr_in6 *)node->ai_addr)->sin6_addr;
        inet_ntop(family, address, text, sizeof text);
        strbuf_printf(list, family == AF_INET ? "%s%s" : "%s[%s]", list->length ? "," : "", text);
        count++;
    }
}

static void on_answer(void *arg, int status, int timeouts, struct ares_addrinfo *answer)
{
    (void)timeouts;
    look_up *search = arg;
    search->ended = true;
    search->status = status;
    if (!answer)
        return;
    add_addresses(&search->addresses, answer->nodes, AF_INET);
    add_addresses(&search->addresses, answer->nodes, AF_INET6);
    ares_freeaddrinfo(answer);
}

static int open_channel(const resolver *dns, look_up *search, ares_channel *channel)
{
    struct ares_options options = {
        .timeout = FIRST_TRY_MS, .tries = TRIES, .sock_state_cb = on_socket, .sock_state_cb_data = search};
    /* The system's search domains mean nothing to other servers. */
    int chosen = ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB | (dns->servers ? ARES_OPT_DOMAINS : 0);
    int status = ares_init_options(channel, &options, chosen);
    if (status != ARES_SUCCESS || !dns->servers)
        return status;
    status = ares_set_servers_ports_csv(*channel, dns->servers);
    if (status != ARES_SUCCESS)
        ares_destroy(*channel);
    return status;
}

static void free_slot(look_up *search)
{
    if (search->slot)
        weft_sem_release(search->slot, 1);
    search->slot = NULL;
}

static void wait_and_process(weft_ctx *ctx, ares_channel channel, look_up *search)
{
    if (weft_now() >= search->slow_from)
        free_slot(search);
    struct timeval longest = {.tv_usec = SLOW_LOOK_UP / WEFT_US};
    struct timeval room;
    const struct timeval *left = ares_timeout(channel, &longest, &room);
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, left->tv_sec * WEFT_SECOND + left->tv_usec * WEFT_US);
    weft_fd_wait(bounded, search->epoll, WEFT_READABLE);
    weft_ctx_free(bounded);

    struct epoll_event event = {0};
    epoll_wait(search->epoll, &event, 1, 0);
    ares_process_fd(channel, event.events & ~EPOLLOUT ? event.data.fd : ARES_SOCKET_BAD,
                    event.events & EPOLLOUT ? event.data.fd : ARES_SOCKET_BAD);
}

static int ask(weft_ctx *ctx, const resolver *dns, const char *name, int family, look_up *search)
{
    ares_channel channel;
    search->ended = false;
    if (open_channel(dns, search, &channel) != ARES_SUCCESS)
        return -EAGAIN;
    struct ares_addrinfo_hints hints = {.ai_family = family, .ai_socktype = SOCK_STREAM, .ai_flags = ARES_AI_NOSORT};
    ares_getaddrinfo(channel, name, NULL, &hints, on_answer, search);
    while (!search->ended && !weft_ctx_err(ctx))
        wait_and_process(ctx, channel, search);
    int err = search->ended ? 0 : weft_ctx_err(ctx);
    ares_destroy(channel);
    if (err || search->addresses.length)
        return err;
    bool definite = search->status == ARES_SUCCESS || search->status == ARES_ENOTFOUND ||
                    search->status == ARES_ENODATA || search->status == ARES_EBADNAME;
    return definite ? WEFT_ENOHOST : search->status == ARES_ETIMEOUT ? -ETIMEDOUT : -EAGAIN;
}

/* c-ares reports a socket that it could not open as a server that did not answer. */
static bool lacks_descriptors(int any)
{
    int spare = dup(any);
    if (spare >= 0)
        close(spare);
    return spare < 0;
}

/* Frees the slot of `search`. */
static int find(weft_ctx *ctx, const resolver *dns, const char *name, look_up search, char **addresses)
{
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, dns->limit);
    search.slow_from = weft_now() + SLOW_LOOK_UP;
    search.epoll = epoll_create1(EPOLL_CLOEXEC);
    int err = search.epoll < 0 ? -EMFILE : ask(bounded, dns, name, AF_UNSPEC, &search);
    /* Of the two families' answers c-ares reports the later, so "no IPv6 address" can hide a failure for IPv4. */
    if (err == WEFT_ENOHOST)
        err = ask(bounded, dns, name, AF_INET, &search);
    if (err == WEFT_ENOHOST)
        err = ask(bounded, dns, name, AF_INET6, &search);
    if (err == -EAGAIN && lacks_descriptors(search.epoll))
        err = -EMFILE;
    if (search.epoll >= 0)
        close(search.epoll);
    free_slot(&search);
    weft_ctx_free(bounded);
    if (err)
        strbuf_free(&search.addresses);
    *addresses = search.addresses.data;
    return err == WEFT_EDEADLINE && !weft_ctx_err(ctx) ? -ETIMEDOUT : err;
}

static bool is_temporary(int err)
{
    return err == -EAGAIN || err == -ETIMEDOUT;
}

static void wait_for_pace(weft_ctx *ctx, resolver *dns)
{
    weft_mutex_lock(&dns->turn);
    weft_mutex_lock(&dns->lock);
    weft_time due = dns->last_start + dns_pace_interval(&dns->pace, weft_now());
    weft_mutex_unlock(&dns->lock);
    weft_sleep(ctx, due - weft_now());
    dns->last_start = weft_now();
    weft_mutex_unlock(&dns->turn);
}

/* Some names always fail. The resolver itself is at fault only if it also fails for one that it has just found. */
static bool is_overloaded(weft_ctx *ctx, resolver *dns, weft_time began)
{
    weft_mutex_lock(&dns->lock);
    bool is_known = dns_pace_is_overloaded(&dns->pace, began);
    char *control = is_known ? NULL : copy_of(dns->good_name);
    weft_mutex_unlock(&dns->lock);
    if (!control)
        return is_known;
    char *addresses;
    bool fails = is_temporary(find(ctx, dns, control, (look_up){0}, &addresses));
    free(addresses);
    free(control);
    weft_mutex_lock(&dns->lock);
    if (fails)
        dns_pace_cut(&dns->pace, weft_now());
    weft_mutex_unlock(&dns->lock);
    return fails;
}

int resolver_look_up(weft_ctx *ctx, resolver *dns, const char *name, bool urgent, char **addresses)
{
    if (urgent)
        return find(ctx, dns, name, (look_up){0}, addresses);
    *addresses = NULL;
    int err = weft_sem_acquire(ctx, dns->new_look_ups, 1);
    if (err)
        return err;
    wait_for_pace(ctx, dns);
    weft_time began = weft_now();
    err = find(ctx, dns, name, (look_up){.slot = dns->new_look_ups}, addresses);
    if (err && err != WEFT_ENOHOST)
        return is_temporary(err) && is_overloaded(ctx, dns, began) ? -EBUSY : err;
    weft_mutex_lock(&dns->lock);
    dns_pace_answered(&dns->pace, weft_now());
    if (!err)
        replace(&dns->good_name, copy_of(name));
    weft_mutex_unlock(&dns->lock);
    return err;
}

void resolver_reset_pace(resolver *dns)
{
    weft_mutex_lock(&dns->lock);
    dns->pace = (dns_pace){0};
    weft_mutex_unlock(&dns->lock);
}

resolver *resolver_new(const char *servers, weft_duration limit)
{
    resolver *dns = allocate(sizeof *dns);
    *dns = (resolver){.servers = servers, .limit = limit, .new_look_ups = allocated(weft_sem_new(NEW_LOOK_UPS))};
    ares_library_init(ARES_LIB_INIT_ALL);
    ares_channel trial;
    if (servers && open_channel(dns, NULL, &trial) != ARES_SUCCESS) {
        resolver_free(dns);
        return NULL;
    }
    if (servers)
        ares_destroy(trial);
    return dns;
}

void resolver_free(resolver *dns)
{
    ares_library_cleanup();
    weft_sem_free(dns->new_look_ups);
    free(dns->good_name);
    free(dns);
}
