/* Probes: look-ups, and connections that carry no request. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/client.h"
#include "http/route.h"
#include "http/verbose.h"

#include <stdlib.h>
#include <weft/weft.h>

enum { MAX_SOCKETS = 4 }; /* the most that one probe takes of the budget, as it tries its addresses side by side */

static void fail(probe *probe, probe_ending ending, const char *cause, const char *detail)
{
    probe->ending = ending;
    probe->failure = (result){.outcome = ending == PROBE_NO_NAME ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED,
                              .cause = copy_of(cause),
                              .error = formatted("%s: %s", cause, detail)};
}

static void look_up(weft_ctx *ctx, http_client *client, probe *probe)
{
    char *name = route_name(probe->url, probe->host);
    char *found;
    int err = resolver_look_up(ctx, client->dns, name, probe->is_urgent, &found);
    for (weft_duration waited = 0; wait_for_descriptors(ctx, err, &waited);)
        err = resolver_look_up(ctx, client->dns, name, probe->is_urgent, &found);
    allocated(err == -ENOMEM ? NULL : probe);
    probe->was_resolved = !err;
    if (!err)
        replace(&probe->addresses, found);
    else if (err == -EMFILE)
        fail(probe, PROBE_LOCAL_FAULT, "cannot look up a name", weft_strerror(err));
    else if (!probe->addresses && err == WEFT_ENOHOST)
        fail(probe, PROBE_NO_NAME, "no such host", name);
    else if (!probe->addresses)
        fail(probe, err == -EBUSY ? PROBE_DNS_BUSY : PROBE_DNS_FAILED, "DNS failure",
             err == -ETIMEDOUT ? "timeout" : name);
    free(name);
}

static void judge_connection(const transfer *transfer, int err, probe *probe)
{
    reply reply = {.ending = HOP_FINAL};
    if (err)
        judge_failure(transfer, err, &reply);
    else if (probe->addresses && transfer->info.has_address)
        replace(&probe->addresses, route_prefer(probe->addresses, &transfer->info.address));
    /* A bad certificate or a refused address is an answer, which each request is to get for itself. */
    if (reply.ending == HOP_FINAL) {
        result_clear(&reply.result);
        return;
    }
    probe->ending = reply.ending == HOP_LOCAL_FAULT ? PROBE_LOCAL_FAULT : PROBE_NO_CONNECTION;
    probe->failure = reply.result;
    probe->is_proxy_fault = reply.is_proxy_fault;
}

static size_t count_sockets(const http_client *client, const probe *probe)
{
    size_t count = route_parse(probe->addresses, (weft_ip[MAX_ADDRESSES]){0});
    size_t most = client->capacity.connections < MAX_SOCKETS ? client->capacity.connections : MAX_SOCKETS;
    return count < 1 ? 1 : count < most ? count : most;
}

static void connect_to(weft_ctx *ctx, http_client *client, probe *probe)
{
    size_t sockets = count_sockets(client, probe);
    if (!probe->is_urgent && weft_sem_acquire(ctx, client->probe_budget, sockets) != 0)
        return;
    hop hop = {.url = probe->url,
               .host = probe->host,
               .addresses = probe->addresses,
               .is_guarded = probe->is_guarded,
               .turned_to_get = true,
               .waits_for_connect = true};
    transfer transfer = {.client = client, .hop = &hop};
    weft_time began = weft_now();
    judge_connection(&transfer, transfer_run(ctx, &transfer, true), probe);
    probe->took = weft_now() - began;
    if (!probe->is_urgent)
        weft_sem_release(client->probe_budget, sockets);
}

void http_probe(weft_ctx *ctx, http_client *client, probe *probe)
{
    probe->ending = PROBE_OK;
    if (probe->looks_up)
        look_up(ctx, client, probe);
    if (probe->connects && probe->ending == PROBE_OK)
        connect_to(ctx, client, probe);
    if (weft_ctx_err(ctx))
        probe->ending = PROBE_ABANDONED;
    else if (client->settings->verbose)
        verbose_probe(probe);
}
