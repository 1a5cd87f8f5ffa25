/* Probes. A plain socket waits for the connection, since thousands may be silent at once; libcurl is needed only for
 * the handshake of TLS or of a proxy. */
#include "http/transfer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum {
    MAX_RACERS = 4, /* addresses that are tried at once */
    CONNECTED = 1,  /* what a racer returns to end the race */
};

typedef struct {
    const char *address; /* within the probe's list */
    char *endpoint;
    int err;
} racer;

static void fail(probe *trial, probe_ending ending, const char *cause, const char *detail)
{
    trial->ending = ending;
    trial->failure = (result){.outcome = ending == PROBE_NO_NAME ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED,
                              .cause = copy_of(cause),
                              .error = formatted("%s: %s", cause, detail)};
}

static void look_up(weft_ctx *ctx, http_client *client, probe *trial)
{
    char *name = route_name(trial->url, trial->host);
    char *found;
    int err = resolver_look_up(ctx, client->dns, name, trial->is_urgent, &found);
    for (weft_duration waited = 0; wait_for_descriptors(ctx, err, &waited);)
        err = resolver_look_up(ctx, client->dns, name, trial->is_urgent, &found);
    trial->was_resolved = !err;
    if (!err)
        replace(&trial->addresses, found);
    else if (err == -EMFILE)
        fail(trial, PROBE_LOCAL_FAULT, "cannot look up a name", weft_strerror(err));
    else if (!trial->addresses && err == WEFT_ENOHOST)
        fail(trial, PROBE_NO_NAME, "no such host", name);
    else if (!trial->addresses)
        fail(trial, err == -EBUSY ? PROBE_DNS_BUSY : PROBE_DNS_FAILED, "DNS failure",
             err == -ETIMEDOUT ? "timeout" : name);
    free(name);
}

static int dial(weft_ctx *ctx, void *arg)
{
    racer *self = arg;
    weft_socket *connection;
    self->err = weft_socket_dial(ctx, self->endpoint, &connection);
    weft_socket_free(connection);
    return self->err ? 0 : CONNECTED;
}

/* Moves the address that connects to the front, where libcurl will begin. Otherwise returns the first one's error. */
static int race(weft_ctx *ctx, probe *trial, racer *racers, size_t count)
{
    weft_group *group = count > 1 ? allocated(weft_group_new(ctx, 0)) : NULL;
    for (size_t i = 1; i < count; i++)
        weft_group_go(group, dial, &racers[i]);
    if (dial(group ? weft_group_ctx(group) : ctx, &racers[0]) != CONNECTED && group)
        weft_group_wait(group);
    weft_group_free(group);

    size_t winner = 0;
    while (winner < count && racers[winner].err)
        winner++;
    if (winner == count)
        return racers[0].err;
    const char *all = trial->addresses;
    if (winner)
        replace(&trial->addresses,
                formatted("%s,%.*s", racers[winner].address, (int)(racers[winner].address - all - 1), all));
    return 0;
}

static int connect_plainly(weft_ctx *ctx, http_client *client, probe *trial, size_t count)
{
    racer racers[MAX_RACERS];
    const char *address = trial->addresses;
    for (size_t i = 0; i < count; i++, address += strcspn(address, ",") + 1)
        racers[i] = (racer){address, route_endpoint(address, trial->host), -ECANCELED};
    weft_time began = weft_now();
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, client->connect_limit);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    int err = race(bounded, trial, racers, count);
    weft_ctx_free(bounded);
    if (!err)
        silence_learn(&client->silence, weft_now() - began);
    for (size_t i = 0; i < count; i++)
        free(racers[i].endpoint);
    return err;
}

static void shake_hands(weft_ctx *ctx, http_client *client, probe *trial)
{
    reply seen =
        http_hop(ctx, client,
                 &(hop){.url = trial->url, .host = trial->host, .addresses = trial->addresses, .only_connects = true});
    /* A bad certificate is an answer, which each request is to get for itself. */
    if (seen.ending == HOP_FINAL) {
        result_clear(&seen.result);
        return;
    }
    trial->ending = seen.ending == HOP_LOCAL_FAULT ? PROBE_LOCAL_FAULT : PROBE_NO_CONNECTION;
    trial->failure = seen.result;
}

static size_t count_racers(const http_client *client, const char *addresses)
{
    size_t count = 1;
    for (; count < MAX_RACERS && count < client->capacity.connections && (addresses = strchr(addresses, ','));
         addresses++)
        count++;
    return count;
}

static void connect_to(weft_ctx *ctx, http_client *client, probe *trial)
{
    bool is_direct = trial->addresses && !may_use_proxy(client->settings, trial->url);
    size_t sockets = is_direct ? count_racers(client, trial->addresses) : 1;
    if (!trial->is_urgent && weft_sem_acquire(ctx, client->probe_budget, sockets) != 0)
        return;
    weft_time began = weft_now();
    int err = is_direct ? connect_plainly(ctx, client, trial, sockets) : 0;
    for (weft_duration waited = 0; is_direct && wait_for_descriptors(ctx, err, &waited);)
        err = connect_plainly(ctx, client, trial, sockets);

    if (err == WEFT_EDEADLINE) {
        char *detail = describe_timeout(client->connect_limit);
        fail(trial, PROBE_NO_CONNECTION, "cannot connect", detail);
        free(detail);
    } else if (err) {
        fail(trial, err == -EMFILE || err == -ENOMEM ? PROBE_LOCAL_FAULT : PROBE_NO_CONNECTION, "cannot connect",
             weft_strerror(err));
    } else if (!is_direct || starts_with(trial->url, "https")) {
        shake_hands(ctx, client, trial);
    }
    trial->took = weft_now() - began;
    if (!trial->is_urgent)
        weft_sem_release(client->probe_budget, sockets);
}

void http_probe(weft_ctx *ctx, http_client *client, probe *trial)
{
    trial->ending = PROBE_OK;
    if (trial->looks_up)
        look_up(ctx, client, trial);
    if (trial->connects && trial->ending == PROBE_OK)
        connect_to(ctx, client, trial);
    if (weft_ctx_err(ctx))
        trial->ending = PROBE_ABANDONED;
}
