#ifndef WEFT_HTTP_DIAL_IP_H
#define WEFT_HTTP_DIAL_IP_H

#include <weft/ip.h>

/** Where a weft_ip holds the four bytes of an IPv4 address. */
#define WEFT__IP_V4_OFFSET 12

weft_ip weft__ip_from_v4(const void *four_bytes);

/** weft_ip_parse() for the first `length` bytes of `text`. */
int weft__ip_parse(const char *text, size_t length, weft_ip *ip);

#endif
