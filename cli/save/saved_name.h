/* What a saved file is called. */
#ifndef WEFT_CLI_SAVE_SAVED_NAME_H
#define WEFT_CLI_SAVE_SAVED_NAME_H

#include "base/strbuf.h"

#include <jansson.h>

/** Adds the name in a request's `data`. Without one, it adds a name that is safe anywhere, depends only on the URL and
 * on any body and headers in `data`, and is that of no other such request. */
void add_saved_name(strbuf *path, const char *url, const json_t *data);

/** Adds what the names of the request's partial file begin with. */
void add_partial_stem(strbuf *path, const char *url, const json_t *data);

#endif
