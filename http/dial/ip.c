/* Addresses to and from text. */
#include "dial/ip.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

static const weft_ip mapped_prefix = {{[10] = 0xff, [11] = 0xff}};

weft_ip weft__ip_from_v4(const void *four_bytes)
{
    weft_ip ip = mapped_prefix;
    memcpy(ip.bytes + WEFT__IP_V4_OFFSET, four_bytes, 4);
    return ip;
}

bool weft_ip_is_v4(const weft_ip *ip)
{
    return memcmp(ip, &mapped_prefix, WEFT__IP_V4_OFFSET) == 0;
}

int weft__ip_parse(const char *text, size_t length, weft_ip *ip)
{
    bool has_brackets = length > 2 && text[0] == '[' && text[length - 1] == ']';
    length -= has_brackets ? 2 : 0;
    char bare[INET6_ADDRSTRLEN];
    if (length >= sizeof bare)
        return -EINVAL;
    memcpy(bare, text + has_brackets, length);
    bare[length] = '\0';
    struct in_addr v4;
    if (has_brackets || inet_pton(AF_INET, bare, &v4) != 1)
        return inet_pton(AF_INET6, bare, ip->bytes) == 1 ? 0 : -EINVAL;
    *ip = weft__ip_from_v4(&v4);
    return 0;
}

int weft_ip_parse(const char *text, weft_ip *ip)
{
    return weft__ip_parse(text, strlen(text), ip);
}

int weft_ip_parse_endpoint(const char *text, weft_ip *ip)
{
    const char *port = strrchr(text, ':');
    if (!port || !port[1] || port[1 + strspn(port + 1, "0123456789")])
        return -EINVAL;
    if (text[0] != '[')
        return strchr(text, ':') == port ? weft__ip_parse(text, (size_t)(port - text), ip) : -EINVAL;
    /* A link-local address comes with its zone, as in "[fe80::1%eth0]:80". */
    return port[-1] == ']' ? weft__ip_parse(text + 1, strcspn(text + 1, "%]"), ip) : -EINVAL;
}

char *weft_ip_format(const weft_ip *ip, char text[WEFT_ADDRESS_SIZE])
{
    if (weft_ip_is_v4(ip))
        inet_ntop(AF_INET, ip->bytes + WEFT__IP_V4_OFFSET, text, WEFT_ADDRESS_SIZE);
    else
        inet_ntop(AF_INET6, ip->bytes, text, WEFT_ADDRESS_SIZE);
    return text;
}

char *weft_ip_format_endpoint(const weft_ip *ip, uint16_t port, char text[WEFT_ADDRESS_SIZE])
{
    char bare[WEFT_ADDRESS_SIZE];
    (void)snprintf(text, WEFT_ADDRESS_SIZE, weft_ip_is_v4(ip) ? "%.45s:%u" : "[%.45s]:%u", weft_ip_format(ip, bare),
                   port);
    return text;
}
