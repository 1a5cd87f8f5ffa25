/* Reports a request's phases to its `trace` callback, and describes its errors. */
#ifndef WEFT_HTTP_CLIENT_REPORT_H
#define WEFT_HTTP_CLIENT_REPORT_H

#include "client/client.h"

void weft__enter_phase(weft__call *call, weft_http_phase phase, int fd, const weft__message *message);
/* These write the text of the error into `info`, unless it has one already, and return the error. */
int weft__describe(weft_http_info *info, int err, const char *format, ...) __attribute__((format(printf, 3, 4)));
int weft__describe_timeout(weft_http_info *info, weft_duration timeout);

#endif
