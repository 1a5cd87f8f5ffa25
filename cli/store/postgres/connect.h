/* Connecting as psql does: to the first host of a URL that answers in time. */
#ifndef WEFT_CLI_STORE_POSTGRES_CONNECT_H
#define WEFT_CLI_STORE_POSTGRES_CONNECT_H

#include <libpq-fe.h>
#include <weft/base.h>

/** One of a URL's hosts. */
typedef struct {
    char host[1024], address[64], port[16];
} pg_server;

pg_server pg_server_of(const PGconn *db);

/** Tries only `server`, unless that is NULL. Returns 0 with a connection in `*db`, whose status may be bad, or else an
 *  error such as the context's. */
int pg_connect(weft_ctx *ctx, const char *url, const pg_server *server, PGconn **db);

#endif
