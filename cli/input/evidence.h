/* What the names and the sampled values of columns suggest about where the URLs are. */
#ifndef WEFT_CLI_INPUT_EVIDENCE_H
#define WEFT_CLI_INPUT_EVIDENCE_H

#include "base/strview.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    VALUE_BLANK,
    VALUE_OTHER,
    VALUE_BARE_URL, /* example.com/a, but report.pdf too */
    VALUE_FULL_URL, /* with a scheme, usable or not */
    VALUE_KINDS,
} value_kind;

typedef enum {
    NAME_OTHER,
    NAME_SUGGESTS_URL, /* "Website", "image_url" */
    NAME_IS_URL,
} name_kind;

typedef struct {
    const char *name;
    size_t values[VALUE_KINDS]; /* how many of each kind the sample has */
    /* Of those, how many would pass for URLs but may be something else: */
    size_t file_names;    /* "backup.zip" */
    size_t country_files; /* "setup.py", which is as likely a host */
    size_t with_names;    /* "https://example.com/1 cat.jpg" */
    size_t rows;          /* "https://example.com/1.jpg,cat" */
} column_evidence;

#define URLS_WITH_NAMES                                                                                     \
    "most lines look like a URL, a space and a name; add --delimiter ' ' to keep the name as a column, or " \
    "--input-format text if the space is part of the URL"

void sample_value(column_evidence *column, const char *value);

bool is_mostly_file_names(const column_evidence *column);

/** One such value alone is no evidence, so these need two. */
bool is_mostly_urls_with_names(const column_evidence *column);
bool is_mostly_rows(const column_evidence *column);

value_kind kind_of_value(const char *value);
name_kind kind_of_name(const char *name);

/** The last word of a name: "url" in "Page URL", "page_url" and "pageUrl" alike. */
strview last_word(strview name);

/** Whether `value` is a placeholder such as "n/a", or a mistyped URL. Such a cell is data, and not a column's name. */
bool is_failed_url(const char *value);

#endif
