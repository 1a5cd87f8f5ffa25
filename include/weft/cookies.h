/* A cookie jar, by RFC 6265bis and the public suffix list. Part of weft-http. Any number of fibers and threads may use
 * one jar at once, and a call waits only for the others. Every request counts as one that a user typed in, so SameSite
 * restricts nothing. */
#ifndef WEFT_COOKIES_H
#define WEFT_COOKIES_H

#include <weft/url.h>

typedef struct weft_cookies weft_cookies;

/** Zero means the default. A jar that is past a limit drops the cookies that it has not used for longest. */
typedef struct weft_cookies_options {
    size_t max_cookie_size; /**< Of a name and its value. A server's larger one is ignored. Default 4096. */
    size_t max_per_site;    /**< Cookies of one registered domain, such as example.co.uk. Default 180. */
    size_t max_size;        /**< Bytes of memory for all cookies. Default 16 MiB. */
    uint64_t reserved[8];
} weft_cookies_options;

/** An empty jar, which is one small allocation; or NULL without memory. */
WEFT_API weft_cookies *weft_cookies_new(const weft_cookies_options *options);

/** Frees the jar and its cookies. No client may still use it. */
WEFT_API void weft_cookies_free(weft_cookies *jar);

/** Takes the value of one Set-Cookie header in an answer from `url`. Returns 0, -ENOMEM, or -EINVAL for a
 *  cookie that the rules say to ignore, which is no reason to fail a request. */
WEFT_API int weft_cookies_set(weft_cookies *jar, const weft_url *url, const char *set_cookie);

/** Sets `*header` to the value of the Cookie header for a request to `url`, which the caller frees with free(), or to
 *  NULL if there is nothing to send. It has no line break. Returns 0 or -ENOMEM. */
WEFT_API int weft_cookies_get(weft_cookies *jar, const weft_url *url, char **header);

/** Room for the text of any error. */
#define WEFT_COOKIES_ERROR_SIZE 160

/** Adds the cookies of a file in Netscape's format, as curl, wget and browser extensions write it.
 *  Returns 0, -errno if it cannot be read, -ENOMEM, -EFBIG if the jar's limits do not hold all of it, or
 *  -EINVAL for a bad line. `error`, unless NULL, then gets the reason, as in "line 3: the expiry is not a number", and
 *  the jar may have the cookies of the lines before. No error quotes the file. */
WEFT_API int weft_cookies_load(weft_cookies *jar, const char *path, char *error);

#endif
