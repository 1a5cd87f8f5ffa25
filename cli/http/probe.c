/* Probes: look-ups, and connections that carry no request. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/route.h"
#include "http/verbose.h"

#include <stdlib.h>
#include <weft/weft.h>

enum { MAX_SOCKETS = 4 }; /* the most that one probe takes of the budget, as it tries its addresses side by side */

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
    allocated(err == -ENOMEM ? NULL : trial);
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

static void judge_connection(const transfer *done, int err, probe *trial)
{
    reply seen = {.ending = HOP_FINAL};
    if (err)
        judge_failure(done, err, &seen);
    else if (trial->addresses && done->info.has_address)
        replace(&trial->addresses, route_prefer(trial->addresses, &done->info.address));
    /* A bad certificate or a refused address is an answer, which each request is to get for itself. */
    if (seen.ending == HOP_FINAL) {
        result_clear(&seen.result);
        return;
    }
    trial->ending = seen.ending == HOP_LOCAL_FAULT ? PROBE_LOCAL_FAULT : PROBE_NO_CONNECTION;
    trial->failure = seen.result;
    trial->is_proxy_fault = seen.is_proxy_fault;
}

static size_t count_sockets(const http_client *client, const probe *trial)
{
    size_t count = route_parse(trial->addresses, (weft_ip[MAX_ADDRESSES]){0});
    size_t most = client->capacity.connections < MAX_SOCKETS ? client->capacity.connections : MAX_SOCKETS;
    return count < 1 ? 1 : count < most ? count : most;
}

static void connect_to(weft_ctx *ctx, http_client *client, probe *trial)
{
    size_t sockets = count_sockets(client, trial);
    if (!trial->is_urgent && weft_sem_acquire(ctx, client->probe_budget, sockets) != 0)
        return;
    hop step = {.url = trial->url,
                .host = trial->host,
                .addresses = trial->addresses,
                .is_guarded = trial->is_guarded,
                .turned_to_get = true,
                .is_patient = true};
    transfer running = {.client = client, .step = &step};
    weft_time began = weft_now();
    judge_connection(&running, transfer_run(ctx, &running, true), trial);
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
    else if (client->settings->verbose)
        verbose_probe(trial);
}
