/* The headers that go out with a hop. */
#ifndef WEFT_CLI_HTTP_HEADERS_H
#define WEFT_CLI_HTTP_HEADERS_H

#include "base/vector.h"
#include "http/messages.h"

/** Borrowed lines of the form "Name: value". */
typedef VECTOR(const char *) header_list;

/** The headers that replace or add to weft-http's own. The caller frees `items`, which is NULL or ends with NULL. */
header_list headers_for_hop(const settings *settings, const hop *hop);

/** The request's body. Its `data` is NULL if there is none. */
strview body_for_hop(const settings *settings, const hop *hop);

/** Whether the user gave that header, for any host. `name` includes the colon. */
bool headers_include(const settings *settings, const char *name);

/** Whether a request for `url` carries a credential: in a header, as a cookie, or in the URL itself. Headers from a
 *  row's columns do not count, since the refusal of one row's credential says nothing about the next. */
bool carries_credential(const settings *settings, const char *url, const char *host);

#endif
