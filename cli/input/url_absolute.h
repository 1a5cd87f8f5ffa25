/* The first step of cleaning a URL: from what was written to something that starts with http:// or https://. */
#ifndef WEFT_CLI_INPUT_URL_ABSOLUTE_H
#define WEFT_CLI_INPUT_URL_ABSOLUTE_H

#include "base/strbuf.h"

#define DIGITS "0123456789"
#define MAX_HOST_LENGTH 253

/** Problems that the later steps name too. */
extern const char url_other_scheme[], url_bad_port[];

bool is_ipv4(const char *name);

/* These add to `out` and return NULL, or return a static string that says why there is no URL. */

/** An entry of a list, in which no scheme means https. */
const char *entry_to_absolute(strview entry, strbuf *out);

/** A link or a Location, as a browser reads it. `base` is a cleaned URL. */
const char *link_to_absolute(strview link, const char *base, strbuf *out);

#endif
