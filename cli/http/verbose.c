#include "http/verbose.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/secret.h"
#include "http/credential.h"
#include "http/details.h"
#include "http/headers.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    BODY_SHOWN = 1 << 10,
    BODY_KEPT = 64 << 10, /* so that a secret which begins in the part that is shown is there whole, to be masked */
};

static void note_words(verbose_log *log, strview value, int (*is_in_word)(int), size_t least)
{
    static const char *const schemes[] = {"Bearer", "Basic", "Token", NULL};
    for (size_t start = 0, end = 0; start < value.length; start = ++end) {
        while (end < value.length && is_in_word((unsigned char)value.data[end]))
            end++;
        strview word = {value.data + start, end - start};
        if (word.length >= least && !strview_is_one_of(word, schemes))
            APPEND(log->secrets) = allocated(strndup(word.data, word.length));
    }
}

static int is_in_token(int c)
{
    return !strchr(" ;,=\"", c);
}

/* A server may quote a secret in its answer, perhaps with its punctuation escaped. */
static void note_secret(verbose_log *log, strview value)
{
    note_words(log, value, is_in_token, 4);
    note_words(log, value, isalnum, 8);
}

/* Returns a new string. */
static char *without_secrets(const verbose_log *log, const char *text)
{
    strbuf masked = {0};
    strbuf_add_string(&masked, "");
    while (*text) {
        size_t longest = 0;
        FOR_EACH (secret, log->secrets)
            if (strncmp(text, *secret, strlen(*secret)) == 0 && strlen(*secret) > longest)
                longest = strlen(*secret);
        if (longest)
            strbuf_add_string(&masked, "...");
        else
            strbuf_add(&masked, isspace((unsigned char)*text) ? " " : text, 1);
        text += longest ? longest : 1;
    }
    return masked.data;
}

/* Such as ?api_key=..., wherever in the line a URL stands. `log` may be NULL. */
static void add_without_keys(strbuf *to, const char *text, verbose_log *log)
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
            if (log)
                note_secret(log, (strview){end, (size_t)(text - end)});
        }
    }
    strbuf_add_string(to, text);
}

void verbose_say(const hop *hop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    strbuf line = {0};
    add_without_keys(&line, text, NULL);
    say("[%lld] %s", (long long)hop->request, line.data);
    strbuf_free(&line);
    free(text);
}

static bool has_name(const char *header, strview name, char end)
{
    return strncasecmp(header, name.data, name.length) == 0 && header[name.length] == end;
}

/* --host-header is the way to give a secret whose name does not show it. */
static bool is_secret(const settings *settings, const hop *hop, const char *header)
{
    strview name = {header, strcspn(header, ":")};
    bool found = header_is_credential(header);
    for (size_t i = 0; i < json_array_size(hop->token.headers); i++)
        found |= has_name(json_string_value(json_array_get(hop->token.headers, i)), name, ':');
    for (size_t i = 0; i < settings->host_headers.count; i++)
        found |= has_name(strchr(settings->host_headers.items[i], '=') + 1, name, ':');
    for (size_t i = 0; i < settings->input.header_columns.count; i++) {
        const char *given = settings->input.header_columns.items[i];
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

static void show_connection(const hop *hop, const weft_http_info *info)
{
    char address[WEFT_ADDRESS_SIZE] = "the proxy";
    if (info->has_address)
        weft_ip_format(&info->address, address);
    if (info->reused)
        verbose_say(hop, "using an open connection to %s", address);
    else
        verbose_say(hop, "connected to %s in %.1f ms", address, milliseconds(info->started, info->connected));
}

/* A body has no fixed place for a secret, so one that names any is left out whole. */
static void show_body(const hop *hop, const verbose_log *log, char direction, strview body)
{
    char *kept = allocated(strndup(body.data, strview_cut(body, BODY_KEPT).length));
    char *masked = without_secrets(log, kept);
    strview shown = strview_trim(strview_cut(strview_of(masked), BODY_SHOWN));
    if (log->hides_bodies || text_names_secret(body))
        verbose_say(hop, "%c (a body that may hold a credential)", direction);
    else if (memchr(body.data, 0, body.length) || !is_utf8(shown))
        verbose_say(hop, "%c (a body that is not text)", direction);
    else
        verbose_say(hop, "%c %.*s%s", direction, (int)shown.length, shown.data,
                    strlen(masked) > BODY_SHOWN ? " (and more)" : "");
    free(masked);
    free(kept);
}

static void show_request_body(const settings *settings, const hop *hop, verbose_log *log)
{
    strview body = body_for_hop(settings, hop);
    const char *column = settings->input.data_column;
    log->hides_bodies = text_names_secret(body) || text_names_secret(settings->input.json) ||
                        (column && name_is_secret(strview_of(column)));
    if (body.length)
        show_body(hop, log, '>', body);
}

static void show_request(const settings *settings, const hop *hop, verbose_log *log, const weft_http_event *event)
{
    const weft_http_info *info = event->info;
    if (info->reused || !info->secured)
        show_connection(hop, info);
    else
        verbose_say(hop, "TLS is up after %.1f ms, for %s; the certificate is %s",
                    milliseconds(info->connected, info->secured), protocol_of(info),
                    settings->insecure ? "not checked" : "verified");
    char *head = allocated(weft_http_event_head(event));
    for (char *rest = head, *line; (line = strsep(&rest, "\r\n"));) {
        strbuf shown = {0};
        if (line != head && strchr(line, ':') && is_secret(settings, hop, line)) {
            note_secret(log, strview_of(strchr(line, ':') + 1));
            strbuf_printf(&shown, "%.*s: ...", (int)strcspn(line, ":"), line);
        } else {
            add_without_keys(&shown, line, log);
        }
        if (shown.length)
            verbose_say(hop, "> %s", shown.data);
        strbuf_free(&shown);
    }
    free(head);
    show_request_body(settings, hop, log);
}

static void show_answer(const hop *hop, verbose_log *log, const weft_http_event *event)
{
    const weft_http_info *info = event->info;
    verbose_say(hop, "< %s %d, after %.1f ms", protocol_of(info), weft_http_status(event->response),
                milliseconds(info->started, weft_now()));
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(event->response, i, &name, &value); i++) {
        bool is_masked = answer_header_is_secret(name);
        if (is_masked)
            note_secret(log, (strview){value, strcspn(value, ";")});
        char *shown = without_secrets(log, is_masked ? "..." : value);
        verbose_say(hop, "< %s: %s", name, shown);
        free(shown);
    }
}

void verbose_event(const settings *settings, const hop *hop, verbose_log *log, const weft_http_event *event)
{
    if (event->phase == WEFT_HTTP_RESOLVING)
        verbose_say(hop, "connecting to %s, at %s", hop->host, hop->addresses ? hop->addresses : "the proxy");
    else if (event->phase == WEFT_HTTP_HANDSHAKING)
        show_connection(hop, event->info);
    else if (event->phase == WEFT_HTTP_SENDING)
        show_request(settings, hop, log, event);
    else if (event->phase == WEFT_HTTP_RECEIVING)
        show_answer(hop, log, event);
}

void verbose_keep_piece(verbose_log *log, const char *data, size_t size)
{
    if (log->body.length < BODY_KEPT)
        strbuf_add(&log->body, data, size);
}

void verbose_reply(const hop *hop, verbose_log *log, const reply *reply)
{
    const result *result = &reply->result;
    if (log->body.length)
        show_body(hop, log, '<', (strview){log->body.data, log->body.length});
    FOR_EACH (secret, log->secrets)
        free(*secret);
    free(log->secrets.items);
    strbuf_free(&log->body);
    if (result->status)
        verbose_say(hop, "read %lld bytes of the body", (long long)result->bytes);
    if (result->error && !starts_with(result->error, "HTTP "))
        verbose_say(hop, "failed: %s", result->error);
}

void verbose_probe(const probe *probe)
{
    if (probe->was_resolved)
        say("[%s] looked up: %s", probe->host, probe->addresses);
    if (probe->failure.error)
        say("[%s] %s failed: %s", probe->host,
            probe->ending == PROBE_NO_CONNECTION ? "a trial connection" : "the look-up", probe->failure.error);
    else if (probe->connects && probe->ending == PROBE_OK)
        say("[%s] a trial connection worked", probe->host);
}
