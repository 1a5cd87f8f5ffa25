/* Keeps the passwords of URLs out of what the program prints: "https://ann:...@example.com". A URL that is too broken
 * to be fetched is printed too, so this does not rely on parsing it. */
#ifndef WEFT_CLI_BASE_SECRET_H
#define WEFT_CLI_BASE_SECRET_H

#include "base/strbuf.h"

/* Each returns its text if there is no password to mask, and otherwise a copy in `room`. NULL gives NULL. */

/** For a URL as someone wrote it, perhaps without a scheme, or for a message that may hold some. */
const char *mask_passwords(const char *text, strbuf *room);

/** For the URLs within the strings of valid JSON, which stays valid. */
const char *mask_passwords_in_json(const char *json, strbuf *room);

#endif
