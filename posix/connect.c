/* Making and accepting connections. */
#include "wait.h"
#include <sys/socket.h>

typedef struct connection {
    int fd;
    const struct sockaddr *address;
    socklen_t size;
} connection;

static ssize_t call_connect(void *arguments)
{
    const connection *given = arguments;
    return NEXT(connect)(given->fd, given->address, given->size);
}

WEFT__OVERRIDE int connect(int fd, const struct sockaddr *address, socklen_t size)
{
    connection given = {fd, address, size};
    if (!weft__is_managed() || !weft__posix_is_blocking(fd))
        return (int)call_connect(&given);
    return (int)weft__posix_block((weft__call){call_connect, &given, {.fd = fd, .events = WEFT_WRITABLE}});
}

typedef struct acceptance {
    int fd;
    struct sockaddr *address;
    socklen_t *size;
    int flags;
} acceptance;

static ssize_t call_accept4(void *arguments)
{
    const acceptance *given = arguments;
    return NEXT(accept4)(given->fd, given->address, given->size, given->flags);
}

static int accept_managed(acceptance given)
{
    weft__call call = {call_accept4, &given, {.fd = given.fd, .events = WEFT_READABLE}};
    return (int)weft__posix_block_unless_ready(call, false);
}

WEFT__OVERRIDE int accept(int fd, struct sockaddr *address, socklen_t *size)
{
    if (!weft__is_managed())
        return NEXT(accept)(fd, address, size);
    return accept_managed((acceptance){fd, address, size, 0});
}

WEFT__OVERRIDE int accept4(int fd, struct sockaddr *address, socklen_t *size, int flags)
{
    if (!weft__is_managed())
        return NEXT(accept4)(fd, address, size, flags);
    return accept_managed((acceptance){fd, address, size, flags});
}
