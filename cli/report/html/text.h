/* The only way by which text from lists and servers gets into the page. */
#ifndef WEFT_CLI_REPORT_HTML_TEXT_H
#define WEFT_CLI_REPORT_HTML_TEXT_H

#include "base/strbuf.h"

#include <stdint.h>

/** Adds text of any origin, escaped, without passwords, and cut short if it is very long. */
void html_text(strbuf *to, const char *text);

/** The same as a link, if it is a whole http or https URL. */
void html_url(strbuf *to, const char *url);

/** With its digits in groups. */
void html_number(strbuf *to, int64_t number);

void html_number_cell(strbuf *to, int64_t number);

#endif
