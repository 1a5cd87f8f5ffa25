/* What --keep-header, --keep-redirects and --keep-timings add to a record, as the members of result.details. */
#ifndef WEFT_CLI_HTTP_DETAILS_H
#define WEFT_CLI_HTTP_DETAILS_H

#include "options/settings.h"

#include <weft/http_client.h>

/** The headers and timings of a hop that has just ended. `response` may be NULL. The caller frees the JSON object,
 * which is NULL if neither is asked for. */
char *details_of_hop(const settings *settings, const weft_http_response *response, const weft_http_info *info);

/** The values of all headers of that name, joined by commas, for the caller to free; or NULL. */
char *joined_header(const weft_http_response *response, const char *name);

/** Adds a redirect to `*chain`, which is as in request_progress. */
void details_note_redirect(char **chain, const char *url, int status);

/** Adds the redirects to `*details`. Both may be NULL. */
void details_add_redirects(char **details, const char *chain);

/** Whether the value of that header of an answer is kept from records and from -v. */
bool answer_header_is_secret(const char *name);

#endif
