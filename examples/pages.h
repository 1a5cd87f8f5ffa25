/* What the two crawlers share: downloading a page, counting its words, and saving the count in SQLite. */
#ifndef EXAMPLES_PAGES_H
#define EXAMPLES_PAGES_H

#include <weft/weft.h>

enum { PAGE_MISSING = 1, PAGE_UNAVAILABLE, PAGE_THROTTLED, PAGE_NOT_SAVED };

struct pages;

/** Returns NULL after printing why. */
struct pages *pages_open(const char *database);
void pages_close(struct pages *pages);

/** Returns 0, one of the codes above, or the context's error. Any number of tasks may call it at once. */
int pages_crawl(weft_ctx *ctx, struct pages *pages, const char *url);

#endif
