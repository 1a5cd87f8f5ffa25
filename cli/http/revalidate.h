/* The conditional requests of weft refresh. The store gives such a request the member "old" in its data, with the
 * etag, last_modified, final_url, content_type, path and bytes of its result, and whether that has_body. */
#ifndef WEFT_CLI_HTTP_REVALIDATE_H
#define WEFT_CLI_HTTP_REVALIDATE_H

#include "http/messages.h"

/** Lines of headers, each of which may be NULL. The caller frees them. */
typedef struct {
    char *headers[2];
} conditions;

/** There are none unless the old result is from the hop's URL, and still has all that the user asks for. */
conditions conditions_for(const settings *settings, const hop *hop);

/** A site that is down, or has dropped a file, often says so in a page with the status 200. If an answer of this `type`
 *  is HTML and would replace a file or body that is not, returns the type of that; otherwise NULL. An --expect-type
 *  decides instead. */
const char *type_lost_to_html(const settings *settings, const hop *hop, const char *type);

#endif
