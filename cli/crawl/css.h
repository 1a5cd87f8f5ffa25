/* The links of a style sheet: url() and @import. */
#ifndef WEFT_CLI_CRAWL_CSS_H
#define WEFT_CLI_CRAWL_CSS_H

#include "crawl/references.h"

void css_find_links(const char *text, references *found);

#endif
