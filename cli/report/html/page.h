/* The job as one page for people. It needs no other file, and only its filter needs JavaScript. */
#ifndef WEFT_CLI_REPORT_HTML_PAGE_H
#define WEFT_CLI_REPORT_HTML_PAGE_H

#include "base/strbuf.h"
#include "report/record_source.h"

/** Adds the page, whose size is bounded. Returns false if the source or a failure of the store cut it short. */
bool html_report(strbuf *to, store *store, record_source failures);

#endif
