#include "report/summary.h"

#include "base/printable.h"

enum { HOSTS_SHOWN = 20 };

void describe_outcomes(strbuf *to, const totals *rows)
{
    strbuf_printf(to, "%lld ok", (long long)rows->by_outcome[OUTCOME_OK]);
    for (int step = 1; step < OUTCOME_COUNT; step++) {
        outcome which = (OUTCOME_OK + step) % OUTCOME_COUNT; /* pending comes last */
        if (rows->by_outcome[which])
            strbuf_printf(to, ", %lld %s", (long long)rows->by_outcome[which], outcome_name(which));
    }
}

static void print_cause(void *out, outcome which, const char *cause, int64_t rows)
{
    strbuf shown = {0};
    strbuf_add_printable(&shown, cause, SIZE_MAX);
    fprintf(out, "%10lld  %-10s  %s\n", (long long)rows, outcome_name(which), shown.data);
    strbuf_free(&shown);
}

void print_causes(FILE *out, store *store)
{
    store_each_cause(store, print_cause, out);
}

static void print_host(void *out, const char *name, const totals *rows)
{
    strbuf outcomes = {0};
    describe_outcomes(&outcomes, rows);
    fprintf(out, "%10lld  %s: %s\n", (long long)rows->rows, name, outcomes.data);
    strbuf_free(&outcomes);
}

void print_status(FILE *out, store *store)
{
    totals rows = store_totals(store);
    strbuf outcomes = {0};
    describe_outcomes(&outcomes, &rows);
    fprintf(out, "%lld row%s: %s\n", (long long)rows.rows, rows.rows == 1 ? "" : "s", outcomes.data);
    strbuf_free(&outcomes);
    if (store_pass_is_open(store))
        fputs("The list has not been read to its end, so there may be more.\n", out);
    if (rows.rows > rows.by_outcome[OUTCOME_OK] + rows.by_outcome[OUTCOME_PENDING])
        fputs("\nBy error:\n", out);
    print_causes(out, store);
    fputs("\nBy host:\n", out);
    int64_t hosts = store_each_host(store, HOSTS_SHOWN, print_host, out);
    if (hosts > HOSTS_SHOWN)
        fprintf(out, "%10s  and %lld more hosts\n", "", (long long)hosts - HOSTS_SHOWN);
}
