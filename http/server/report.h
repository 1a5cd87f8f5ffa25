/* Telling the user of failures. */
#ifndef WEFT_HTTP_SERVER_REPORT_H
#define WEFT_HTTP_SERVER_REPORT_H

#include "server/server.h"

void weft__server_report(weft__server *server, int code, const char *format, ...) __attribute__((format(printf, 3, 4)));
void weft__server_report_omitted(weft__server *server);

/* Names the request too, and the code unless `what` is given. Returns `code`. */
int weft__exchange_report(const weft_http_exchange *exchange, int code, const char *what);

#endif
