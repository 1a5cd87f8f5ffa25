#include "server/report.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 512, PATH_SHOWN = 200 };

void weft__server_report_omitted(weft__server *server)
{
    size_t omitted = atomic_exchange(&server->unreported, 0);
    if (omitted)
        fprintf(stderr, "weft: http server: %zu more messages were left out\n", omitted);
}

void weft__server_report(weft__server *server, int code, const char *format, ...)
{
    if (!server->options.on_error && weft_limiter_try_acquire(server->reports, 1) != 0) {
        server->unreported++;
        return;
    }
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *at = message; *at; at++) /* parts of it are the client's */
        if (*at < ' ' || *at > '~')
            *at = '?';

    if (server->options.on_error) {
        server->options.on_error(message, code, server->options.user);
    } else {
        weft__server_report_omitted(server);
        fprintf(stderr, "weft: http server: %s\n", message);
    }
}

int weft__exchange_report(const weft_http_exchange *exchange, int code, const char *what)
{
    const weft__head *head = &exchange->head;
    size_t path_size = strcspn(head->target, "?"); /* a query may hold secrets */
    int shown = path_size < PATH_SHOWN ? (int)path_size : PATH_SHOWN;
    weft__server *server = exchange->connection->server;
    if (what)
        weft__server_report(server, code, "%.20s %.*s: %s", head->method, shown, head->target, what);
    else
        weft__server_report(server, code, "%.20s %.*s: the handler failed with %d: %s", head->method, shown,
                            head->target, code, weft_strerror(code));
    return code;
}
