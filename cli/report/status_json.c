#include "report/status_json.h"

#include "base/json.h"

#include <limits.h>

static void add_counts(strbuf *to, const totals *rows)
{
    add_json_number(to, "rows", rows->rows);
    for (int step = 0; step < OUTCOME_COUNT; step++) {
        outcome which = (OUTCOME_OK + step) % OUTCOME_COUNT; /* pending comes last */
        add_json_number(to, outcome_name(which), rows->by_outcome[which]);
    }
}

static void begin_item(strbuf *to)
{
    strbuf_add_string(to, to->data[to->length - 1] == '[' ? "{" : ",{");
}

static void add_cause(void *to, outcome which, const char *cause, int64_t rows)
{
    begin_item(to);
    add_json_text(to, "cause", cause);
    add_json_text(to, "outcome", outcome_name(which));
    add_json_number(to, "rows", rows);
    strbuf_add_string(to, "}");
}

static void add_host(void *to, const char *name, const totals *rows)
{
    begin_item(to);
    add_json_text(to, "host", name);
    add_counts(to, rows);
    strbuf_add_string(to, "}");
}

void print_status_json(FILE *out, store *store)
{
    totals rows = store_totals(store);
    strbuf text = {0};
    strbuf_add_string(&text, "{");
    add_json_flag(&text, "finished", !rows.by_outcome[OUTCOME_PENDING] && !store_pass_is_open(store));
    add_counts(&text, &rows);
    strbuf_add_string(&text, ",\"causes\":[");
    store_each_cause(store, add_cause, &text);
    strbuf_add_string(&text, "],\"hosts\":[");
    store_each_host(store, INT_MAX, add_host, &text);
    if (!store_error(store))
        fprintf(out, "%s]}\n", text.data);
    strbuf_free(&text);
}
