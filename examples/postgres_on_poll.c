/* Usage: postgres_on_poll CONNECTION_STRING
 * libpq in its non-blocking mode, with weft_poll() for the waits. A waiting fiber then has no thread, so thousands can
 * wait at once. libpq still blocks to look up a host's name, unless the string gives `hostaddr`. */
#include <libpq-fe.h>
#include <stdio.h>
#include <weft/weft.h>

enum { CLIENTS = 10, POSTGRES_FAILED = 1 };

static const char *address;

static int wait_for(weft_ctx *ctx, const PGconn *db, short events)
{
    int ready = weft_poll(ctx, &(struct pollfd){.fd = PQsocket(db), .events = events}, 1);
    return ready < 0 ? ready : 0;
}

static int finish_connecting(weft_ctx *ctx, PGconn *db)
{
    PostgresPollingStatusType state = PQstatus(db) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
    while (state == PGRES_POLLING_READING || state == PGRES_POLLING_WRITING) {
        int err = wait_for(ctx, db, state == PGRES_POLLING_READING ? POLLIN : POLLOUT);
        if (err)
            return err;
        state = PQconnectPoll(db);
    }
    return state == PGRES_POLLING_OK && PQsetnonblocking(db, 1) == 0 ? 0 : POSTGRES_FAILED;
}

/* Waits until PQgetResult() will not block. It reads while it sends, or both sides could wait for the other. */
static int await_result(weft_ctx *ctx, PGconn *db)
{
    for (;;) {
        int unsent = PQflush(db);
        if (unsent < 0)
            return POSTGRES_FAILED;
        if (!unsent && !PQisBusy(db))
            return 0;
        int err = wait_for(ctx, db, unsent ? POLLIN | POLLOUT : POLLIN);
        if (err || !PQconsumeInput(db))
            return err ? err : POSTGRES_FAILED;
    }
}

/* Prints the first value of each result. After an error the connection is of no further use. */
static int print_answer(weft_ctx *ctx, PGconn *db, const char *sql)
{
    int err = PQsendQuery(db, sql) ? 0 : POSTGRES_FAILED;
    for (PGresult *result; !err && !(err = await_result(ctx, db)) && (result = PQgetResult(db)); PQclear(result)) {
        if (PQresultStatus(result) == PGRES_TUPLES_OK && PQntuples(result) > 0)
            puts(PQgetvalue(result, 0, 0));
        else
            err = POSTGRES_FAILED;
    }
    return err;
}

static int ask(weft_ctx *ctx, void *sql)
{
    PGconn *db = PQconnectStart(address);
    int err = finish_connecting(ctx, db);
    if (!err)
        err = print_answer(ctx, db, sql);
    if (err == POSTGRES_FAILED)
        fprintf(stderr, "postgres: %s", PQerrorMessage(db));
    PQfinish(db);
    return err;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: postgres_on_poll CONNECTION_STRING\n");
        return 1;
    }
    address = argv[1];

    weft_group *group = weft_group_new(NULL, 0);
    if (!group)
        return 1;
    int err = 0;
    for (int i = 0; i < CLIENTS && !err; i++)
        err = weft_group_go(group, ask, "SELECT 6 * 7 FROM pg_sleep(0.1)");
    int result = weft_group_wait(group);
    weft_group_free(group);
    if (err || result)
        return 1;

    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 50 * WEFT_MS);
    printf("a slow query: %s\n", weft_strerror(ask(ctx, "SELECT pg_sleep(60)")));
    weft_ctx_free(ctx);
    return 0;
}
