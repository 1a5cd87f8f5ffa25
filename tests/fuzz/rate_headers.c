/* The parts are the header lines of an answer. */
#include "http/rate_headers.h"
#include "fuzz.h"

enum { NOW = 1700000000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rate_headers seen = {0};
    for (strview rest = {(const char *)data, size}; rest.length;)
        rate_headers_read(&seen, next_part(&rest));
    weft_duration wait = rate_headers_retry_after(&seen, NOW);
    assert(wait >= 0 && wait < WEFT_FOREVER / 2);
    for (int refused = 0; refused <= 1; refused++) {
        quota left = rate_headers_quota(&seen, refused, NOW);
        assert(left.reset >= 0 && left.reset < WEFT_FOREVER / 2);
        assert(left.remaining <= UINT32_MAX && (left.reset || !left.remaining));
    }
    return 0;
}
