/* The headers that go out with a hop. */
#ifndef WEFT_CLI_HTTP_HEADERS_H
#define WEFT_CLI_HTTP_HEADERS_H

#include "base/vector.h"
#include "http/client.h"

/** Of borrowed lines, "Name: value". */
typedef VECTOR(const char *) header_list;

/** Those that replace or add to the library's own. Unless there are none, NULL ends `items`, which the caller frees. */
header_list headers_for_hop(const settings *chosen, const hop *step);

/** The body that goes with them, which has no data if there is none. */
strview body_for_hop(const settings *chosen, const hop *step);

/** Whether the user gave that header, for any host. `name` includes the colon. */
bool headers_include(const settings *chosen, const char *name);

/** Whether a request for `url` carries a credential: in a header, as a cookie, or in the URL itself. Those of
 *  a row's own are left out, since one that is refused says nothing about the next. */
bool credential_is_in_play(const settings *chosen, const char *url, const char *host);

#endif
