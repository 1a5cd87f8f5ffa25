#include "support/test.h"

#include <string.h>

int simulated_seeds;

bool is_simulated(void)
{
    return simulated_seeds != 0;
}

int scaled(int count)
{
    int divisor = is_simulated() ? 100 : SLOWDOWN;
    return (count + divisor - 1) / divisor;
}

uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    /* Knuth's linear congruential generator, of which only the high bits are good. */
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

void test_compare_text(const char *file, int line, const char *text, const char *expected, bool whole)
{
    if (!text || (whole ? strcmp(text, expected) != 0 : !strstr(text, expected)))
        test_fail(file, line, "expected \"%s\"%s \"%s\"", expected, whole ? ", but got" : " in", text ? text : "NULL");
}
