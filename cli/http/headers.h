/* The headers that go out with a hop, and those of its answer that libcurl does not interpret for us. */
#ifndef WEFT_CLI_HTTP_HEADERS_H
#define WEFT_CLI_HTTP_HEADERS_H

#include "options/settings.h"

#include <curl/curl.h>

/** The user's headers for a cleaned URL on `host`, for curl_slist_free_all(). */
struct curl_slist *headers_for(const settings *chosen, const char *url, const char *host);

/** Whether the user gave that header, for any host. `name` includes the colon. */
bool headers_include(const settings *chosen, const char *name);

/** Whether a request for `url` carries a credential: in a header, as a cookie, or in the URL itself. */
bool credential_is_in_play(const settings *chosen, const char *url, const char *host);

/** The name of the first header for every host that looks like a credential; empty if there is none. */
strview shared_credential(const settings *chosen);

/** Whether `line` starts with `name`, which includes the colon; and if so, its value. */
bool header_value(strview line, const char *name, strview *value);

/** Zeroed is ready. */
typedef struct {
    time_t date, retry_date;
    weft_duration retry_delay;
} answer_headers;

void answer_headers_read(answer_headers *seen, strview line);

/** How long Retry-After asks to wait; 0 if it does not. */
weft_duration answer_headers_wait(const answer_headers *seen);

#endif
