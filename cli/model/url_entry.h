/* The rules for an entry of a list, which come before those of the URL Standard. */
#ifndef WEFT_CLI_MODEL_URL_ENTRY_H
#define WEFT_CLI_MODEL_URL_ENTRY_H

#include "base/strbuf.h"

#define MAX_HOST_LENGTH 253 /**< As in the DNS. */
#define BAD_PORT "the port is not a number from 1 to 65535"

/** Sets `out` to the entry with a scheme, and returns NULL; or returns a static string that says why it is no URL. */
const char *entry_to_absolute(strview entry, strbuf *out);

#endif
