/* One weft_http_do(): its hops, and the cookies and redirects between them. */
#include "client/client.h"
#include "client/exchange.h"
#include "client/report.h"
#include "client/response.h"
#include <stdlib.h>
#include <string.h>

static int begin(weft__call *call)
{
    const weft_http_request *request = call->request;
    weft_http_info *info = &call->response->info;
    call->has_body = request->body || request->read_body;
    call->method = request->method ? request->method : call->has_body ? "POST" : "GET";
    call->cookies = request->cookies ? request->cookies : call->client->options.cookies;
    if (request->method && (!weft__is_token(call->method, strlen(call->method)) || !strcmp(call->method, "CONNECT")))
        return weft__describe(info, -EINVAL, "the method cannot be sent");
    if (request->body ? request->read_body != NULL : request->body_size && !request->read_body)
        return weft__describe(info, -EINVAL, "a body needs exactly one of body and read_body");
    const char *problem = "there is no URL";
    int err = request->url ? weft_url_parse(request->url, NULL, 0, &call->first_url, &problem) : -EINVAL;
    call->response->url = call->first_url;
    return !err || err == -ENOMEM ? err : weft__describe(info, WEFT_EURL, "%s", problem);
}

/* Stores the answer's cookies. If the user gave no jar, a temporary one keeps them for the remaining hops. */
static int store_cookies(weft__call *call, bool has_next_hop)
{
    if (!call->cookies && !has_next_hop)
        return 0;
    size_t index = 0;
    for (const char *value; (value = weft__fields_next(&call->response->stream.fields, "set-cookie", &index));) {
        if (!call->cookies && !(call->cookies = call->own_cookies = weft_cookies_new(NULL)))
            return -ENOMEM;
        if (weft_cookies_set(call->cookies, call->response->url, value) == -ENOMEM)
            return -ENOMEM;
    }
    return 0;
}

static bool turns_to_get(const weft__call *call)
{
    int status = call->response->stream.status;
    if (status == 303)
        return strcmp(call->method, "HEAD") != 0;
    return status <= 302 && strcmp(call->method, "POST") == 0;
}

/* Where to go next, or NULL if this is the answer. */
static const char *next_location(const weft__call *call)
{
    int status = call->response->stream.status;
    bool redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;
    if (!redirects || call->request->no_redirects)
        return NULL;
    const char *location = weft_http_header(call->response, "location");
    return location && *location ? location : NULL;
}

static int follow(weft_ctx *ctx, weft__call *call, const char *location)
{
    weft_http_response *response = call->response;
    weft_http_info *info = &response->info;
    if (info->redirects == call->client->options.max_redirects)
        return weft__describe(info, WEFT_EREDIRECT, "more than %d redirects", info->redirects);
    if (turns_to_get(call)) {
        call->method = "GET";
        call->has_body = false;
        call->turned_to_get = true;
    }
    if (!weft__can_send_body(call))
        return weft__describe(info, WEFT_EREDIRECT, "a redirect needs the body again, and there is no rewind_body");
    weft_url *next;
    const char *problem;
    int err = weft_url_parse(location, response->url, 0, &next, &problem);
    if (err)
        return err == -ENOMEM ? err : weft__describe(info, WEFT_EREDIRECT, "a redirect to no usable URL: %s", problem);

    weft__drain_stream(ctx, response);
    call->left_origin |= !weft_url_same_origin(next, call->first_url);
    if (response->url != call->first_url)
        weft_url_free(response->url);
    response->url = next;
    info->redirects++;
    return weft__rewind_body(call);
}

static int accept_answer(weft_ctx *ctx, weft__call *call)
{
    weft_http_response *response = call->response;
    const weft__stream *stream = &response->stream;
    if (stream->status == 206 && !call->asks_for_range && !call->request->accept_partial)
        return WEFT_EPARTIAL;
    if (stream->status == 407 && weft__is_forwarded(call)) {
        response->info.proxy_failed = true;
        response->info.proxy_status = stream->status;
        return weft__describe(&response->info, WEFT_EPROXY, "the proxy wants another user or password (HTTP 407)");
    }
    if (stream->status == 206)
        response->decoding = WEFT_HTTP_DECODE_NONE;
    /* A caller who sees a success may free the response at once, which would cut the upload short. So wait for the
     * upload, but only if the answer is small: a server may be unable to finish a longer one unless it is read
     * meanwhile. */
    if (response->upload && stream->status < 300 && stream->length >= 0 && stream->length <= WEFT__SMALL_BODY) {
        int err = weft__upload_wait(ctx, response->upload);
        if (err)
            return err;
    }
    if (stream->ended)
        weft__close_stream(response);
    return 0;
}

static int run(weft_ctx *ctx, weft__call *call)
{
    int err = begin(call);
    while (!err && !(err = weft_ctx_err(ctx))) {
        err = weft__send_hop(ctx, call);
        if (err || call->request->connect_only)
            break;
        const char *location = next_location(call);
        err = store_cookies(call, location != NULL);
        if (!err && !location)
            return accept_answer(ctx, call);
        if (!err)
            err = follow(ctx, call, location);
    }
    return err;
}

int weft_http_do(weft_ctx *ctx, weft_http_client *client, const weft_http_request *request,
                 weft_http_response **response)
{
    weft_http_response *made = *response = malloc(sizeof *made);
    if (!made && request->info) {
        *request->info = (weft_http_info){0};
        weft__describe(request->info, -ENOMEM, "%s", weft_strerror(-ENOMEM));
    }
    if (!made)
        return -ENOMEM;
    *made = (weft_http_response){.client = client};
    weft__call call = {.client = client, .request = request, .response = made};
    int err = run(ctx, &call);
    if (err)
        weft__describe(&made->info, err, "%s", weft_strerror(err));
    if (request->info)
        *request->info = made->info;
    if (call.first_url != made->url)
        weft_url_free(call.first_url);
    weft_cookies_free(call.own_cookies);
    if (err || request->connect_only) {
        weft_http_response_free(made);
        *response = NULL;
    }
    return err;
}

int weft_http_get(weft_ctx *ctx, weft_http_client *client, const char *url, weft_http_response **response)
{
    return weft_http_do(ctx, client, &(weft_http_request){.url = url}, response);
}
