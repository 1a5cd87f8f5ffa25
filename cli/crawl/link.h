#ifndef WEFT_CLI_CRAWL_LINK_H
#define WEFT_CLI_CRAWL_LINK_H

#include "input/url.h"

/** Gives what url_clean() gives for `written` and the text of `base`, and is quicker for a plain relative path. */
bool link_clean(const char *written, const clean_url *base, clean_url *url);

#endif
