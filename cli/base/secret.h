/* Keeps the passwords of URLs out of what the program prints: "https://ann:...@example.com". A URL that is too broken
 * to be fetched is printed too, so this does not rely on parsing it. */
#ifndef WEFT_CLI_BASE_SECRET_H
#define WEFT_CLI_BASE_SECRET_H

#include "base/strbuf.h"

/* Each returns its text if there is no password to mask, and otherwise a copy in `scratch`. NULL gives NULL. */

/** For a URL as someone wrote it, perhaps without a scheme, or for a message that may hold some. */
const char *mask_passwords(const char *text, strbuf *scratch);

/** For the URLs within the strings of valid JSON, which stays valid. */
const char *mask_passwords_in_json(const char *json, strbuf *scratch);

/** Whether a header of that name is taken to hold a credential. */
bool header_name_is_credential(strview name);

/** Whether a name is taken to mark a secret, for a column, a key of JSON or a parameter of a query. It is stricter,
 *  since such names are more varied: "author" and "keyword" are no secrets. */
bool name_is_secret(strview name);

/** Whether a body has such a name as a key of JSON, a field of a form, or a {placeholder}. */
bool text_names_secret(strview text);

#endif
