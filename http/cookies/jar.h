#ifndef WEFT_HTTP_COOKIES_JAR_H
#define WEFT_HTTP_COOKIES_JAR_H

#include "cookies/cookie.h"

#include <weft/cookies.h>

/** Adds a copy of a cookie that the user gave. Returns 0, -ENOMEM, or -EFBIG if the jar had to drop one. */
int weft__cookies_add(weft_cookies *jar, const cookie *given);

#endif
