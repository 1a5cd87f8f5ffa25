/* Reading and writing any descriptor, blocking or not, as weft_socket_read() and weft_socket_write() do a socket.
 * Its flags stay as they are, since other processes may share them. */
#ifndef WEFT_IO_FD_IO_H
#define WEFT_IO_FD_IO_H

#include <weft/error.h>

int weft__fd_read(weft_ctx *ctx, int fd, void *buffer, size_t size, size_t *count);
int weft__fd_write(weft_ctx *ctx, int fd, const void *data, size_t size, size_t *written);

#endif
