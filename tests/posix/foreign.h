/* A shared library that is built with _FORTIFY_SOURCE. Its buffers hold 8 bytes or one descriptor. */
#ifndef TESTS_POSIX_FOREIGN_H
#define TESTS_POSIX_FOREIGN_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

bool foreign_is_fortified(void);
long foreign_read(int fd, size_t size);
long foreign_recv(int fd, size_t size);
long foreign_recvfrom(int fd, size_t size);
long foreign_poll(int fd, size_t count);
long foreign_ppoll(int fd, size_t count);
/** Calls `callback` while it holds a recursive mutex, and returns the result of unlocking that. */
int foreign_call_locked(void (*callback)(void));

#ifdef __cplusplus
}
#endif

#endif
