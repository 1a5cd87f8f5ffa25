/* Finds the charset of a document as browsers do: by its byte-order mark, else its header, else its own word. */
#ifndef WEFT_CLI_MARKUP_SNIFF_H
#define WEFT_CLI_MARKUP_SNIFF_H

#include "base/strview.h"

/** Browsers also heed a `meta` tag that comes late, as after a long script. */
enum { SNIFF_SIZE = 64 << 10 };

/** `start` is the first SNIFF_SIZE bytes or more, or all; a byte-order mark is taken off it. `given` is the charset of
 *  the header, or NULL. Returns NULL if nothing names one. */
const char *sniff_charset(strview *start, const char *given, bool is_html);

#endif
