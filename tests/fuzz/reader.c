/* The first eight bytes are the model's seed, and the rest is the stream. */
#include "../support/reader_model.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t seed;
    if (size < sizeof seed)
        return 0;
    memcpy(&seed, data, sizeof seed);
    check_reader((const char *)data + sizeof seed, size - sizeof seed, seed);
    return 0;
}
