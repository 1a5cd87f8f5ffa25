/* Turns what a person or a page wrote into a URL that can be requested. Safe on any thread; never uses the network. */
#ifndef WEFT_CLI_MODEL_URL_H
#define WEFT_CLI_MODEL_URL_H

#include "base/strview.h"

#include <weft/url.h>

/** The longest URL in bytes, both as given and as encoded. */
#define URL_MAX_LENGTH 16384

typedef struct {
    char *text;          /* absolute, http or https, ASCII; no fragment or default port, so duplicates are equal */
    char *host;          /* what limits count by: "example.com:443", "[::1]:8080" */
    const char *problem; /* a static string that says why there is no URL; NULL when there is one */
    bool other_scheme;   /* the problem is a scheme such as mailto: or ftp: */
} clean_url;

/** Cleans `given`. With a `base` (a cleaned URL) it is a link or a Location, and may be relative. With NULL it is an
 *  entry of a list, where no scheme means https. Returns true with `text` and `host` set, which the caller frees with
 *  url_free(); or false with both NULL and `problem` set. */
bool url_clean(const char *given, const char *base, clean_url *url);

/** The same for one of many links on a page. With a NULL `base`, the link must be absolute. */
bool url_resolve(const char *link, const weft_url *base, clean_url *url);

/** Frees the strings and zeroes `url`. */
void url_free(clean_url *url);

/* The parts of a cleaned URL, or of an origin. The caller frees a `char *`. */

/** For weft_url_free(). NULL if `url` is no URL after all. */
weft_url *url_parsed(const char *url);

/** Where the path begins. */
const char *url_path(const char *url);

/** As in "https://example.com:8443". */
char *url_origin(const char *url);

/** As in "example.com:8443", but without a default port: http and https on theirs have one authority. */
char *url_authority(const char *url);

/** The URL with `path` in place of its path and query. */
char *url_with_path(const char *url, const char *path);

bool url_is_https(const char *url);

/** Whether it names a user, and perhaps a password. */
bool url_has_userinfo(const char *url);

/** Whether its host name ends in a dot, which clean_url.host leaves out. */
bool url_name_ends_in_dot(const char *url);

/* The parts of a clean_url.host. */

/** As in "example.com" or "[::1]". */
strview host_name(const char *host);

/** With its colon, as in ":443". */
const char *host_port(const char *host);

#endif
