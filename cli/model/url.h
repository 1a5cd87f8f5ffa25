/* Turns what a person or a page wrote into a URL that can be requested. Safe on any thread; never uses the network. */
#ifndef WEFT_CLI_MODEL_URL_H
#define WEFT_CLI_MODEL_URL_H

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

/* The parts of a cleaned URL, or of an origin. The caller frees all but the path. */

/** For weft_url_free(). NULL if `url` is no URL after all. */
weft_url *url_parsed(const char *url);

/** Where the path begins. */
const char *url_path(const char *url);

/** As in "https://example.com:8443". */
char *origin_of_url(const char *url);

/** As in "example.com:8443". So http and https on their default ports are one host. */
char *host_of_url(const char *url);

#endif
