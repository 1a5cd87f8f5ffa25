#include "http/transfer.h"

#include "base/console.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define DEFAULT_TIMEOUT (30 * WEFT_SECOND)
#define DEFAULT_MAX_SIZE ((int64_t)100 << 20)
#define MAX_KEPT_BODY ((int64_t)512 << 20) /* a value in SQLite holds less than 1 GiB */
#define DESCRIPTOR_PATIENCE (30 * WEFT_SECOND)

static bool check_certificates(const char *path)
{
    strbuf contents = {0};
    int err = read_file(&contents, path);
    bool usable = !err && strstr(contents.data, "CERTIFICATE-----");
    if (!usable)
        say("--cacert %s: %s", path, err ? weft_strerror(err) : "it holds no certificate in PEM form");
    strbuf_free(&contents);
    return usable;
}

static void choose_limits(http_client *client, const settings *chosen)
{
    bool only_stalls = chosen->save && chosen->timeout == NOT_GIVEN;
    weft_duration timeout = chosen->timeout == NOT_GIVEN ? DEFAULT_TIMEOUT : chosen->timeout;
    client->attempt_limit = only_stalls ? WEFT_FOREVER : timeout;
    client->stall_limit = only_stalls ? timeout : WEFT_FOREVER;
    client->connect_limit = chosen->connect_timeout < timeout ? chosen->connect_timeout : timeout;

    int64_t usual_size = chosen->save ? INT64_MAX : DEFAULT_MAX_SIZE;
    client->max_size = chosen->max_size == NOT_GIVEN ? usual_size : chosen->max_size;
    if (chosen->keep_body && client->max_size > MAX_KEPT_BODY)
        client->max_size = MAX_KEPT_BODY;
}

http_client *http_client_new(const settings *chosen)
{
    if ((chosen->cacert && !check_certificates(chosen->cacert)) || (chosen->save && !saved_body_prepare(chosen->save)))
        return NULL;
    http_client *client = allocate(sizeof *client);
    client->settings = chosen;
    choose_limits(client, chosen);
    client->dns = resolver_new(chosen->dns_servers, client->connect_limit);
    if (!client->dns) {
        say("--dns-servers needs addresses such as 192.0.2.1,192.0.2.2:5353, not '%s'", chosen->dns_servers);
        free(client);
        return NULL;
    }
    if (!make_lanes(client)) {
        http_client_free(client);
        return NULL;
    }
    client->probe_budget = allocated(weft_sem_new(client->capacity.connections));
    client->body_budget = allocated(weft_sem_new(BODY_BUDGET));
    return client;
}

http_capacity http_client_capacity(const http_client *client)
{
    return client->capacity;
}

void http_client_check_silence(http_client *client)
{
    silence_check(&client->silence);
}

void http_client_reset_pace(http_client *client)
{
    resolver_reset_pace(client->dns);
}

void http_client_cut_unanswered(http_client *client, weft_time time)
{
    silence_cut_unanswered(&client->silence, time);
}

void http_release_memory(http_client *client, size_t memory)
{
    if (memory)
        weft_sem_release(client->body_budget, memory);
}

static void transfer_free(transfer *old)
{
    curl_easy_cleanup(old->easy);
    dns_cache_free(&old->addresses);
    free(old);
}

void http_client_free(http_client *client)
{
    for (size_t i = 0; i < client->lane_count; i++)
        weft_curl_free(client->lanes[i]);
    while (client->spare) {
        transfer *spare = client->spare;
        client->spare = spare->next_spare;
        transfer_free(spare);
    }
    resolver_free(client->dns);
    weft_sem_free(client->probe_budget);
    weft_sem_free(client->body_budget);
    free(client);
}

const char *hop_method(const http_client *client, const hop *step)
{
    return step->turned_to_get ? "GET" : settings_method(client->settings);
}

bool hop_is_repeatable(const http_client *client, const hop *step)
{
    return client->settings->retry_post || method_is_idempotent(hop_method(client, step));
}

static transfer *take_transfer(http_client *client)
{
    weft_mutex_lock(&client->spare_lock);
    transfer *taken = client->spare;
    if (taken)
        client->spare = taken->next_spare;
    weft_mutex_unlock(&client->spare_lock);
    if (taken)
        return taken;
    taken = allocate(sizeof *taken);
    taken->client = client;
    taken->easy = allocated(curl_easy_init());
    transfer_configure(taken);
    return taken;
}

static void give_back(http_client *client, transfer *done)
{
    saved_body_discard(&done->now.saved);
    strbuf_free(&done->now.location);
    spool_discard(&done->now.body);
    spool_discard(&done->now.text);
    /* Only this is sure to close a connection that was made for its own sake. */
    if (done->now.step->only_connects) {
        transfer_free(done);
        return;
    }
    weft_mutex_lock(&client->spare_lock);
    done->next_spare = client->spare;
    client->spare = done;
    weft_mutex_unlock(&client->spare_lock);
}

static void set_method(CURL *easy, const char *method, strview data)
{
    static const char *const with_body[] = {"POST", "PUT", "PATCH", NULL};
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, method);
    if (strcmp(method, "HEAD") == 0) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else if (data.data || strview_is_one_of(strview_of(method), with_body)) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)data.length);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, data.data ? data.data : "");
    }
}

static int send_hop(weft_ctx *ctx, transfer *with, const hop *step)
{
    http_client *client = with->client;
    const settings *chosen = client->settings;
    char *entry = route_entry(step->url, step->host, step->addresses);
    struct curl_slist *headers = NULL;
    if (step->only_connects)
        curl_easy_setopt(with->easy, CURLOPT_CONNECT_ONLY, 1L);
    else
        headers = step->left_origin ? headers_for_other_origin(chosen) : headers_for(chosen, step->url, step->host);
    if (step->is_robots)
        headers = headers_for_robots(headers);
    curl_easy_setopt(with->easy, CURLOPT_URL, step->url);
    dns_cache_aim(&with->addresses, with->easy, step->host, entry);
    curl_easy_setopt(with->easy, CURLOPT_HTTPHEADER, headers);
    if (chosen->method || chosen->data.data)
        set_method(with->easy, hop_method(client, step), step->turned_to_get ? (strview){0} : chosen->data);

    /* The low bits of this hash are poorly mixed. */
    size_t lane = (hash_text(HASH_START, step->host) * HASH_START >> 32) % client->lane_count;
    int code = weft_curl_perform(ctx, client->lanes[lane], with->easy);
    curl_slist_free_all(headers);
    free(entry);
    return code == CURLE_COULDNT_CONNECT && with->now.socket_error ? with->now.socket_error : code;
}

static int send_in_time(weft_ctx *ctx, transfer *with, const hop *step)
{
    weft_duration limit = with->client->attempt_limit;
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, limit == WEFT_FOREVER ? limit : limit - step->spent);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    bool waits = step->is_patient || step->only_connects;
    with->now = (struct hop_progress){.step = step, .connecting.ctx = waits ? NULL : bounded};
    with->detail[0] = '\0';
    int code = send_hop(bounded, with, step);
    silence_end(&with->client->silence, &with->now.connecting);
    weft_ctx_free(bounded);
    return code;
}

bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited)
{
    const weft_duration pause = 50 * WEFT_MS;
    *waited += pause;
    return err == -EMFILE && *waited <= DESCRIPTOR_PATIENCE && weft_sleep(ctx, pause) == 0;
}

reply http_hop(weft_ctx *ctx, http_client *client, const hop *step)
{
    transfer *with = take_transfer(client);
    int code = send_in_time(ctx, with, step);
    for (weft_duration waited = 0; wait_for_descriptors(ctx, code, &waited);)
        code = send_in_time(ctx, with, step);
    curl_off_t microseconds = 0;
    if (with->now.has_socket)
        curl_easy_getinfo(with->easy, CURLINFO_CONNECT_TIME_T, &microseconds);
    if (microseconds)
        silence_learn(&client->silence, microseconds * WEFT_US);
    reply judged = judge_hop(ctx, with, code);
    judged.has_connected = with->now.has_socket && with->now.sendings;
    give_back(client, with);
    return judged;
}
