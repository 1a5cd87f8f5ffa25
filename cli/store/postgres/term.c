/* Renewing the leases on a fiber and a connection of their own, so that a long commit does not look like death. */
#include "store/postgres/postgres.h"

#include "base/console.h"
#include "base/memory.h"

/* A lease runs from when the server renews it. We count from before asking, and keep a fifth for stopping. */
static void extend(postgres_store *job, weft_time asked)
{
    job->holds_until = asked + job->terms.lease / 5 * 4;
}

bool postgres_term_holds(const postgres_store *job)
{
    return weft_now() < job->holds_until;
}

/* Returns false once the term is over. */
static bool renew(postgres_store *job, pg_connection *link)
{
    weft_duration length = job->terms.lease;
    weft_ctx *left = weft_ctx_with_deadline(job->term, job->holds_until);
    weft_sleep(left, length / 10);

    weft_time asked = weft_now();
    int64_t is_stuck = asked - length > job->last_used;
    pg_statement statement;
    pg_bind(&statement, "SELECT weft.renew($1, $2, $3)", "iii", job->worker, job->token, is_stuck);
    weft_ctx *attempt = weft_ctx_with_timeout(left, length / 3);
    PGresult *answer = weft_ctx_err(left) ? NULL : pg_execute(attempt, link, &statement);
    /* Requests are refused from the moment that the time is up, so a late answer revives nothing. */
    bool holds = !weft_ctx_err(left) && postgres_term_holds(job) && (!answer || pg_integer(answer, 0, 0));
    if (answer && holds)
        extend(job, asked);
    PQclear(answer);
    weft_ctx_free(attempt);
    weft_ctx_free(left);
    return holds;
}

static int keep_leases(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    postgres_store *job = arg;
    pg_connection link = {.url = job->url};
    while (renew(job, &link))
        continue;
    job->holds_until = 0;
    if (!job->is_leaving)
        job->terms.lapsed(job->terms.arg);
    if (!weft_ctx_err(job->term) && !link.db && link.problem)
        say("cannot renew the leases, which takes a second connection: %s", link.problem);
    weft_ctx_cancel(job->term, 0);
    pg_disconnect(&link);
    weft_waitgroup_done(&job->renewing);
    return 0;
}

/* Or the run would seem to hang. */
static void mention_rests(postgres_store *job)
{
    PGresult *longest = pg_read(job,
                                "SELECT name, ceil(extract(epoch FROM not_before - now()))::bigint FROM weft.hosts"
                                " WHERE job = $1 AND has_work AND token IS NULL AND NOT set_aside"
                                " AND not_before > now() + interval '5 s' ORDER BY not_before DESC LIMIT 1",
                                "i", job->id);
    if (PQntuples(longest))
        say("%s rests for another %lld s, for an earlier worker's Retry-After, Crawl-delay or --rate-per-host",
            pg_text(longest, 0, 0), (long long)pg_integer(longest, 0, 1));
    PQclear(longest);
}

void postgres_join(postgres_store *job, worker_terms terms)
{
    job->terms = terms;
    job->is_leaving = false;
    mention_rests(job);
    /* An outage can use up the time that the token is good for. */
    do {
        extend(job, weft_now());
        job->token = pg_value(pg_write(job, "SELECT weft.enter($1, $2, $3)", "iii", job->worker, terms.lease / WEFT_MS,
                                       (int64_t)terms.capacity));
    } while (!job->error && !postgres_term_holds(job));

    job->term = weft_ctx_new(job->patience);
    weft_waitgroup_add(&job->renewing, 1);
    allocated(weft_go_with(NULL, keep_leases, job, &(weft_task_options){.name = "leases"}) == 0 ? job : NULL);
}

void postgres_leave(postgres_store *job)
{
    if (!job->term)
        return;
    job->is_leaving = true;
    weft_ctx_cancel(job->term, 0);
    weft_waitgroup_wait(NULL, &job->renewing);
    weft_ctx_free(job->term);
    job->term = NULL;
    pg_forget_leases(job);
    PQclear(pg_write(job, "SELECT weft.leave($1)", "i", job->worker));
}
