/* A request's head as the text of HTTP/1.1. */
#ifndef WEFT_HTTP_CLIENT_HTTP1_FORMAT_H
#define WEFT_HTTP_CLIENT_HTTP1_FORMAT_H

#include "client/connection.h"

/* Writes the head of `message` as text, without a NUL, if it fits `capacity`. Returns its size in any case. */
size_t weft__http1_format(const weft__message *message, const char *version, char *text, size_t capacity);

#endif
