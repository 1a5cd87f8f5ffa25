/* Cuts from a page what cannot affect its links, which leaves the parser a small part of the work. */
#ifndef WEFT_CLI_CRAWL_HTML_SIEVE_H
#define WEFT_CLI_CRAWL_HTML_SIEVE_H

#include "base/strbuf.h"

/** Adds to `kept` a page with the same links as `page`, in the order of the source. Returns false if only the whole
 *  page will do. Both are UTF-8. */
bool html_sieve(strview page, strbuf *kept);

#endif
