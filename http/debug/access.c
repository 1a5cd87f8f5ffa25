/* Decides which clients may see diagnostics. Allowing only loopback keeps out other machines, but not the web pages in
 * a browser on this one. */
#include "debug/access.h"
#include <string.h>
#include <strings.h>
#include <weft/ip.h>

static bool is_local(const char *address)
{
    weft_ip ip;
    if (strncmp(address, "unix:", strlen("unix:")) == 0)
        return true;
    if (weft_ip_parse_endpoint(address, &ip) != 0)
        return false;
    /* An IPv6 address that only leads to 127.0.0.1, by NAT64 or 6to4, has that kind too. */
    return weft_ip_is_v4(&ip) ? weft_ip_get_kind(&ip) == WEFT_IP_LOOPBACK : strncmp(address, "[::1]:", 6) == 0;
}

static bool has_name(const char *host, const char *name)
{
    size_t length = strcspn(host, ":");
    return length == strlen(name) && strncasecmp(host, name, length) == 0;
}

/* A page can read only from its own host. Its owner can make a name point here (DNS rebinding), but not an address. */
static bool is_known_host(const weft_http_debug_options *options, const char *host)
{
    for (const char *const *name = options->hosts; name && *name; name++)
        if (has_name(host, *name))
            return true;
    weft_ip ip;
    return has_name(host, "localhost") || weft_ip_parse(host, &ip) == 0 || weft_ip_parse_endpoint(host, &ip) == 0;
}

const char *weft__debug_refusal(const weft_http_debug_options *options, const weft__debug_client *client)
{
    if (!options->allow_remote && (client->is_forwarded || !is_local(client->address)))
        return "diagnostics are only for clients on loopback or a Unix socket, with no proxy between";
    if (client->host && !is_known_host(options, client->host))
        return "diagnostics are not served under this host name; use localhost or an IP address";
    /* Another site could not read the reply, but could keep the program recording. It may link to the page. */
    const char *site = client->fetch_site;
    if (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0 && !client->wants_page)
        return "diagnostics are not served to other sites' pages";
    return NULL;
}
