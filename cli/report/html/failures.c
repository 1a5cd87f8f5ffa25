#include "report/html/failures.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/vector.h"
#include "report/html/text.h"

enum {
    MAX_LISTED = 20000, /* rows that a browser still loads quickly; the counts cover all failures */
    MAX_OF_CAUSE = 100, /* past MAX_LISTED, a cause is still listed until it has this many rows */
    MAX_LATE = 5000,    /* the most rows that may be added in that way */
    MAX_IN_VIEW = 500,  /* rows shown at first; the rest are in a <template>, which costs no layout */
    MAX_COUNTED = 50,   /* causes or pages that are shown with their counts */
};

typedef struct {
    table_link link;
    int64_t count;
    char name[];
} counter;

typedef struct {
    hash_table by_name;
    VECTOR(counter *) all;
} counters;

typedef struct {
    const counter *page; /* NULL outside a crawl */
    size_t start, size;  /* of its row, in `rows` */
} listed;

typedef struct {
    counters causes, pages;
    int64_t total;
    VECTOR(listed) list;
    strbuf rows;
} failures;

static const counter *count(counters *set, const char *name)
{
    uint64_t hash = hash_text(HASH_START, name);
    table_link *link = table_find(&set->by_name, hash);
    while (link && strcmp(((counter *)link->item)->name, name) != 0)
        link = table_find_next(link);
    counter *found = link ? link->item : allocate(sizeof *found + strlen(name) + 1);
    if (!link) {
        memcpy(found->name, name, strlen(name));
        table_add(&set->by_name, &found->link, found, hash);
        APPEND(set->all) = found;
    }
    found->count++;
    return found;
}

static void counters_free(counters *set)
{
    FOR_EACH (each, set->all)
        free(*each);
    free(set->all.items);
    table_free(&set->by_name);
}

static void add_row(strbuf *to, const record *row, const counter *cause, const counter *page)
{
    strbuf_add_string(to, "<tr data-cause=\"");
    html_text(to, cause->name);
    strbuf_add_string(to, page ? "\"><td>" : "\">");
    if (page)
        html_url(to, page->name);
    else
        html_number_cell(to, row->line);
    strbuf_add_string(to, "<td>");
    html_url(to, row->url);
    const char *outcome = outcome_name(row->result->outcome);
    strbuf_printf(to, "<td class=outcome><i class=%s></i> %s<td>", outcome, outcome);
    html_text(to, row->result->error);
    strbuf_add_string(to, "</tr>\n");
}

static bool take(void *arg, const record *row)
{
    failures *found = arg;
    if (!outcome_is_failure(row->result->outcome))
        return true;
    const counter *cause = count(&found->causes, row->result->cause ? row->result->cause : "unknown");
    const counter *page = row->referrer ? count(&found->pages, *row->referrer ? row->referrer : "(a start)") : NULL;
    found->total++;
    if (found->list.count >= MAX_LISTED + (cause->count <= MAX_OF_CAUSE ? MAX_LATE : 0))
        return true;
    size_t start = found->rows.length;
    add_row(&found->rows, row, cause, page);
    APPEND(found->list) = (listed){page, start, found->rows.length - start};
    return true;
}

static int compare_counters(const counter *a, const counter *b)
{
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

static int most_first(const void *a, const void *b)
{
    return compare_counters(*(counter *const *)a, *(counter *const *)b);
}

static int by_page(const void *left, const void *right)
{
    const listed *a = left, *b = right;
    if (a->page && b->page && a->page != b->page)
        return compare_counters(a->page, b->page);
    return (a->start > b->start) - (a->start < b->start);
}

static void add_counts(strbuf *to, counters *set, const char *kind)
{
    if (!set->all.count)
        return;
    qsort(set->all.items, set->all.count, sizeof *set->all.items, most_first);
    strbuf_printf(to, "<section><h3>By %s</h3><div class=counts><table id=by-%s>", kind, kind);
    for (size_t i = 0; i < set->all.count && i < MAX_COUNTED; i++) {
        strbuf_add_string(to, "<tr>");
        html_number_cell(to, set->all.items[i]->count);
        strbuf_add_string(to, "<td><button aria-pressed=false>");
        html_text(to, set->all.items[i]->name);
        strbuf_add_string(to, "</button>");
    }
    strbuf_add_string(to, "</table></div>");
    if (set->all.count > MAX_COUNTED)
        strbuf_printf(to, "<p class=note>And %zu more.</p>", set->all.count - MAX_COUNTED);
    strbuf_add_string(to, "</section>");
}

static void add_list(strbuf *to, failures *found)
{
    qsort(found->list.items, found->list.count, sizeof *found->list.items, by_page);
    strbuf_add_string(to,
                      "<p><input id=filter type=search placeholder=\"Filter by any words\" aria-label=Filter hidden>"
                      " <span id=shown class=note>");
    if (found->list.count > MAX_IN_VIEW)
        strbuf_printf(to, "The first %d.", MAX_IN_VIEW);
    strbuf_add_string(to, "</span></p>");
    if (found->total > (int64_t)found->list.count) {
        strbuf_add_string(to, "<p class=note>This page holds ");
        html_number(to, (int64_t)found->list.count);
        strbuf_add_string(to, " of the ");
        html_number(to, found->total);
        strbuf_add_string(to, " failures, with some of each cause. <code>weft export</code> writes them all.</p>");
    }
    strbuf_printf(to, "<table><thead><tr>%s<th>URL<th>outcome<th>error<tbody id=failures data-limit=%d>\n",
                  found->pages.all.count ? "<th>on the page" : "<th class=number>line", MAX_IN_VIEW);
    for (size_t i = 0; i < found->list.count; i++) {
        strbuf_add_string(to, i == MAX_IN_VIEW ? "<template id=more>" : "");
        strbuf_add(to, found->rows.data + found->list.items[i].start, found->list.items[i].size);
    }
    strbuf_add_string(to, found->list.count > MAX_IN_VIEW ? "</template></table>" : "</table>");
}

bool html_failures(strbuf *to, record_source source)
{
    failures found = {0};
    bool whole = source.each(source.arg, (record_sink){take, &found});
    strbuf_add_string(to, "<h2>Failures</h2>");
    if (found.pages.all.count)
        strbuf_add_string(to, "<p class=note>A URL counts once for each page that links to it.</p>");
    if (found.list.count) {
        strbuf_add_string(to, "<div class=columns>");
        add_counts(to, &found.causes, "cause");
        add_counts(to, &found.pages, "page");
        strbuf_add_string(to, "</div>");
        add_list(to, &found);
    } else {
        strbuf_add_string(to, "<p class=note>None.</p>");
    }
    counters_free(&found.causes);
    counters_free(&found.pages);
    free(found.list.items);
    strbuf_free(&found.rows);
    return whole;
}
