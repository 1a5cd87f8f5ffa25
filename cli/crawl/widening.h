/* When a crawl is run again with a wider scope, it fetches the URLs that it skipped before. */
#ifndef WEFT_CLI_CRAWL_WIDENING_H
#define WEFT_CLI_CRAWL_WIDENING_H

#include "options/settings.h"
#include "store/store.h"

/** Makes the skipped rows that these options would fetch pending again. Under --max-pages it leaves those that were out
 *  of scope, since the store counts a page only as it admits it. */
void widening_reopen(const settings *settings, store *store);

/** Makes one ok page of each origin pending again, because an origin's sitemaps are read only when a request goes to
 *  it. */
void widening_seek_sitemaps(const settings *settings, store *store);

/** Returns false, after saying what to do, if these options would fetch rows that are still skipped. */
bool widening_check(const settings *settings, store *store);

/** Says so if URLs were skipped only for having or lacking "www.", which few users mean. */
void widening_suggest(const settings *settings, store *store);

#endif
