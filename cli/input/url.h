/* Turns what a person or a page wrote into a URL that can be requested. Safe on any thread; never uses the network. */
#ifndef WEFT_CLI_INPUT_URL_H
#define WEFT_CLI_INPUT_URL_H

#include <stdbool.h>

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

/** Gives what url_clean() gives for `written` and the text of `base`, and is quicker for a plain relative path. */
bool url_clean_link(const char *written, const clean_url *base, clean_url *url);

/** Replaces `url`, an earlier result or zeroed, with what url_clean() gives for an entry of a list. Is quicker for a
 *  plain path on the same host. */
bool url_clean_next(const char *given, clean_url *url);

/** Where the path of a cleaned URL begins. */
const char *url_path(const char *url);

/** Frees the strings and zeroes `url`. */
void url_free(clean_url *url);

#endif
