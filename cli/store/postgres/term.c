/* Renewing the leases on a fiber and a connection of their own, so that a long commit does not look like death. */
#include "store/postgres/postgres.h"

#include "base/console.h"

/* A lease runs from when the server renews it. We count from before asking, and keep a fifth for stopping. */
static void extend(postgres_store *self, weft_time asked)
{
    self->holds_until = asked + self->options.lease / 5 * 4;
}

bool postgres_term_holds(const store *store)
{
    return weft_now() < ((const postgres_store *)store)->holds_until;
}

/* Returns false once the term is over. */
static bool renew(postgres_store *self, pg_connection *connection)
{
    weft_duration length = self->options.lease;
    weft_ctx *left = weft_ctx_with_deadline(self->term, self->holds_until);
    weft_sleep(left, length / 10);

    weft_time asked = weft_now();
    int64_t is_stuck = asked - length > self->last_used;
    pg_statement statement;
    pg_bind(&statement, "SELECT weft.renew($1, $2, $3)", "iii", self->worker, self->token, is_stuck);
    weft_ctx *attempt = weft_ctx_with_timeout(left, length / 3);
    PGresult *answer = weft_ctx_err(left) ? NULL : pg_execute(attempt, connection, &statement);
    /* Requests are refused from the moment that the time is up, so a late answer revives nothing. */
    bool holds = !weft_ctx_err(left) && postgres_term_holds(&self->base) && (!answer || pg_integer(answer, 0, 0));
    if (answer && holds)
        extend(self, asked);
    PQclear(answer);
    weft_ctx_free(attempt);
    weft_ctx_free(left);
    return holds;
}

static int keep_leases(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    postgres_store *self = arg;
    /* A renewal has no time to wait for a silent host that comes earlier in the URL. But this server may be
     * gone, so failed attempts alternate between it and the whole URL. */
    pg_connection connection = {.url = self->url, .server = &self->server};
    while (renew(self, &connection))
        connection.server = connection.db || !connection.server ? &self->server : NULL;
    self->holds_until = 0;
    if (!self->is_leaving)
        self->options.lapsed(self->options.arg);
    if (!weft_ctx_err(self->term) && !connection.db && connection.problem)
        say("cannot renew the leases, which takes a second connection: %s", connection.problem);
    weft_ctx_cancel(self->term, 0);
    pg_disconnect(&connection);
    weft_waitgroup_done(&self->renewing);
    return 0;
}

void postgres_join(store *store, worker_options options)
{
    postgres_store *self = (postgres_store *)store;
    self->options = options;
    self->is_leaving = false;
    /* An outage can use up the time that the token is good for. */
    do {
        extend(self, weft_now());
        self->token = pg_value(pg_write(self, "SELECT weft.enter($1, $2, $3)", "iii", self->worker,
                                        options.lease / WEFT_MS, (int64_t)options.capacity));
    } while (!self->base.error && !postgres_term_holds(store));

    self->server = pg_server_of(self->connection.db);
    self->term = weft_ctx_new(self->base.stop_ctx);
    weft_waitgroup_add(&self->renewing, 1);
    allocated(weft_go_with(NULL, keep_leases, self, &(weft_task_options){.name = "leases"}) == 0 ? self : NULL);
}

void postgres_leave(store *store)
{
    postgres_store *self = (postgres_store *)store;
    if (!self->term)
        return;
    self->is_leaving = true;
    weft_ctx_cancel(self->term, 0);
    weft_waitgroup_wait(NULL, &self->renewing);
    weft_ctx_free(self->term);
    self->term = NULL;
    /* With no time to free each host, the token expires now, and the next worker frees them. */
    bool is_late = self->held && weft_ctx_err(store->stop_ctx);
    const char *sql =
        is_late ? "UPDATE weft.workers SET expires = now() WHERE id = $1 AND expires > now()" : "SELECT weft.leave($1)";
    PQclear(pg_write(self, sql, "i", self->worker));
    self->held = 0;
}
