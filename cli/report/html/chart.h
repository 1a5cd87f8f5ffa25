/* Finished and failed rows over time, as SVG. */
#ifndef WEFT_CLI_REPORT_HTML_CHART_H
#define WEFT_CLI_REPORT_HTML_CHART_H

#include "base/strbuf.h"
#include "store/store.h"

void html_chart(strbuf *to, store *store);

#endif
