#include "descriptor.h"
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <weft/error.h>

enum { MEMORY_DEVICES = 1 }; /* the major number of /dev/null, /dev/zero and /dev/urandom */
enum { HINTS = 4096 };

/* The last answers, indexed by descriptor modulo HINTS, so descriptors may share an entry. All accesses are relaxed and
 * pair with nothing, since a wrong hint is detected by the call that follows. */
static struct hint {
    _Atomic bool is_socket, is_blocking;
} hints[HINTS];

static struct hint *hint_for(int fd)
{
    return &hints[(unsigned)fd % HINTS];
}

static bool load_hint(const _Atomic bool *hint)
{
    return atomic_load_explicit(hint, memory_order_relaxed);
}

/* Stores only a changed value, so that the cache line stays shared among cores. */
static bool store_hint(_Atomic bool *hint, bool value)
{
    if (load_hint(hint) != value)
        atomic_store_explicit(hint, value, memory_order_relaxed);
    return value;
}

weft__descriptor_kind weft__posix_kind_of(int fd)
{
    int saved = errno;
    struct stat status;
    bool is_open = fstat(fd, &status) == 0;
    errno = saved;
    if (store_hint(&hint_for(fd)->is_socket, is_open && S_ISSOCK(status.st_mode)))
        return WEFT__SOCKET;
    if (!is_open || S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) || S_ISDIR(status.st_mode) ||
        (S_ISCHR(status.st_mode) && major(status.st_rdev) == MEMORY_DEVICES))
        return WEFT__FILE;
    return WEFT__DEVICE;
}

bool weft__posix_is_blocking(int fd)
{
    int saved = errno;
    int flags = fcntl(fd, F_GETFL);
    errno = saved;
    return flags >= 0 && !(flags & O_NONBLOCK);
}

bool weft__posix_seems_socket(int fd)
{
    return load_hint(&hint_for(fd)->is_socket);
}

bool weft__posix_seems_blocking(int fd)
{
    return load_hint(&hint_for(fd)->is_blocking) || store_hint(&hint_for(fd)->is_blocking, weft__posix_is_blocking(fd));
}

void weft__posix_forget(int fd)
{
    store_hint(&hint_for(fd)->is_blocking, false);
}
