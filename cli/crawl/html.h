/* The links of an HTML page. */
#ifndef WEFT_CLI_CRAWL_HTML_H
#define WEFT_CLI_CRAWL_HTML_H

#include "crawl/references.h"

/** `content_type` may be NULL. */
void html_find_links(strview page, const char *content_type, references *found);

/** The step after the sieve, for UTF-8. Other pages than the sieve's can end the process. */
void html_parse_links(strview page, references *found);

#endif
