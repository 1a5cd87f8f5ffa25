/* What dumps call a simulated socket. */
#include "simnet/endpoint.h"
#include "simnet/hosts.h"
#include "simnet/simnet.h"
#include <stdio.h>
#include <string.h>

enum { ADDRESS_SIZE = WEFT__HOST_NAME_SIZE + sizeof "[]:65535" };

/* With the host's name in place of its address. */
static void name_address(const weft__host *host, const weft__address *address, char text[ADDRESS_SIZE])
{
    if (weft__is_unix(address))
        weft__address_format(address, text);
    else
        (void)snprintf(text, ADDRESS_SIZE, strchr(host->name, ':') ? "[%s]:%d" : "%s:%d", host->name,
                       weft__port_of(address));
}

static void describe(const weft__endpoint *self, char text[WEFT__DESCRIPTION_SIZE])
{
    char local[ADDRESS_SIZE], peer[ADDRESS_SIZE];
    name_address(self->host, &self->local, local);
    if (!self->peer.length) {
        (void)snprintf(text, WEFT__DESCRIPTION_SIZE, "the %s %s", self->kind == WEFT__LISTENER ? "listener" : "socket",
                       local);
        return;
    }
    name_address(self->peer_host, &self->peer, peer);
    const char *trouble = weft__can_reach(self->host, self->peer_host) ? ""
                          : self->peer_host->is_down                   ? ", crashed"
                                                                       : ", cut off";
    (void)snprintf(text, WEFT__DESCRIPTION_SIZE, "the socket %s (peer %s%s)", local, peer, trouble);
}

void weft__simnet_describe(int number, char text[WEFT__DESCRIPTION_SIZE])
{
    (void)snprintf(text, WEFT__DESCRIPTION_SIZE, "a socket");
    WEFT__EACH (link, &weft__simnet_here()->endpoints)
        if (WEFT__CONTAINER_OF(link, weft__endpoint, link)->readiness.number == number)
            describe(WEFT__CONTAINER_OF(link, weft__endpoint, link), text);
}
