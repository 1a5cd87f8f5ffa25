/* The headers that go out with a hop. */
#ifndef WEFT_CLI_HTTP_HEADERS_H
#define WEFT_CLI_HTTP_HEADERS_H

#include "options/settings.h"

#include <curl/curl.h>

/** The user's headers for a cleaned URL on `host`, for curl_slist_free_all(). */
struct curl_slist *headers_for(const settings *chosen, const char *url, const char *host);

/** The same for an origin that the user did not name: those that say which content is wanted, and hold no secret. */
struct curl_slist *headers_for_other_origin(const settings *chosen);

/** Takes either, and returns it without those that could bring part of a robots.txt, or something else in its place. */
struct curl_slist *headers_for_robots(struct curl_slist *all);

/** Whether the user gave that header, for any host. `name` includes the colon. */
bool headers_include(const settings *chosen, const char *name);

/** Whether a request for `url` carries a credential: in a header, as a cookie, or in the URL itself. */
bool credential_is_in_play(const settings *chosen, const char *url, const char *host);

/** Whether `line` starts with `name`, which includes the colon; and if so, its value. */
bool header_value(strview line, const char *name, strview *value);

#endif
