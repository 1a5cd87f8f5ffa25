#include "client/report.h"
#include "client/http1_format.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct full_event {
    weft_http_event visible;
    const weft__message *message;
} full_event;

void weft__enter_phase(weft__call *call, weft_http_phase phase, int fd, const weft__message *message)
{
    weft_http_response *response = call->response;
    response->info.phase = phase;
    if (!call->request->trace)
        return;
    full_event event = {{phase, response->url, &response->info, fd, phase == WEFT_HTTP_RECEIVING ? response : NULL},
                        message};
    call->request->trace(&event.visible, call->request->user);
}

char *weft_http_event_head(const weft_http_event *event)
{
    const weft__message *message = ((const full_event *)event)->message;
    if (!message)
        return NULL;
    const char *version = event->info->version == 20 ? "HTTP/2" : "HTTP/1.1";
    size_t size = weft__http1_format(message, version, NULL, 0);
    char *text = malloc(size + 1);
    if (text)
        text[weft__http1_format(message, version, text, size)] = '\0';
    return text;
}

int weft__describe(weft_http_info *info, int err, const char *format, ...)
{
    if (info->error[0])
        return err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(info->error, sizeof info->error, format, arguments);
    va_end(arguments);
    /* Some of it may come from a server. */
    for (char *at = info->error; *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~')
            *at = '?';
    return err;
}

int weft__describe_timeout(weft_http_info *info, weft_duration timeout)
{
    static const char *const doing[] = {[WEFT_HTTP_STARTING] = "waiting for a connection",
                                        [WEFT_HTTP_RESOLVING] = "looking up the name",
                                        [WEFT_HTTP_CONNECTING] = "connecting",
                                        [WEFT_HTTP_HANDSHAKING] = "in the TLS handshake",
                                        [WEFT_HTTP_SENDING] = "sending the request",
                                        [WEFT_HTTP_WAITING] = "waiting for the answer",
                                        [WEFT_HTTP_RECEIVING] = "waiting for more of the body"};
    const char *what = info->proxy_failed ? "connecting to the proxy" : doing[info->phase];
    if (timeout == WEFT_FOREVER) /* The time-out was the system's or the resolver's. */
        return weft__describe(info, -ETIMEDOUT, "timed out while %s", what);
    return weft__describe(info, -ETIMEDOUT, "timed out after %g s while %s", (double)timeout / WEFT_SECOND, what);
}
