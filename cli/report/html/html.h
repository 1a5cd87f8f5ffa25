/* The job as one page for people. It needs no other file, and only its filter needs JavaScript. */
#ifndef WEFT_CLI_REPORT_HTML_HTML_H
#define WEFT_CLI_REPORT_HTML_HTML_H

#include "store/store.h"

/** Gives `sink` the failures to list: rows, or in a crawl the links to them. As store_each_record(). */
typedef struct {
    bool (*each)(void *arg, record_sink sink);
    void *arg;
} failure_source;

/** Adds the page, whose size is bounded. Returns false if the source or a failure of the store cut it short. */
bool html_report(strbuf *to, store *job, failure_source failures);

/* Its parts. */

/** Adds text of any origin, escaped, without passwords, and cut short if it is very long. */
void html_text(strbuf *to, const char *text);

/** The same as a link, if it is a whole http or https URL. */
void html_url(strbuf *to, const char *url);

/** With its digits in groups. */
void html_number(strbuf *to, int64_t number);
void html_number_cell(strbuf *to, int64_t number);

void html_chart(strbuf *to, store *job);
bool html_failures(strbuf *to, failure_source source);

#endif
