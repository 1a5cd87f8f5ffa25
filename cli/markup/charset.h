/* The encodings that browsers know, by the labels of the WHATWG Encoding Standard. A charset is its name for iconv. */
#ifndef WEFT_CLI_MARKUP_CHARSET_H
#define WEFT_CLI_MARKUP_CHARSET_H

#include "base/strbuf.h"

#include <stdint.h>

/** NULL if the label is unknown. */
const char *charset_of_label(strview label);

/** The charset in a Content-Type such as "text/html; charset=latin1", or NULL. */
const char *charset_of_type(strview content_type);

/** True for UTF-8, UTF-16 and NULL. */
bool charset_is_unicode(const char *charset);

/** Adds a character as UTF-8. An invalid code point and NUL become U+FFFD. */
void add_code_point(strbuf *to, uint32_t code);

/** Adds the character that a byte is in windows-1252. */
void add_windows_1252(strbuf *to, unsigned char byte);

/** Returns `text`, which has been through a transcoder for `charset`, as valid UTF-8 without NULs; if need be in
 *  `scratch`. Without a charset, text that is not UTF-8 is windows-1252, which browsers also fall back on. */
strview charset_repair(const char *charset, strview text, strbuf *scratch);

/** Browsers send the query of a link in the charset of its page. Returns `url`, or such a copy in `scratch`. */
strview charset_encode_query(const char *charset, strview url, strbuf *scratch);

#endif
