#include "input/cell_link.h"

#include <string.h>

/* Returns `url` without its scheme and "www.". */
static const char *bare_address(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    url = scheme_end ? scheme_end + strlen("://") : url;
    return url + (starts_with(url, "www.") ? strlen("www.") : 0);
}

/* Whether `shown` is `link`, perhaps cut short, spelt otherwise, or without its scheme. */
static bool shows_link(const char *shown, const char *link)
{
    clean_url text;
    clean_url target;
    bool same = !url_clean(shown, NULL, &text) || strstr(shown, "...") || strstr(shown, "\u2026");
    if (url_clean(link, NULL, &target) && !same)
        same = starts_with(bare_address(target.text), bare_address(text.text));
    url_free(&text);
    url_free(&target);
    return same;
}

/* Editing a cell, or filling a series down, leaves its old link in place. So neither can be trusted over the other. */
void take_url_from_cell(input *in, const table_record *record, size_t column)
{
    const char *link = record_link(record, column);
    const char *shown = strbuf_set(&in->given, strview_trim(strview_of(record_cell(record, column))));
    if (!link)
        return;
    bool shows_url = kind_of_value(shown) == VALUE_FULL_URL;
    if (!*link && !shows_url)
        set_problem(in,
                    "a formula computes the link, and the workbook lacks the result; put the URL in a cell of its own");
    else if (*link && shows_url && !shows_link(shown, link))
        set_problem(in, "the cell shows one URL and links to another; remove the hyperlink, or correct the text");
    else if (*link)
        strbuf_set(&in->given, strview_trim(strview_of(link)));
}
