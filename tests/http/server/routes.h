/* A handler with a path for each thing that a handler can do, rightly or wrongly. The tests and the fuzzer share it. */
#ifndef TESTS_HTTP_SERVER_ROUTES_H
#define TESTS_HTTP_SERVER_ROUTES_H

#include <stdatomic.h>
#include <weft/http.h>
#include <weft/weft.h>

/** What /wait does: how many calls have begun, how many of them were cancelled, and the cause of the latest. */
extern atomic_int waits_begun, waits_ended, last_cause;

int route(weft_ctx *ctx, weft_http_exchange *exchange, void *user);

#endif
