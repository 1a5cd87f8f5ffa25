/* TCP and Unix stream sockets that park only the calling fiber, and never raise SIGPIPE.
 *
 * An address is "host:port", "[::1]:port" or "unix:/path" ("unix:@name" is abstract). To listen, ":port" means every
 * interface, and port 0 a free port. Calls may overlap, but two reads or two writes at once share out the bytes
 * unpredictably. Besides the results named below, a call returns the context's error, WEFT_ECLOSED after
 * weft_socket_close(), or -errno. */
#ifndef WEFT_SOCKET_H
#define WEFT_SOCKET_H

#include <weft/error.h>

typedef struct weft_socket weft_socket;

/** Room for any address as text. */
#define WEFT_ADDRESS_SIZE 128

/** Waits for a connection to `address`, trying each of the name's addresses in turn. TCP_NODELAY is on.
 *  Returns 0 with a socket that the caller owns, -EINVAL for a malformed address, WEFT_ENOHOST, or -EAGAIN if the
 *  look-up failed for now. `*socket` is NULL after an error. */
WEFT_API int weft_socket_dial(weft_ctx *ctx, const char *address, weft_socket **socket);

/** Listens on `address`, waiting only to look up a name. Results as for weft_socket_dial(). The file of a Unix socket
 *  is the caller's to remove. A listener outlasts weft_shutdown(), and with a NULL context this does not start the
 *  runtime, so fork() or daemon() may follow. */
WEFT_API int weft_socket_listen(weft_ctx *ctx, const char *address, weft_socket **listener);

/** Waits for the next connection. Returns 0 with a socket that the caller owns; `*socket` is NULL after an error. */
WEFT_API int weft_socket_accept(weft_ctx *ctx, weft_socket *listener, weft_socket **socket);

/** Waits for at least one byte, and reads up to `size`. Returns 0 with the number in `*count`, which is 0 at the end
 *  of the stream, if `size` is 0, and after an error. Small reads are cheap: the socket may read a little ahead. */
WEFT_API int weft_socket_read(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count);

/** Writes all `size` bytes, waiting for room, and returns 0. `*written`, unless NULL, gets the number that went out,
 *  also after an error. */
WEFT_API int weft_socket_write(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size, size_t *written);

/** Ends the outgoing stream; reading goes on. Never waits. Returns 0. */
WEFT_API int weft_socket_close_write(weft_socket *socket);

/** These write this end's or the peer's address as text. They never wait, and return 0. */
WEFT_API int weft_socket_local_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE]);
WEFT_API int weft_socket_peer_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE]);

/** setsockopt() for the socket. Never waits. Returns 0. */
WEFT_API int weft_socket_set_option(weft_socket *socket, int level, int option, const void *value, size_t size);

/** Closes the socket; calls that wait on it, and later ones, fail with WEFT_ECLOSED. Never waits. Returns 0. */
WEFT_API int weft_socket_close(weft_socket *socket);

/** Closes the socket if it is open, waits for the calls that this ends, and frees it. */
WEFT_API void weft_socket_free(weft_socket *socket);

#endif
