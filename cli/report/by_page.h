/* A crawl's broken links for a terminal: each page that has some, and those below it. */
#ifndef WEFT_CLI_REPORT_BY_PAGE_H
#define WEFT_CLI_REPORT_BY_PAGE_H

#include "base/strbuf.h"
#include "report/record_source.h"

/** Adds the list, with its pages in the order of their URLs. Returns false if the source cut it short. */
bool list_by_page(strbuf *to, record_source links, bool in_color);

#endif
