#include "report/html/text.h"

#include "base/json.h"
#include "base/printable.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_SHOWN = 300 };

static void add_escaped(strbuf *to, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            strbuf_printf(to, "&#%d;", *text);
        else
            strbuf_add(to, text, 1);
    }
}

void html_text(strbuf *to, const char *text)
{
    strbuf shown = {0};
    char *valid = copy_as_utf8(text ? text : "");
    strbuf_add_printable(&shown, valid, MAX_SHOWN);
    add_escaped(to, strbuf_string(&shown));
    strbuf_free(&shown);
    free(valid);
}

void html_url(strbuf *to, const char *url)
{
    strbuf shown = {0};
    strbuf_add_printable(&shown, url, MAX_SHOWN);
    bool is_link =
        (strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0) && strcmp(shown.data, url) == 0;
    strbuf_free(&shown);
    if (is_link) {
        strbuf_add_string(to, "<a href=\"");
        html_text(to, url);
        strbuf_add_string(to, "\">");
    }
    html_text(to, url);
    strbuf_add_string(to, is_link ? "</a>" : "");
}

void html_number(strbuf *to, int64_t number)
{
    if (number >= 1000)
        html_number(to, number / 1000);
    strbuf_printf(to, number >= 1000 ? ",%03d" : "%d", (int)(number % 1000));
}

void html_number_cell(strbuf *to, int64_t number)
{
    strbuf_add_string(to, "<td class=number>");
    html_number(to, number);
}
