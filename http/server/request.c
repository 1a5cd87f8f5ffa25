#include "server/request.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int refuse(weft_http_exchange *exchange, const char *problem)
{
    exchange->head.problem = problem;
    return WEFT_EHTTP;
}

/* Splits off "http://host". The host is empty if the target does not begin so. */
static weft_url_part take_host(const char **target)
{
    size_t scheme_size = strcspn(*target, ":");
    weft__bytes scheme = {*target, scheme_size};
    if ((!weft__bytes_are(scheme, "http") && !weft__bytes_are(scheme, "https")) ||
        strncmp(*target + scheme_size, "://", 3) != 0)
        return (weft_url_part){*target, 0};
    const char *host = *target + scheme_size + 3;
    *target = host + strcspn(host, "/?");
    return (weft_url_part){host, (size_t)(*target - host)};
}

static bool has_bad_escape(weft_url_part path)
{
    for (const char *at = path.data; at < path.data + path.size; at++)
        if (*at == '%' && (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2])))
            return true;
    return false;
}

/* Clients resolve "." and ".." themselves. Resolving them here could reach a path that a proxy in front meant to
 * forbid. */
static bool has_dot_segment(const char *path)
{
    for (const char *dot = path; (dot = strchr(dot + 1, '.'));) {
        const char *next = dot + 1 + (dot[1] == '.');
        if (dot[-1] == '/' && (*next == '/' || !*next))
            return true;
    }
    return false;
}

/* `scratch` has room for two copies of `query`. */
static int decode_query(weft__fields *parameters, const char *query, char *scratch)
{
    size_t size = strlen(query);
    char *out = scratch + size + 1;
    memcpy(scratch, query, size + 1);
    for (char *plus = scratch; (plus = strchr(plus, '+'));)
        *plus = ' ';
    int err = 0;
    for (char *rest, *pair = strtok_r(scratch, "&", &rest); pair && !err; pair = strtok_r(NULL, "&", &rest)) {
        weft_url_part name = {pair, strcspn(pair, "=")};
        const char *value = pair + name.size + (pair[name.size] == '=');
        size_t name_size = weft_url_decode(name, out);
        size_t value_size = weft_url_decode((weft_url_part){value, strlen(value)}, out + name_size);
        err = weft__fields_add(parameters, out, name_size, out + name_size, value_size);
    }
    return err;
}

static int decode(weft_http_exchange *exchange, const char *target)
{
    bool is_absolute = *target != '/';
    weft_url_part host = take_host(&target);
    weft_url_part path = {target, strcspn(target, "?")};
    const char *query = target + path.size + (target[path.size] == '?');
    if ((is_absolute && !host.size) || memchr(host.data, '@', host.size) || strchr(host.data, '#'))
        return refuse(exchange, "the target is neither a path nor an http URL");
    if (has_bad_escape(path) || strstr(target, "%00"))
        return refuse(exchange, "the target has a bad percent escape");
    if (!path.size)
        path = (weft_url_part){"/", 1};

    char *out = exchange->decoded = malloc(host.size + 1 + path.size + 1 + 2 * (strlen(query) + 1));
    if (!out)
        return -ENOMEM;
    exchange->host = is_absolute ? out : NULL;
    memcpy(out, host.data, host.size);
    out[host.size] = '\0';
    exchange->path = out += host.size + 1;
    out += weft_url_decode(path, out) + 1;
    return decode_query(&exchange->query, query, out);
}

int weft__exchange_decode_target(weft_http_exchange *exchange)
{
    const char *target = exchange->path = exchange->head.target;
    bool is_own_path = *target == '/' ? !strpbrk(target, "%?#")
                                      : strcmp(target, "*") == 0 && strcmp(exchange->head.method, "OPTIONS") == 0;
    int err = is_own_path ? 0 : decode(exchange, target);
    return !err && has_dot_segment(exchange->path) ? refuse(exchange, "the path has a dot segment") : err;
}

const char *weft_http_method(const weft_http_exchange *exchange)
{
    return exchange->head.method;
}

const char *weft_http_target(const weft_http_exchange *exchange)
{
    return exchange->head.target;
}

const char *weft_http_path(const weft_http_exchange *exchange)
{
    return exchange->path;
}

static bool field_at(const weft__fields *fields, size_t index, const char **name, const char **value)
{
    if (index >= fields->count)
        return false;
    weft__field field = weft__fields_at(fields, index);
    *name = field.name;
    *value = field.value;
    return true;
}

bool weft_http_query_at(const weft_http_exchange *exchange, size_t index, const char **name, const char **value)
{
    return field_at(&exchange->query, index, name, value);
}

const char *weft_http_query(const weft_http_exchange *exchange, const char *name)
{
    const char *each, *value;
    for (size_t i = 0; field_at(&exchange->query, i, &each, &value); i++)
        if (strcmp(each, name) == 0)
            return value;
    return NULL;
}

/* The host of an absolute target overrides the Host header (RFC 9112, 3.2.2). */
static const char *effective_value(const weft_http_exchange *exchange, const char *name, const char *value)
{
    return exchange->host && weft__bytes_are((weft__bytes){name, strlen(name)}, "Host") ? exchange->host : value;
}

bool weft_http_request_header_at(const weft_http_exchange *exchange, size_t index, const char **name,
                                 const char **value)
{
    if (!field_at(&exchange->head.fields, index, name, value))
        return false;
    *value = effective_value(exchange, *name, *value);
    return true;
}

const char *weft_http_request_header(const weft_http_exchange *exchange, const char *name)
{
    return effective_value(exchange, name, weft__fields_get(&exchange->head.fields, name));
}

weft_socket *weft_http_socket(const weft_http_exchange *exchange)
{
    return exchange->connection->socket;
}

weft_ctx *weft_http_connection_ctx(const weft_http_exchange *exchange)
{
    return exchange->connection->ctx;
}
