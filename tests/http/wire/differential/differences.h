/* Where weft's client means to differ from libcurl 7.88. */
#ifndef TESTS_HTTP_WIRE_DIFFERENCES_H
#define TESTS_HTTP_WIRE_DIFFERENCES_H

#include "model.h"

typedef struct difference {
    const char *reason;
    /* Extended regular expressions, in any case. Each client's outcome is "ok", or else its error's text. */
    const char *ours, *theirs;
    const char *answer; /* Is found in the answer, where a NUL is \1, and "HTTP" in any other case "HTTP?". */
    weft__bytes example;
} difference;

extern const difference differences[];
extern const size_t difference_count;

#endif
