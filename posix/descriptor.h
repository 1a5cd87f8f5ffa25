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

/* These avoid the system calls above by using the last answer for that descriptor. The number may since have been
 * reused, or its flags changed, so the caller must check the result of its own call. ENOTSOCK shows a wrong guess of
 * the first. EAGAIN shows one of the second, and the caller then calls weft__posix_forget(). */
bool weft__posix_seems_socket(int fd);
bool weft__posix_seems_blocking(int fd);
void weft__posix_forget(int fd);

#endif
