/* The failures: counted by cause and by page, and listed. */
#ifndef WEFT_CLI_REPORT_HTML_FAILURES_H
#define WEFT_CLI_REPORT_HTML_FAILURES_H

#include "base/strbuf.h"
#include "report/record_source.h"

/** Returns false if the source cut it short. */
bool html_failures(strbuf *to, record_source source);

#endif
