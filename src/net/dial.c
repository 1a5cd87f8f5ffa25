/* Dialling, on any network: the race of RFC 8305, section 5.
 *
 * The addresses start in order, each when the one before has failed or has had its delay. Earlier attempts go on, and
 * the first to connect wins. The caller runs them all, without further tasks. */
#include "net/network.h"
#include "os/clock.h"
#include <limits.h>
#include <stdlib.h>

#define DEFAULT_DELAY (250 * WEFT_MS) /* as RFC 8305 recommends */
#define LEAST_DELAY (10 * WEFT_MS)    /* between attempts that overlap; the least that RFC 8305 allows */

typedef struct race {
    const weft_socket_options *options;
    const weft__addresses *addresses;
    weft__address local;
    weft__name local_name; /* its port, if `local` stands for the wildcard of either family */
    bool is_wildcard;

    size_t started;
    weft_time last_start, next_start;
    weft_case *attempts; /* those in flight; `item` is the socket */
    size_t in_flight;
    bool must_ask_again; /* one of them will get no edge */
    int err;
    weft_socket *winner;
} race;

static int parse_local_address(race *self)
{
    if (!self->options->local_address)
        return 0;
    int err = weft__address_parse(self->options->local_address, &self->local, &self->local_name);
    self->is_wildcard = err == WEFT_ENOHOST;
    return !self->is_wildcard ? err : self->local_name.host[0] ? -EINVAL : 0;
}

static int dial_address(race *self, const weft__address *to, weft_socket **socket)
{
    if (self->is_wildcard)
        self->local =
            weft__address_of_this_host(to->any.sa_family == AF_INET6 ? AF_INET6 : AF_INET, true, self->local_name.port);
    const weft__address *from = self->options->local_address ? &self->local : NULL;
    if (from && from->any.sa_family != to->any.sa_family)
        return -EAFNOSUPPORT;
    return weft__network_here()->dial(to, from, self->options, socket);
}

static void note_failure(race *self, int err)
{
    if (!self->err || !weft__is_informative(self->err))
        self->err = err;
    self->next_start = self->last_start + LEAST_DELAY;
}

static void start_next(race *self)
{
    weft_socket *socket = NULL;
    int err = dial_address(self, &self->addresses->at[self->started++], &socket);
    if (err) {
        note_failure(self, err);
        return;
    }
    weft_duration delay = self->options->attempt_delay ? self->options->attempt_delay : DEFAULT_DELAY;
    self->last_start = weft_now();
    self->next_start = weft__later(self->last_start, delay > LEAST_DELAY ? delay : LEAST_DELAY);
    self->attempts[self->in_flight++].item = socket;
}

/* Keeps those that are still in flight, in their order. */
static void check_attempts(race *self)
{
    size_t kept = 0;
    self->must_ask_again = false;
    for (size_t i = 0; i < self->in_flight; i++) {
        weft_socket *socket = self->attempts[i].item;
        weft_case attempt = weft__socket_edge_case(socket, WEFT_WRITABLE);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a dial that succeeds gives a socket */
        int result = self->winner ? WEFT_EAGAIN : socket->ops->connected(socket->state);
        if (weft__would_wait(result)) {
            self->attempts[kept++] = attempt;
            self->must_ask_again |= result == WEFT__TRY_LATER;
        } else if (result) {
            weft_socket_free(socket);
            note_failure(self, result);
        } else {
            self->winner = socket;
        }
    }
    self->in_flight = kept;
}

static int run_race(weft_ctx *ctx, race *self)
{
    while (!weft__ctx_err(ctx)) {
        bool has_next = self->started < self->addresses->count;
        if (has_next && (!self->in_flight || weft_now() >= self->next_start)) {
            start_next(self);
        } else if (self->in_flight) {
            weft_time until = has_next ? self->next_start : WEFT_FOREVER;
            if (self->must_ask_again)
                until = weft__earlier_of(until, weft_now() + WEFT__TRY_LATER_PAUSE);
            weft__select_wait(ctx, self->attempts, self->in_flight, (weft__purpose){.reason = WEFT__TO_DIAL}, until);
        } else {
            return self->err;
        }
        check_attempts(self);
        if (self->winner)
            return 0;
    }
    return weft__ctx_err(ctx);
}

/* The caller holds `ctx`. */
static int dial(weft_ctx *ctx, const weft__addresses *addresses, const weft_socket_options *options,
                weft_socket **socket)
{
    WEFT__IF_TSAN(weft__order_dial());
    static const weft_socket_options defaults;
    race self = {.options = options ? options : &defaults, .addresses = addresses};
    int err = self.options->attempt_delay < 0 ? -EINVAL : parse_local_address(&self);
    if (err)
        return err;
    self.attempts = calloc(addresses->count, sizeof *self.attempts);
    if (!self.attempts)
        return -ENOMEM;
    err = run_race(ctx, &self);
    for (size_t i = 0; i < self.in_flight; i++)
        weft_socket_free(self.attempts[i].item);
    free(self.attempts);
    *socket = self.winner;
    return err;
}

int weft_socket_dial_with(weft_ctx *ctx, const char *address, const weft_socket_options *options, weft_socket **socket)
{
    *socket = NULL;
    weft__addresses found = {0};
    weft__ctx_hold(ctx);
    int err = weft__resolve(ctx, address, false, &found);
    if (!err)
        err = dial(ctx, &found, options, socket);
    weft__ctx_drop(ctx);
    weft__addresses_free(&found);
    return err;
}

int weft_socket_dial(weft_ctx *ctx, const char *address, weft_socket **socket)
{
    return weft_socket_dial_with(ctx, address, NULL, socket);
}

int weft_socket_dial_any(weft_ctx *ctx, const char *const addresses[], size_t n, const weft_socket_options *options,
                         weft_socket **socket)
{
    *socket = NULL;
    if (!n || n > INT_MAX)
        return -EINVAL;
    weft__addresses given = {0};
    int err = 0;
    for (size_t i = 0; i < n && !err; i++) {
        weft__address address;
        weft__name name;
        err = weft__address_parse(addresses[i], &address, &name);
        err = err == WEFT_ENOHOST ? -EINVAL : err ? err : weft__addresses_add(&given, &address);
    }
    weft__addresses_interleave(&given);
    weft__ctx_hold(ctx);
    if (!err)
        err = dial(ctx, &given, options, socket);
    weft__ctx_drop(ctx);
    weft__addresses_free(&given);
    return err;
}
