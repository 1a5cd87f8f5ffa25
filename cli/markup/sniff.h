/* Finds the charset of a document as browsers do: by its byte-order mark, then by its header, then by its own
 * declaration. */
#ifndef WEFT_CLI_MARKUP_SNIFF_H
#define WEFT_CLI_MARKUP_SNIFF_H

#include "base/strview.h"

enum {
    BOM_SIZE = 4,          /**< Enough for a byte-order mark, and to tell UTF-16 without one. */
    SNIFF_SIZE = 64 << 10, /**< Browsers also heed a `meta` tag that comes late, as after a long script. */
};

/** `given` is the charset of the header, or NULL. `start` is the whole document, or at least SNIFF_SIZE bytes of it;
 *  with `given`, BOM_SIZE. A byte-order mark is taken off it. Returns NULL if nothing names a charset. */
const char *sniff_charset(strview *start, const char *given, bool is_html);

#endif
