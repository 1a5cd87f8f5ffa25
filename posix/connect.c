/* Making and accepting connections. */
#include "wait.h"
#include <sys/socket.h>

typedef struct connect_args {
    int fd;
    const struct sockaddr *address;
    socklen_t size;
} connect_args;

static ssize_t call_connect(void *arguments)
{
    const connect_args *args = arguments;
    return NEXT(connect)(args->fd, args->address, args->size);
}

WEFT__OVERRIDE int connect(int fd, const struct sockaddr *address, socklen_t size)
{
    connect_args args = {fd, address, size};
    if (!weft__is_managed() || !weft__posix_is_blocking(fd))
        return (int)call_connect(&args);
    return (int)weft__posix_block((weft__call){call_connect, &args, {.fd = fd, .events = WEFT_WRITABLE}});
}

typedef struct accept_args {
    int fd;
    struct sockaddr *address;
    socklen_t *size;
    int flags;
} accept_args;

static ssize_t call_accept4(void *arguments)
{
    const accept_args *args = arguments;
    return NEXT(accept4)(args->fd, args->address, args->size, args->flags);
}

static int accept_managed(accept_args args)
{
    weft__call call = {call_accept4, &args, {.fd = args.fd, .events = WEFT_READABLE}};
    return (int)weft__posix_block_unless_ready(call, false);
}

WEFT__OVERRIDE int accept(int fd, struct sockaddr *address, socklen_t *size)
{
    if (!weft__is_managed())
        return NEXT(accept)(fd, address, size);
    return accept_managed((accept_args){fd, address, size, 0});
}

WEFT__OVERRIDE int accept4(int fd, struct sockaddr *address, socklen_t *size, int flags)
{
    if (!weft__is_managed())
        return NEXT(accept4)(fd, address, size, flags);
    return accept_managed((accept_args){fd, address, size, flags});
}
