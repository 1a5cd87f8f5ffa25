/* The page as a whole, with its outcomes and hosts. */
#include "report/html/page.h"

#include "report/html/chart.h"
#include "report/html/failures.h"
#include "report/html/text.h"

enum { HOSTS_SHOWN = 10 };

extern const char report_style[], report_script[];

static void add_outcomes(strbuf *to, store *store)
{
    totals rows = store_totals(store);
    strbuf_add_string(to, "<h1>");
    html_number(to, rows.rows);
    strbuf_printf(to, " row%s</h1>", rows.rows == 1 ? "" : "s");
    if (rows.by_outcome[OUTCOME_PENDING] || store_pass_is_open(store))
        strbuf_add_string(to, "<p class=warning>The job is not finished.</p>");
    strbuf bar = {0};
    strbuf_add_string(to, "<p id=outcomes>");
    for (int step = 0; step < OUTCOME_COUNT; step++) {
        outcome which = (OUTCOME_OK + step) % OUTCOME_COUNT; /* pending comes last */
        if (!rows.by_outcome[which])
            continue;
        strbuf_printf(&bar, "<span class=%s style=flex:%lld></span>", outcome_name(which),
                      (long long)rows.by_outcome[which]);
        strbuf_printf(to, "<span><i class=%s></i> <b>", outcome_name(which));
        html_number(to, rows.by_outcome[which]);
        strbuf_printf(to, "</b> %s</span> ", outcome_name(which));
    }
    strbuf_printf(to, "</p><div class=bar>%s</div>", strbuf_string(&bar));
    strbuf_free(&bar);
}

static void add_host(strbuf *to, const char *name, int64_t number)
{
    strbuf_add_string(to, "<tr><td>");
    html_text(to, name);
    html_number_cell(to, number);
}

static void add_slow_host(void *to, const char *name, int64_t rows, int64_t mean_ms, int64_t longest_ms)
{
    add_host(to, name, rows);
    html_number_cell(to, mean_ms);
    html_number_cell(to, longest_ms);
}

static void add_throttled_host(void *to, const char *name, int64_t refusals)
{
    add_host(to, name, refusals);
}

static void add_troubled_host(void *to, const char *name, const totals *rows)
{
    if (rows->rows == rows->by_outcome[OUTCOME_OK])
        return;
    add_host(to, name, rows->rows - rows->by_outcome[OUTCOME_OK]);
    html_number_cell(to, rows->rows);
}

/* Empties `rows`. */
static void add_host_table(strbuf *to, const char *title, const char *columns, strbuf *rows)
{
    strbuf_printf(to, "<section><h3>%s</h3>", title);
    if (rows->length)
        strbuf_printf(to, "<table class=hosts><tr><th>host%s%s</table>", columns, rows->data);
    strbuf_add_string(to, rows->length ? "</section>" : "<p class=note>None.</p></section>");
    strbuf_free(rows);
}

static void add_hosts(strbuf *to, store *store)
{
    strbuf rows = {0};
    strbuf_add_string(to, "<h2>Hosts</h2><div class=columns>");
    store_each_slow_host(store, HOSTS_SHOWN, add_slow_host, &rows);
    add_host_table(to, "Slowest", "<th>rows<th>mean ms<th>longest", &rows);
    store_each_throttled_host(store, HOSTS_SHOWN, add_throttled_host, &rows);
    add_host_table(to, "Throttled", "<th>refusals", &rows);
    store_each_host(store, HOSTS_SHOWN, add_troubled_host, &rows);
    add_host_table(to, "Most rows not ok", "<th>not ok<th>of", &rows);
    strbuf_add_string(to, "</div>");
}

bool html_report(strbuf *to, store *store, record_source failures)
{
    strbuf_printf(to,
                  "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=width=device-width>\n"
                  "<meta http-equiv=Content-Security-Policy"
                  " content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                  "<meta name=referrer content=no-referrer><meta http-equiv=x-dns-prefetch-control content=off>\n"
                  "<title>weft report</title>\n<style>\n%s</style>\n<body>",
                  report_style);
    add_outcomes(to, store);
    html_chart(to, store);
    add_hosts(to, store);
    bool whole = html_failures(to, failures);
    strbuf_printf(to, "\n<script>\n%s</script>\n", report_script);
    return whole && !store_error(store);
}
