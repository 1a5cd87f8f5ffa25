/* Which addresses a request may connect to. */
#include "http/address_rule.h"
#include "options/values.h"
#include "support/test.h"

#include <stdlib.h>

static address_verdict verdict_of(const char *allowed, const char *denied, const char *address, bool is_guarded)
{
    settings chosen = {0};
    weft_ip ip;
    EXPECT(!*allowed || !parse_ranges(&chosen.allowed_addresses, strview_of(allowed)));
    EXPECT(!*denied || !parse_ranges(&chosen.denied_addresses, strview_of(denied)));
    EXPECT_EQ(weft_ip_parse(address, &ip), 0);
    address_verdict verdict = address_judge(&chosen, &ip, is_guarded);
    free(chosen.allowed_addresses.items);
    free(chosen.denied_addresses.items);
    return verdict;
}

SINGLE_TEST(only_a_guarded_request_is_kept_from_internal_addresses)
{
    const char *internal[] = {
        "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.255.255", "192.168.0.1",  "169.254.0.9",     "100.64.0.1",
        "::1",       "::",      "fd00::1",  "fe80::1",        "2002:a00:1::", "::ffff:10.0.0.1", "64:ff9b::127.0.0.1"};
    const char *others[] = {"1.2.3.4", "172.32.0.1", "198.18.0.1", "2600::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"};
    for (size_t i = 0; i < COUNT_OF(internal); i++)
        if (verdict_of("", "", internal[i], true) != ADDRESS_GUARDED ||
            verdict_of("", "", internal[i], false) != ADDRESS_ALLOWED)
            FAIL("misjudged: %s", internal[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (verdict_of("", "", others[i], true) != ADDRESS_ALLOWED)
            FAIL("misjudged: %s", others[i]);
}

SINGLE_TEST(the_narrowest_range_decides_for_any_request)
{
    const struct {
        const char *allowed, *denied, *address;
        address_verdict verdict;
    } cases[] = {
        {"10.0.0.0/8", "", "10.1.1.1", ADDRESS_ALLOWED},
        {"private", "", "fe80::1", ADDRESS_ALLOWED},
        {"", "private", "198.18.0.1", ADDRESS_DENIED},
        {"", "private", "1.2.3.4", ADDRESS_ALLOWED},
        {"", "9.0.0.0/8, 1.2.3.0/24", "::ffff:1.2.3.4", ADDRESS_DENIED},
        {"10.0.0.0/8", "private", "10.1.1.1", ADDRESS_ALLOWED},
        {"private", "10.1.1.1", "10.1.1.1", ADDRESS_DENIED},
        {"10.1.0.0/16", "10.0.0.0/8", "10.1.1.1", ADDRESS_ALLOWED},
        {"10.1.0.0/16", "10.0.0.0/8", "10.2.1.1", ADDRESS_DENIED},
        {"10.0.0.0/8", "10.0.0.0/8", "10.1.1.1", ADDRESS_DENIED},
        {"private", "0.0.0.0/0,::/0", "10.1.1.1", ADDRESS_ALLOWED},
        {"private", "0.0.0.0/0,::/0", "2600::1", ADDRESS_DENIED},
        {"0.0.0.0/0", "private", "10.1.1.1", ADDRESS_DENIED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int is_guarded = 0; is_guarded <= 1; is_guarded++)
            if (verdict_of(cases[i].allowed, cases[i].denied, cases[i].address, is_guarded) != cases[i].verdict)
                FAIL("case %zu is misjudged", i);
    EXPECT_EQ(verdict_of("10.0.0.0/8", "", "192.168.0.1", true), ADDRESS_GUARDED);
}
