#include "http/verbose.h"

#include "base/console.h"
#include "base/memory.h"
#include "base/secret.h"
#include "http/credential.h"
#include "http/details.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Such as ?api_key=..., wherever in the line a URL stands. */
static void add_without_keys(strbuf *to, const char *text)
{
    static const char *const others[] = {"key", "sig", "auth", NULL};
    for (const char *mark; (mark = strpbrk(text, "?&"));) {
        strview name = {mark + 1, strcspn(mark + 1, "?&= ")};
        const char *end = name.data + name.length;
        strbuf_add(to, text, (size_t)(end - text));
        text = end;
        if (*end == '=' && (name_is_secret(name) || strview_is_one_of(name, others))) {
            strbuf_add_string(to, "=...");
            text += strcspn(text, "& >");
        }
    }
    strbuf_add_string(to, text);
}

void verbose_say(const hop *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    strbuf line = {0};
    add_without_keys(&line, text);
    say("[%lld] %s", (long long)step->request, line.data);
    strbuf_free(&line);
    free(text);
}

static bool has_name(const char *header, strview name, char end)
{
    return strncasecmp(header, name.data, name.length) == 0 && header[name.length] == end;
}

/* --host-header is the way to give a secret whose name does not show it. */
static bool is_secret(const settings *chosen, const hop *step, const char *header)
{
    strview name = {header, strcspn(header, ":")};
    bool found = header_is_credential(header);
    for (size_t i = 0; i < json_array_size(step->token.headers); i++)
        found |= has_name(json_string_value(json_array_get(step->token.headers, i)), name, ':');
    for (size_t i = 0; i < chosen->host_headers.count; i++)
        found |= has_name(strchr(chosen->host_headers.items[i], '=') + 1, name, ':');
    for (size_t i = 0; i < chosen->input.header_columns.count; i++) {
        const char *given = chosen->input.header_columns.items[i];
        found |= has_name(given, name, '=') && name_is_secret(strview_of(given + name.length + 1));
    }
    return found;
}

static double milliseconds(weft_time from, weft_time to)
{
    return (double)(to - from) / WEFT_MS;
}

static const char *protocol_of(const weft_http_info *info)
{
    return info->version == 20 ? "HTTP/2" : info->version == 10 ? "HTTP/1.0" : "HTTP/1.1";
}

static void show_connection(const hop *step, const weft_http_info *info)
{
    char address[WEFT_ADDRESS_SIZE] = "the proxy";
    if (info->has_address)
        weft_ip_format(&info->address, address);
    if (info->reused)
        verbose_say(step, "using an open connection to %s", address);
    else
        verbose_say(step, "connected to %s in %.1f ms", address, milliseconds(info->started, info->connected));
}

static void show_request(const settings *chosen, const hop *step, const weft_http_event *event)
{
    const weft_http_info *info = event->info;
    if (info->reused || !info->secured)
        show_connection(step, info);
    else
        verbose_say(step, "TLS is up after %.1f ms, for %s; the certificate is %s",
                    milliseconds(info->connected, info->secured), protocol_of(info),
                    chosen->insecure ? "not checked" : "verified");
    char *head = allocated(weft_http_event_head(event));
    for (char *rest = head, *line; (line = strsep(&rest, "\r\n"));) {
        if (line != head && strchr(line, ':') && is_secret(chosen, step, line))
            verbose_say(step, "> %.*s: ...", (int)strcspn(line, ":"), line);
        else if (*line)
            verbose_say(step, "> %s", line);
    }
    free(head);
}

static void show_answer(const hop *step, const weft_http_event *event)
{
    const weft_http_info *info = event->info;
    verbose_say(step, "< %s %d, after %.1f ms", protocol_of(info), weft_http_status(event->response),
                milliseconds(info->started, weft_now()));
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(event->response, i, &name, &value); i++)
        verbose_say(step, "< %s: %s", name, answer_header_is_secret(name) ? "..." : value);
}

void verbose_event(const settings *chosen, const hop *step, const weft_http_event *event)
{
    if (event->phase == WEFT_HTTP_RESOLVING)
        verbose_say(step, "connecting to %s, at %s", step->host, step->addresses ? step->addresses : "the proxy");
    else if (event->phase == WEFT_HTTP_HANDSHAKING)
        show_connection(step, event->info);
    else if (event->phase == WEFT_HTTP_SENDING)
        show_request(chosen, step, event);
    else if (event->phase == WEFT_HTTP_RECEIVING)
        show_answer(step, event);
}

void verbose_reply(const hop *step, const reply *seen)
{
    const result *ending = &seen->result;
    if (ending->status)
        verbose_say(step, "read %lld bytes of the body", (long long)ending->bytes);
    if (ending->error && !starts_with(ending->error, "HTTP "))
        verbose_say(step, "failed: %s", ending->error);
}

void verbose_probe(const probe *trial)
{
    if (trial->was_resolved)
        say("[%s] looked up: %s", trial->host, trial->addresses);
    if (trial->failure.error)
        say("[%s] %s failed: %s", trial->host,
            trial->ending == PROBE_NO_CONNECTION ? "a trial connection" : "the look-up", trial->failure.error);
    else if (trial->connects && trial->ending == PROBE_OK)
        say("[%s] a trial connection worked", trial->host);
}
