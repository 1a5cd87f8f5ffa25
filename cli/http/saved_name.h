/* What a saved file is called. */
#ifndef WEFT_CLI_HTTP_SAVED_NAME_H
#define WEFT_CLI_HTTP_SAVED_NAME_H

#include "base/strbuf.h"

/** Adds a name that is safe anywhere, depends on `url` alone, and is the name of no other URL. */
void add_saved_name(strbuf *path, const char *url);

#endif
