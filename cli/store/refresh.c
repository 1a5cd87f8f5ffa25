/* What a refresh has found. */
#include "store/backend.h"

#include <stdio.h>

static bool take_totals(void *arg, const cell *row)
{
    *(refresh_totals *)arg = (refresh_totals){row[0].number, row[1].number, row[2].number, row[3].number};
    return true;
}

refresh_totals store_refresh_totals(store *store)
{
    refresh_totals found = {0};
    store->backend->select(NULL, store, QUERY_REFRESH_TOTALS, NULL, (row_sink){take_totals, &found});
    return found;
}

typedef struct {
    failure_visitor *visit;
    void *arg;
} visit_of_failures;

static bool take_failure(void *arg, const cell *row)
{
    const visit_of_failures *out = arg;
    out->visit(out->arg, row[0].text, row[1].text);
    return true;
}

void store_each_refresh_failure(store *store, int count, failure_visitor *visit, void *arg)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%d", count);
    store->backend->select(NULL, store, QUERY_REFRESH_FAILURES, limit,
                           (row_sink){take_failure, &(visit_of_failures){visit, arg}});
}
