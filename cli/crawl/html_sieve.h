/* Cuts a page down to the elements that can link, side by side. That leaves the parser a twentieth of the work, and
 * none of the nesting on which Gumbo takes quadratic time or fails its own assertions. */
#ifndef WEFT_CLI_CRAWL_HTML_SIEVE_H
#define WEFT_CLI_CRAWL_HTML_SIEVE_H

#include "base/strbuf.h"

/** Sets `kept` to a short page with the first links of `rest`, in their order, and returns what is still to be sifted.
 *  Both are UTF-8. */
strview html_sieve(strview rest, strbuf *kept);

#endif
