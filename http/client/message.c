#include "client/message.h"

#include "client/report.h"
#include <inttypes.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OWN_HEADERS = 7 }; /* that this file can add to the user's */

/* How the client treats a header that the user gave. */
enum {
    HOST = 1 << 0,
    USER_AGENT = 1 << 1,
    ACCEPT = 1 << 2,
    ACCEPT_ENCODING = 1 << 3,
    AUTHORIZATION = 1 << 4,
    COOKIE = 1 << 5,
    RANGE = 1 << 6,
    FRAMING = 1 << 7,    /* It is ignored. */
    ABOUT_BODY = 1 << 8, /* It is dropped with the body. */
    PUBLIC = 1 << 9,     /* It follows a redirect to another origin. Any other may be a credential. */
};

static unsigned traits_of(weft__bytes name)
{
#define NAME(text) text, sizeof(text) - 1
    static const struct {
        const char *name;
        size_t size;
        unsigned traits;
    } known[] = {{NAME("accept"), ACCEPT | PUBLIC},
                 {NAME("accept-encoding"), ACCEPT_ENCODING | PUBLIC},
                 {NAME("accept-language"), PUBLIC},
                 {NAME("authorization"), AUTHORIZATION},
                 {NAME("cache-control"), PUBLIC},
                 {NAME("content-encoding"), ABOUT_BODY | PUBLIC},
                 {NAME("content-language"), ABOUT_BODY | PUBLIC},
                 {NAME("content-length"), FRAMING},
                 {NAME("content-type"), ABOUT_BODY | PUBLIC},
                 {NAME("cookie"), COOKIE},
                 {NAME("host"), HOST},
                 {NAME("if-range"), PUBLIC},
                 {NAME("range"), RANGE | PUBLIC},
                 {NAME("transfer-encoding"), FRAMING},
                 {NAME("user-agent"), USER_AGENT | PUBLIC}};
#undef NAME
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].size == name.size && weft__bytes_are(name, known[i].name))
            return known[i].traits;
    return 0;
}

static weft__bytes bytes_of(const char *text)
{
    return (weft__bytes){text, strlen(text)};
}

static void add(weft__draft *draft, const char *name, const char *value)
{
    draft->headers[draft->message.header_count++] = (weft__header){bytes_of(name), bytes_of(value)};
}

/* "Name:" removes a header, and gives a value whose `data` is NULL. No error message quotes a value, which may be a
 * secret. */
static int parse_header(const char *line, size_t index, weft_http_info *info, weft__header *header)
{
    size_t name_size = strcspn(line, ":;");
    const char *mark = line + name_size;
    if (!*mark || !weft__is_token(line, name_size) || (*mark == ';' && mark[1]))
        return weft__describe(info, -EINVAL, "header %zu is not of the form 'Name: value'", index + 1);
    weft__bytes value = bytes_of(mark + 1 + strspn(mark + 1, " \t"));
    while (value.size && (value.data[value.size - 1] == ' ' || value.data[value.size - 1] == '\t'))
        value.size--;
    if (!weft__is_field_value(value.data, value.size))
        return weft__describe(info, -EINVAL, "the header %.*s has a line break or another control character",
                              (int)name_size, line);
    *header = (weft__header){{line, name_size}, value.size || *mark == ';' ? value : (weft__bytes){0}};
    return 0;
}

/* A request has only one Cookie header. */
static int add_cookies(weft__draft *draft, weft__bytes more)
{
    char *joined;
    if (asprintf(&joined, "%s%s%.*s", draft->cookie ? draft->cookie : "", draft->cookie ? "; " : "", (int)more.size,
                 more.data) < 0)
        return -ENOMEM;
    free(draft->cookie);
    draft->cookie = joined;
    return 0;
}

/* Sets `*given` to the traits of those that replace the client's own. */
static int add_users_headers(weft__draft *draft, weft__call *call, size_t count, unsigned *given)
{
    for (size_t i = 0; i < count; i++) {
        weft__header header = {0};
        int err = parse_header(call->request->headers[i], i, &call->response->info, &header);
        if (err)
            return err;
        unsigned traits = traits_of(header.name);
        if (traits & FRAMING || (call->left_origin && !(traits & PUBLIC)) ||
            (call->turned_to_get && traits & ABOUT_BODY))
            continue;
        if (traits & COOKIE && header.value.size) {
            if ((err = add_cookies(draft, header.value)))
                return err;
            continue;
        }
        *given |= traits;
        call->asks_for_range |= traits & RANGE && header.value.size;
        if (traits & HOST)
            draft->message.authority = header.value;
        else if (header.value.data)
            draft->headers[draft->message.header_count++] = header;
    }
    return 0;
}

static bool has_credentials(const weft_url *url)
{
    return url->username.size || url->password.size;
}

static int add_basic_authentication(weft__draft *draft, const weft__call *call)
{
    const weft_url *url = call->response->url;
    if (!has_credentials(url) && !call->left_origin)
        url = call->first_url;
    if (!has_credentials(url))
        return 0;
    static const char scheme[] = "Basic ";
    size_t most = url->username.size + 1 + url->password.size;
    size_t value_room = sizeof scheme + (most + 2) / 3 * 4;
    char *value = draft->authorization = malloc(value_room + most + 1);
    if (!value)
        return -ENOMEM;
    char *plain = value + value_room;
    size_t size = weft_url_decode(url->username, plain);
    plain[size++] = ':';
    size += weft_url_decode(url->password, plain + size);
    EVP_EncodeBlock((unsigned char *)stpcpy(value, scheme), (unsigned char *)plain, (int)size);
    add(draft, "Authorization", value);
    return 0;
}

static int add_jar(weft__draft *draft, const weft__call *call)
{
    char *stored = NULL;
    int err = weft_cookies_get(call->cookies, call->response->url, &stored);
    if (stored)
        err = add_cookies(draft, bytes_of(stored));
    free(stored);
    return err;
}

static int add_own_headers(weft__draft *draft, const weft__call *call, unsigned given)
{
    if (!(given & USER_AGENT) && call->client->user_agent[0])
        add(draft, "User-Agent", call->client->user_agent);
    if (!(given & ACCEPT))
        add(draft, "Accept", "*/*");
    if (!(given & ACCEPT_ENCODING) && !call->asks_for_range) /* A part of an encoded body cannot be decoded. */
        add(draft, "Accept-Encoding", WEFT__ACCEPT_ENCODING);
    int err = given & AUTHORIZATION ? 0 : add_basic_authentication(draft, call);
    if (!err && call->cookies && !(given & COOKIE))
        err = add_jar(draft, call);
    if (draft->cookie)
        add(draft, "Cookie", draft->cookie);
    return err;
}

static int address_to_proxy(weft__draft *draft, const weft__call *call)
{
    weft_url_part authority = call->response->url->authority;
    char *origin;
    if (asprintf(&origin, "http://%.*s", (int)authority.size, authority.data) < 0)
        return -ENOMEM;
    draft->message.origin = bytes_of(draft->origin = origin);
    if (call->proxy->authorization)
        add(draft, "Proxy-Authorization", call->proxy->authorization);
    return 0;
}

static void add_body(weft__draft *draft, const weft__call *call)
{
    const weft_http_request *request = call->request;
    weft__message *message = &draft->message;
    const char *method = call->method;
    if (!call->has_body) {
        if (strcmp(method, "POST") == 0 || strcmp(method, "PUT") == 0 || strcmp(method, "PATCH") == 0)
            add(draft, "Content-Length", "0");
        return;
    }
    message->more_body = request->read_body || request->body_size > WEFT__SMALL_BODY;
    message->unsized = request->read_body && !request->body_size;
    if (!message->more_body)
        message->body = (weft__bytes){request->body, (size_t)request->body_size};
    if (!message->unsized) {
        snprintf(draft->length, sizeof draft->length, "%" PRIu64, request->body_size);
        add(draft, "Content-Length", draft->length);
    }
}

int weft__draft_init(weft__draft *draft, weft__call *call)
{
    const weft_url *url = call->response->url;
    size_t count = 0;
    while (call->request->headers && call->request->headers[count])
        count++;
    size_t size = (count + MAX_OWN_HEADERS) * sizeof *draft->headers;
    draft->headers = size <= sizeof draft->usual_headers ? draft->usual_headers : malloc(size);
    draft->authorization = draft->cookie = draft->origin = NULL;
    draft->message = (weft__message){.method = call->method,
                                     .authority = {url->authority.data, url->authority.size},
                                     .target = {url->target.data, url->target.size},
                                     .headers = draft->headers};
    unsigned given = 0;
    int err = draft->headers ? add_users_headers(draft, call, count, &given) : -ENOMEM;
    if (!err)
        err = add_own_headers(draft, call, given);
    if (!err && weft__is_forwarded(call))
        err = address_to_proxy(draft, call);
    if (!err)
        add_body(draft, call);
    return err;
}

void weft__draft_free(weft__draft *draft)
{
    if (draft->headers != draft->usual_headers)
        free(draft->headers);
    free(draft->authorization);
    free(draft->cookie);
    free(draft->origin);
}
