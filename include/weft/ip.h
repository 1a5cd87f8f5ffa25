/* IP addresses and ranges of them. Part of weft-http. These are pure functions: they never wait or allocate. */
#ifndef WEFT_IP_H
#define WEFT_IP_H

#include <weft/socket.h>

/** An address of either family, in network order. IPv4 is held in its mapped form, ::ffff:192.0.2.1. */
typedef struct weft_ip {
    uint8_t bytes[16];
} weft_ip;

/** Reads "192.0.2.1", "2001:db8::1" or "[2001:db8::1]". Returns 0 or -EINVAL. */
WEFT_API int weft_ip_parse(const char *text, weft_ip *ip);

/** Reads the address in "192.0.2.1:80" or "[2001:db8::1]:80", as a socket gives it. Returns 0 or -EINVAL. */
WEFT_API int weft_ip_parse_endpoint(const char *text, weft_ip *ip);

/** Whether it is an IPv4 address. */
WEFT_API bool weft_ip_is_v4(const weft_ip *ip);

/** These write "2001:db8::1", and "[2001:db8::1]:80" for weft_socket_dial(). They return `text`. */
WEFT_API char *weft_ip_format(const weft_ip *ip, char text[WEFT_ADDRESS_SIZE]);
WEFT_API char *weft_ip_format_endpoint(const weft_ip *ip, uint16_t port, char text[WEFT_ADDRESS_SIZE]);

typedef enum weft_ip_kind {
    WEFT_IP_PUBLIC,
    WEFT_IP_UNSPECIFIED, /**< 0.0.0.0/8 and ::, by which Linux reaches this machine. */
    WEFT_IP_LOOPBACK,
    WEFT_IP_PRIVATE,    /**< RFC 1918, and IPv6's unique local and site-local addresses. */
    WEFT_IP_SHARED,     /**< 100.64.0.0/10, behind a carrier's NAT. */
    WEFT_IP_LINK_LOCAL, /**< Where clouds keep their metadata. */
    WEFT_IP_MULTICAST,
    WEFT_IP_RESERVED /**< All else that the Internet does not route, such as the ranges for documentation. */
} weft_ip_kind;

/** An IPv6 address that leads to an IPv4 one, by NAT64 (64:ff9b::/96) or 6to4, has the kind of that one. */
WEFT_API weft_ip_kind weft_ip_get_kind(const weft_ip *ip);

/** "public", "loopback", "link-local" and so on. The text is static. */
WEFT_API const char *weft_ip_kind_name(weft_ip_kind kind);

/** The addresses that share the first `bits` of the 128 in `base`. So an IPv4 range has 96 or more. */
typedef struct weft_ip_range {
    weft_ip base;
    int bits;
} weft_ip_range;

/** Reads "10.0.0.0/8", "fc00::/7", or one address. Bits beyond the prefix are ignored. Returns 0 or -EINVAL. */
WEFT_API int weft_ip_range_parse(const char *text, weft_ip_range *range);

/** An IPv4 range also holds the NAT64 and 6to4 forms of its addresses. A wider one, such as ::/0, holds only IPv6. */
WEFT_API bool weft_ip_range_contains(const weft_ip_range *range, const weft_ip *ip);

#endif
