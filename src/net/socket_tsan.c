/* The order that sockets promise, as told to a program's ThreadSanitizer (os/race.h).
 *
 * A write to a stream, or its close, comes before a later read at its other end. A dial comes before a later accept,
 * and a datagram before any that is received later. The sanitizer itself puts every write to a socket before every
 * later read from any, which would order all the handlers of a server. So it is not shown the library's writes, unless
 * their reader may be one that calls libc itself. */
#include "net/kernel.h"
#include <dirent.h>

enum { PORTS = 1 << 16 };

static char flows[PORTS]; /* one direction of a connection; they may share an address */
static char all_flows, dials;
static _Atomic bool any_is_lent;

/* A Unix socket has only a name, or none. */
static unsigned port_of(const weft__address *address)
{
    if (address->any.sa_family == AF_UNIX)
        return address->length > sizeof(sa_family_t);
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

/* A connection that is over no longer knows its peer. */
static const void *flow_of(weft_socket *socket, bool sends)
{
    if (socket->kind != WEFT__STREAM)
        return socket->kind == WEFT__LISTENER ? &dials : &all_flows;
    int saved = errno;
    weft__address from, to;
    weft__race_hide();
    int err = socket->ops->address(socket->state, !sends, &from) || socket->ops->address(socket->state, sends, &to);
    weft__race_show();
    errno = saved;
    return err ? &all_flows : &flows[(31 * port_of(&from) + port_of(&to)) % PORTS];
}

void weft__order_dial(void)
{
    weft__race_release(&dials);
}

void weft__order_output(weft_socket *socket)
{
    weft__race_release(&all_flows);
    weft__race_release(flow_of(socket, true));
}

void weft__order_input(weft_socket *socket)
{
    weft__race_acquire(flow_of(socket, false));
}

void weft__order_lend(void)
{
    any_is_lent = true;
}

static bool is_bound_like(int fd, const weft__address *peer)
{
    weft__address own = {.length = sizeof own.storage};
    if (getsockname(fd, &own.any, &own.length) != 0)
        return false;
    if (own.any.sa_family == AF_UNIX || peer->any.sa_family == AF_UNIX)
        return own.any.sa_family == peer->any.sa_family;
    return port_of(&own) == port_of(peer);
}

/* Whether the other end, or its listener, may be a descriptor of this process that is not the library's. */
static bool find_foreign_peer(const weft__kernel_socket *self)
{
    weft__address peer = {.length = sizeof peer.storage};
    DIR *folder = getpeername(self->fd, &peer.any, &peer.length) ? NULL : opendir("/proc/self/fd");
    if (!folder)
        return true;
    bool found = false;
    for (const struct dirent *each; !found && (each = readdir(folder));) {
        int fd = (int)strtol(each->d_name, NULL, 10);
        found = each->d_name[0] != '.' && !weft__descriptor_is_attached(fd) && is_bound_like(fd, &peer);
    }
    closedir(folder);
    return found;
}

bool weft__order_shows_writes(weft__kernel_socket *self)
{
    if (self->peer_kind == WEFT__UNKNOWN_PEER) {
        int saved = errno;
        weft__race_hide();
        self->peer_kind = find_foreign_peer(self) ? WEFT__FOREIGN_PEER : WEFT__OTHER_PEER;
        weft__race_show();
        errno = saved;
    }
    return self->peer_kind == WEFT__FOREIGN_PEER || any_is_lent;
}
