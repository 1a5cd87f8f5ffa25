/* The parts are the header lines of an answer. */
#include "fuzz.h"
#include "http/headers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    answer_headers seen = {0};
    for (strview rest = {(const char *)data, size}; rest.length;)
        answer_headers_read(&seen, next_part(&rest));
    weft_duration wait = answer_headers_wait(&seen);
    assert(wait >= 0 && wait < WEFT_FOREVER / 2);
    return 0;
}
