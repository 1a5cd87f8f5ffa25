#include "input/url_column.h"

#include "base/memory.h"
#include "base/printable.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LISTED_COLUMNS 40
#define MAX_NAME_SHOWN 60

bool name_matches(const char *name, const char *wanted)
{
    strview a = strview_trim(strview_of(name));
    strview b = strview_trim(strview_of(wanted));
    return a.length == b.length && strncasecmp(a.data, b.data, a.length) == 0;
}

size_t column_number(const char *wanted)
{
    char *end = NULL;
    unsigned long number = strtoul(wanted, &end, 10);
    return isdigit((unsigned char)*wanted) && !*end && number >= 1 && number <= INPUT_MAX_COLUMNS ? number - 1
                                                                                                  : NO_COLUMN;
}

typedef bool column_test(const column_evidence *column);

static void list_columns(const column_evidence *columns, size_t count, column_test *only, strbuf *out)
{
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (only && !only(&columns[i]))
            continue;
        if (listed == LISTED_COLUMNS) {
            strbuf_add_string(out, " and more");
            return;
        }
        strbuf_add_string(out, listed++ ? ", \"" : "\"");
        strbuf_add_printable(out, columns[i].name, MAX_NAME_SHOWN);
        strbuf_add_string(out, "\"");
    }
    strbuf_add_string(out, listed ? "" : "none");
}

size_t find_column(const column_evidence *columns, size_t count, const char *wanted, strbuf *error)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(columns[i].name, wanted) == 0)
            return i;
    for (size_t i = 0; i < count; i++)
        if (name_matches(columns[i].name, wanted))
            return i;
    if (column_number(wanted) < count)
        return column_number(wanted);
    strbuf_add_string(error, "there is no column \"");
    strbuf_add_printable(error, wanted, MAX_NAME_SHOWN);
    strbuf_add_string(error, "\"; the columns are ");
    list_columns(columns, count, NULL, error);
    return NO_COLUMN;
}

static bool is_named_url(const column_evidence *column)
{
    return kind_of_name(column->name) == NAME_IS_URL;
}

static bool is_named_like_urls(const column_evidence *column)
{
    return kind_of_name(column->name) != NAME_OTHER;
}

static bool has_full_url(const column_evidence *column)
{
    return column->values[VALUE_FULL_URL] > 0;
}

static bool is_mostly_urls(const column_evidence *column)
{
    size_t urls = column->values[VALUE_FULL_URL] + column->values[VALUE_BARE_URL];
    return urls > 0 && urls >= column->values[VALUE_OTHER];
}

static bool is_clearly_urls(const column_evidence *column)
{
    if (is_named_like_urls(column))
        return has_full_url(column) || is_mostly_urls(column);
    return has_full_url(column) && is_mostly_urls(column);
}

/* Under a name such as "domain" they are hosts, whatever they look like. */
static bool holds_file_names(const column_evidence *column)
{
    static const char *const of_hosts[] = {"domain", "host", "hostname", "site", "website", NULL};
    static const char *const of_files[] = {"file", "files", "filename", "filenames", "path", "attachment", NULL};
    strview name = strview_trim(strview_of(column->name));
    if (strview_is_one_of(last_word(name), of_hosts))
        return false;
    if (is_named_like_urls(column) || has_full_url(column))
        return is_mostly_file_names(column);
    column_evidence widened = *column;
    widened.file_names += column->country_files;
    return is_mostly_file_names(&widened) || strview_is_one_of(last_word(name), of_files) ||
           starts_with(name.data, "file");
}

static size_t unless_file_names(const column_evidence *columns, size_t index, strbuf *error)
{
    if (!holds_file_names(&columns[index]))
        return index;
    strbuf_add_string(error, "the column ");
    list_columns(columns + index, 1, NULL, error);
    strbuf_add_string(error, " seems to hold file names, not URLs; build URLs from them with --url 'https://host/{");
    strbuf_add_printable(error, columns[index].name, MAX_NAME_SHOWN);
    strbuf_add_string(error, "}', or name it with --column if they are host names");
    return NO_COLUMN;
}

size_t find_url_column(const column_evidence *columns, size_t count, strbuf *error)
{
    /* The first test that any column passes decides. */
    static column_test *const tests[] = {is_named_url, is_clearly_urls, has_full_url, is_mostly_urls};
    for (size_t t = 0; t < COUNT_OF(tests); t++) {
        size_t passed = 0;
        size_t found = NO_COLUMN;
        for (size_t i = 0; i < count; i++) {
            if (tests[t](&columns[i])) {
                passed++;
                found = i;
            }
        }
        if (passed == 1)
            return unless_file_names(columns, found, error);
        if (passed > 1) {
            strbuf_add_string(error, "several columns could hold the URLs: ");
            list_columns(columns, count, tests[t], error);
            strbuf_add_string(error, "; choose one with --column");
            return NO_COLUMN;
        }
    }
    strbuf_add_string(error, "no column seems to hold URLs; the columns are ");
    list_columns(columns, count, NULL, error);
    strbuf_add_string(error, "; choose one with --column, or build URLs from them with --url");
    return NO_COLUMN;
}
