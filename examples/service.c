/* Usage: service ADDRESS CERTIFICATE_AND_KEY.pem CONNECTION_STRING
 * Counts visits in PostgreSQL, over HTTPS: POST /visits?page=home. It needs this table:
 *     CREATE TABLE visits (page text PRIMARY KEY, count bigint NOT NULL) */
#include <libpq-fe.h>
#include <stdio.h>
#include <string.h>
#include <weft/http.h>
#include <weft/posix.h>
#include <weft/weft.h>

static weft_resource_pool *databases;

static int open_database(weft_ctx *ctx, void **db, void *connection_string)
{
    *db = PQconnectdb(connection_string);
    if (PQstatus(*db) == CONNECTION_OK)
        return 0;
    fprintf(stderr, "postgres: %s", PQerrorMessage(*db));
    PQfinish(*db);
    return weft_ctx_err(ctx) ? weft_ctx_err(ctx) : -EIO;
}

static void close_database(void *db, void *user)
{
    (void)user;
    PQfinish(db);
}

static int count_visit(weft_ctx *ctx, void *exchange)
{
    weft_resource *db;
    int err = weft_resource_acquire(ctx, databases, &db);
    if (err)
        return err;
    const char *page = weft_http_query(exchange, "page");
    const char *sql = "INSERT INTO visits VALUES ($1, 1) ON CONFLICT (page) DO UPDATE SET count = visits.count + 1 "
                      "RETURNING count";
    PGresult *result = PQexecParams(weft_resource_value(db), sql, 1, NULL, &page, NULL, NULL, 0);
    if (PQresultStatus(result) == PGRES_TUPLES_OK) {
        weft_resource_release(db);
        err = weft_http_reply(ctx, exchange, 200, "text/plain", PQgetvalue(result, 0, 0), PQgetlength(result, 0, 0));
    } else {
        fprintf(stderr, "postgres: %s", PQerrorMessage(weft_resource_value(db)));
        weft_resource_discard(db); /* it may have stopped halfway */
        err = -EIO;                /* the client gets a 500, or a 503 after the deadline */
    }
    PQclear(result);
    return err;
}

static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    if (strcmp(weft_http_path(exchange), "/visits") != 0 || !weft_http_query(exchange, "page"))
        return weft_http_reply(ctx, exchange, 404, NULL, NULL, 0);
    if (strcmp(weft_http_method(exchange), "POST") == 0)
        return weft_posix_call(ctx, count_visit, exchange); /* libpq's waits now end with `ctx` */
    weft_http_add_header(exchange, "Allow", "POST");
    return weft_http_reply(ctx, exchange, 405, NULL, NULL, 0);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: service ADDRESS CERTIFICATE_AND_KEY.pem CONNECTION_STRING\n", stderr);
        return 1;
    }
    weft_ctx *ctx = weft_ctx_with_signals(NULL); /* SIGTERM or Ctrl-C begins the graceful shutdown */
    weft_http_server_options options = {.handle = handle, .request_timeout = 2 * WEFT_SECOND};
    weft_socket *listener = NULL;
    char address[WEFT_ADDRESS_SIZE], why[WEFT_TLS_ERROR_SIZE] = "";
    databases = weft_resource_pool_new(
        &(weft_resource_pool_options){.create = open_database, .destroy = close_database, .user = argv[3], .limit = 8});

    int err = weft_tls_new(&(weft_tls_options){.certificate_file = argv[2], .error = why}, &options.tls);
    if (!err)
        err = databases ? weft_socket_listen(ctx, argv[1], &listener) : -ENOMEM;
    if (!err) {
        weft_socket_local_address(listener, address);
        fprintf(stderr, "listening on https://%s\n", address);
        err = weft_http_serve(ctx, listener, &options);
    }
    if (err)
        fprintf(stderr, "service: %s\n", *why ? why : weft_strerror(err));
    weft_socket_free(listener);
    weft_tls_free(options.tls);
    weft_resource_pool_free(databases);
    weft_ctx_free(ctx);
    return err != 0;
}
