#include "server/reply_head.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OWN_LINES_SIZE = 256 }; /* more than the server's own lines can take */

#define PUT(out, literal) put(out, literal, sizeof(literal) - 1)

static char *put(char *out, const char *text, size_t size)
{
    memcpy(out, text, size);
    return out + size;
}

static char *put_number(char *out, uint64_t number)
{
    if (number >= 10)
        out = put_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

/* Not by strftime(), whose names follow the locale. */
static const char *date(weft__server_connection *connection)
{
    time_t now = time(NULL);
    struct tm utc;
    if (now != connection->date_time && gmtime_r(&now, &utc)) {
        connection->date_time = now;
        snprintf(connection->date, sizeof connection->date, "%.3s, %02u %.3s %04u %02u:%02u:%02u GMT",
                 &"SunMonTueWedThuFriSat"[3 * utc.tm_wday], utc.tm_mday % 100U,
                 &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * utc.tm_mon], (utc.tm_year + 1900U) % 10000,
                 utc.tm_hour % 100U, utc.tm_min % 100U, utc.tm_sec % 100U);
    }
    return connection->date;
}

static char *put_own_lines(char *out, weft_http_exchange *exchange, int status)
{
    out = put_number(PUT(out, "HTTP/1.1 "), (uint64_t)status);
    out = stpcpy(PUT(out, " "), weft_http_reason(status));
    if (!weft__fields_get(&exchange->headers, "Date"))
        out = stpcpy(PUT(out, "\r\nDate: "), date(exchange->connection));
    if (exchange->framing == WEFT__FRAMING_CHUNKED)
        out = PUT(out, "\r\nTransfer-Encoding: chunked");
    else if (exchange->framing == WEFT__FRAMING_LENGTH && weft__status_has_body(status))
        out = put_number(PUT(out, "\r\nContent-Length: "), exchange->unsent);
    if (!exchange->keeps_alive)
        out = PUT(out, "\r\nConnection: close");
    else if (!exchange->head.minor)
        out = PUT(out, "\r\nConnection: keep-alive");
    return out;
}

char *weft__reply_head(weft_http_exchange *exchange, int status, const char *type, size_t spare, size_t *size)
{
    const weft__fields *headers = &exchange->headers;
    size_t capacity = OWN_LINES_SIZE + (type ? strlen(type) : 0) + spare;
    for (size_t i = 0; i < headers->count; i++) {
        weft__field header = weft__fields_at(headers, i);
        capacity += header.name_size + header.value_size + strlen("\r\n: ");
    }
    char *head = malloc(capacity);
    if (!head)
        return NULL;
    char *out = put_own_lines(head, exchange, status);
    if (type)
        out = stpcpy(PUT(out, "\r\nContent-Type: "), type);
    for (size_t i = 0; i < headers->count; i++) {
        weft__field header = weft__fields_at(headers, i);
        out = put(PUT(out, "\r\n"), header.name, header.name_size);
        out = put(PUT(out, ": "), header.value, header.value_size);
    }
    *size = (size_t)(PUT(out, "\r\n\r\n") - head);
    return head;
}
