/* Asking what a descriptor is. All of these keep errno. */
#ifndef WEFT_POSIX_DESCRIPTOR_H
#define WEFT_POSIX_DESCRIPTOR_H

#include <stdbool.h>

typedef enum weft__descriptor_kind {
    WEFT__FILE, /* or anything else that never waits, such as /dev/urandom or a descriptor that is not open */
    WEFT__SOCKET,
    WEFT__DEVICE /* a pipe, a terminal, an eventfd... */
} weft__descriptor_kind;

weft__descriptor_kind weft__posix_kind_of(int fd);

/* False for one that is not open. */
bool weft__posix_is_blocking(int fd);

/* These save the system calls above by going by the last answer. The number may since have been reused, or the flags
 * changed, so the caller must find out from its own call: by ENOTSOCK, or by EAGAIN and then weft__posix_forget(). */
bool weft__posix_seems_socket(int fd);
bool weft__posix_seems_blocking(int fd);
void weft__posix_forget(int fd);

#endif
