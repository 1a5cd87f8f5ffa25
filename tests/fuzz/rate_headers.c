/* The input is the header lines of an answer. */
#include "http/rate_headers.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { NOW = 1700000000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rate_headers seen = {0};
    char *lines = strndup((const char *)data, size);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, ":");
        if (line)
            rate_headers_read(&seen, name, line);
    }
    weft_duration wait = rate_headers_retry_after(&seen, NOW);
    assert(wait >= 0 && wait < WEFT_FOREVER / 2);
    for (int refused = 0; refused <= 1; refused++) {
        quota left = rate_headers_quota(&seen, refused, NOW);
        assert(left.reset >= 0 && left.reset < WEFT_FOREVER / 2);
        assert(left.remaining <= UINT32_MAX && (left.reset || !left.remaining));
    }
    free(lines);
    return 0;
}
