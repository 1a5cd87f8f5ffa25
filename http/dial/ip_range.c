/* Ranges of addresses, and those that IANA's registries of special purposes keep from the Internet. */
#include "dial/ip.h"

#include <stdlib.h>
#include <string.h>

enum { ALL_BITS = 128, V4_PREFIX_BITS = 8 * WEFT__IP_V4_OFFSET };

/* clang-format off */
#define V4(a, b, c, bits) {{{[10] = 0xff, 0xff, a, b, c}}, V4_PREFIX_BITS + (bits)}
/* clang-format on */

/* The first that holds an address decides. Whatever none holds is reserved. */
static const struct {
    weft_ip_range range;
    weft_ip_kind kind;
} kinds[] = {
    {V4(0, 0, 0, 8), WEFT_IP_UNSPECIFIED},
    {V4(10, 0, 0, 8), WEFT_IP_PRIVATE},
    {V4(100, 64, 0, 10), WEFT_IP_SHARED},
    {V4(127, 0, 0, 8), WEFT_IP_LOOPBACK},
    {V4(169, 254, 0, 16), WEFT_IP_LINK_LOCAL},
    {V4(172, 16, 0, 12), WEFT_IP_PRIVATE},
    {V4(192, 0, 0, 24), WEFT_IP_RESERVED}, /* for protocols */
    {V4(192, 0, 2, 24), WEFT_IP_RESERVED}, /* documentation */
    {V4(192, 168, 0, 16), WEFT_IP_PRIVATE},
    {V4(198, 18, 0, 15), WEFT_IP_RESERVED},   /* benchmarks */
    {V4(198, 51, 100, 24), WEFT_IP_RESERVED}, /* documentation */
    {V4(203, 0, 113, 24), WEFT_IP_RESERVED},  /* documentation */
    {V4(224, 0, 0, 4), WEFT_IP_MULTICAST},
    {V4(240, 0, 0, 4), WEFT_IP_RESERVED},
    {V4(0, 0, 0, 0), WEFT_IP_PUBLIC},
    {{{{0}}, 128}, WEFT_IP_UNSPECIFIED},
    {{{{[15] = 1}}, 128}, WEFT_IP_LOOPBACK},
    {{{{0xfc}}, 7}, WEFT_IP_PRIVATE},
    {{{{0xfe, 0x80}}, 10}, WEFT_IP_LINK_LOCAL},
    {{{{0xfe, 0xc0}}, 10}, WEFT_IP_PRIVATE},
    {{{{0xff}}, 8}, WEFT_IP_MULTICAST},
    {{{{0x20, 0x01}}, 23}, WEFT_IP_RESERVED},             /* for protocols, such as Teredo */
    {{{{0x20, 0x01, 0x0d, 0xb8}}, 32}, WEFT_IP_RESERVED}, /* documentation */
    {{{{0x3f, 0xff}}, 20}, WEFT_IP_RESERVED},             /* documentation */
    {{{{0x20}}, 3}, WEFT_IP_PUBLIC},
};

static bool has_prefix(const weft_ip *ip, const weft_ip_range *range)
{
    size_t whole = (size_t)range->bits / 8;
    int rest = range->bits % 8;
    return memcmp(ip, &range->base, whole) == 0 &&
           (!rest || (ip->bytes[whole] ^ range->base.bytes[whole]) >> (8 - rest) == 0);
}

/* The IPv4 address to which a gateway would pass the packets, or else `ip` itself. */
static weft_ip destination_of(const weft_ip *ip)
{
    static const weft_ip_range nat64 = {{{0x00, 0x64, 0xff, 0x9b}}, 96};
    static const weft_ip_range six_to_four = {{{0x20, 0x02}}, 16};
    if (has_prefix(ip, &nat64))
        return weft__ip_from_v4(ip->bytes + nat64.bits / 8);
    return has_prefix(ip, &six_to_four) ? weft__ip_from_v4(ip->bytes + six_to_four.bits / 8) : *ip;
}

weft_ip_kind weft_ip_get_kind(const weft_ip *ip)
{
    weft_ip destination = destination_of(ip);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (has_prefix(&destination, &kinds[i].range))
            return kinds[i].kind;
    return WEFT_IP_RESERVED;
}

const char *weft_ip_kind_name(weft_ip_kind kind)
{
    static const char *const names[] = {"public", "unspecified", "loopback",  "private",
                                        "shared", "link-local",  "multicast", "reserved"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "unknown";
}

int weft_ip_range_parse(const char *text, weft_ip_range *range)
{
    size_t length = strcspn(text, "/");
    weft_ip base;
    if (weft__ip_parse(text, length, &base) != 0)
        return -EINVAL;
    long bits = ALL_BITS;
    if (text[length]) {
        const char *number = text + length + 1;
        size_t digits = strspn(number, "0123456789");
        if (!digits || digits > strlen("128") || number[digits])
            return -EINVAL;
        bits = strtol(number, NULL, 10) + (strchr(text, ':') ? 0 : V4_PREFIX_BITS);
    }
    if (bits > ALL_BITS)
        return -EINVAL;
    *range = (weft_ip_range){base, (int)bits};
    return 0;
}

bool weft_ip_range_contains(const weft_ip_range *range, const weft_ip *ip)
{
    if (range->bits < V4_PREFIX_BITS || !weft_ip_is_v4(&range->base))
        return !weft_ip_is_v4(ip) && has_prefix(ip, range);
    weft_ip destination = destination_of(ip);
    return has_prefix(&destination, range);
}
