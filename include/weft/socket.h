/* TCP, UDP and Unix sockets that park only the calling fiber, and never raise SIGPIPE.
 *
 * An address is "host:port", "[::1]:port" or "unix:/path" ("unix:@name" is abstract). To listen, ":port" means every
 * interface, and port 0 a free port. Calls may overlap, but two reads or two writes at once share out the bytes
 * unpredictably. Besides the results named below, a call returns the context's error, WEFT_ECLOSED after
 * weft_socket_close(), or -errno. */
#ifndef WEFT_SOCKET_H
#define WEFT_SOCKET_H

#include <sys/uio.h>
#include <weft/fd.h>
#include <weft/time.h>

typedef struct weft_socket weft_socket;

/** Room for any address as text. */
#define WEFT_ADDRESS_SIZE 128

/** Zero means the default. */
typedef struct weft_socket_options {
    bool datagram;               /**< UDP or Unix datagrams, in place of a stream. */
    bool reuse_port;             /**< SO_REUSEPORT: listeners that all set it share an address. */
    int backlog;                 /**< Connections that may wait to be accepted. Default: the system's limit. */
    const char *local_address;   /**< Where to dial from, such as "192.0.2.7:0" or ":5000". Not a name. */
    weft_duration attempt_delay; /**< How long one address is dialled alone. Default 250 ms, and at least 10 ms. */
    /** Gets each new descriptor before it is bound or connected, to set other options. It returns 0, or an error with
     *  which that address fails. A simulation does not call it. */
    int (*configure)(int fd, void *user);
    void *user;
    uint64_t reserved[8];
} weft_socket_options;

/** Waits for a connection to `address`. A name's addresses race as in RFC 8305: IPv6 and IPv4 take turns, and the next
 *  one starts when an attempt fails or has had 250 ms. TCP_NODELAY is on.
 *  Returns 0 with a socket that the caller owns, -EINVAL for a malformed address or option, WEFT_ENOHOST, or -EAGAIN if
 *  the look-up failed for now. `*socket` is NULL after an error. */
WEFT_API int weft_socket_dial(weft_ctx *ctx, const char *address, weft_socket **socket);
WEFT_API int weft_socket_dial_with(weft_ctx *ctx, const char *address, const weft_socket_options *options,
                                   weft_socket **socket);

/** The same race among `n` addresses that the caller has resolved, the preferred one first. A name gives -EINVAL. */
WEFT_API int weft_socket_dial_any(weft_ctx *ctx, const char *const addresses[], size_t n,
                                  const weft_socket_options *options, weft_socket **socket);

/** Waits to look up `address`, and writes up to `capacity` numeric ones, in the order in which they would be dialled.
 *  Returns how many it wrote, or an error as weft_socket_dial(). */
WEFT_API int weft_socket_resolve(weft_ctx *ctx, const char *address, char found[][WEFT_ADDRESS_SIZE], size_t capacity);

/** Listens on `address` for connections or datagrams, waiting only to look up a name. Results as for
 *  weft_socket_dial(). The file of a Unix socket is the caller's to remove. A listener outlasts weft_shutdown(), and
 *  with a NULL context this does not start the runtime, so fork() or daemon() may follow. */
WEFT_API int weft_socket_listen(weft_ctx *ctx, const char *address, weft_socket **listener);
WEFT_API int weft_socket_listen_with(weft_ctx *ctx, const char *address, const weft_socket_options *options,
                                     weft_socket **listener);

/** Waits for the next connection. Returns 0 with a socket that the caller owns; `*socket` is NULL after an error.
 *  After -EMFILE, -ENFILE, -ENOBUFS or -ENOMEM the listener is still good: pause, and call again. */
WEFT_API int weft_socket_accept(weft_ctx *ctx, weft_socket *listener, weft_socket **socket);

/** Makes a socket of `fd`, which is connected, listening or for datagrams, and sets O_NONBLOCK, FD_CLOEXEC and
 *  TCP_NODELAY. It counts as lent: see weft_socket_fd(). Never waits. Returns 0 with a socket that owns `fd`. After an
 *  error, such as -ENOTSOCK, -ENOTCONN, -ESOCKTNOSUPPORT for SOCK_SEQPACKET, or -EBUSY if a socket has it, `*socket` is
 *  NULL and `fd` is still yours. */
WEFT_API int weft_socket_adopt(int fd, weft_socket **socket);

/** Lends out the descriptor until the socket is closed; leave it open and non-blocking. From now on the socket does not
 *  read ahead. Never waits. Returns the descriptor, -EBUSY until you have read what was read ahead, or -ENOTSUP if the
 *  socket has a layer or is simulated. */
WEFT_API int weft_socket_fd(weft_socket *socket);

/** Waits for at least one byte, and reads up to `size`. Returns 0 with the number in `*count`, which is 0 at the end
 *  of the stream, if `size` is 0, and after an error. Small reads are cheap: the socket may read a little ahead. */
WEFT_API int weft_socket_read(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count);

/** These write all the bytes, waiting for room, and return 0. `*written`, unless NULL, gets the number that the socket
 *  took, also after an error; those are on their way, and need no further call. */
WEFT_API int weft_socket_write(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size, size_t *written);
WEFT_API int weft_socket_writev(weft_ctx *ctx, weft_socket *socket, const struct iovec *parts, size_t n,
                                size_t *written);

/** The same for `size` bytes of the file `fd` from `offset`, without a copy where the system can. The file's position
 *  stays. Returns -ENODATA if the file ends first. */
WEFT_API int weft_socket_sendfile(weft_ctx *ctx, weft_socket *socket, int fd, uint64_t offset, size_t size,
                                  size_t *written);

/** Reading and writing without waiting: they return 0 with what they could do in `*count`, or WEFT_EAGAIN. */
WEFT_API int weft_socket_try_read(weft_socket *socket, void *buffer, size_t size, size_t *count);
WEFT_API int weft_socket_try_write(weft_socket *socket, const void *data, size_t size, size_t *count);

/** Waits until the socket is ready for one of `events`. WEFT_READABLE means that a read, receive or accept would not
 *  wait, and WEFT_WRITABLE that there is some room. An end or an error counts as ready. Returns 0, or -EINVAL. */
WEFT_API int weft_socket_wait(weft_ctx *ctx, weft_socket *socket, int events);

/** A case for weft_select() that fires when weft_socket_wait() would return, with that result in `err`. It reads and
 *  writes nothing. A NULL socket makes a case that is switched off. */
WEFT_API weft_case weft_case_socket(weft_socket *socket, int events);

/** Waits for room, and sends one datagram to `address`, or to the dialled peer if that is NULL. A name is looked up
 *  each time. Returns 0, or -EMSGSIZE. On a datagram socket, each write sends one to the peer. */
WEFT_API int weft_socket_send_to(weft_ctx *ctx, weft_socket *socket, const void *data, size_t size,
                                 const char *address);

/** Waits for one datagram, which may be empty. Returns 0 with its length in `*count` and its sender in `from`, unless
 *  that is NULL; or -EMSGSIZE with the first `size` bytes of a longer one. On a datagram socket, a read is the same. */
WEFT_API int weft_socket_receive_from(weft_ctx *ctx, weft_socket *socket, void *buffer, size_t size, size_t *count,
                                      char from[WEFT_ADDRESS_SIZE]);

/** Ends the outgoing stream; reading goes on. Never waits. Returns 0. */
WEFT_API int weft_socket_close_write(weft_socket *socket);

/** These write this end's or the peer's address as text. They never wait, and return 0. */
WEFT_API int weft_socket_local_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE]);
WEFT_API int weft_socket_peer_address(weft_socket *socket, char address[WEFT_ADDRESS_SIZE]);

/** setsockopt() and getsockopt() for the socket. They never wait, and return 0. */
WEFT_API int weft_socket_set_option(weft_socket *socket, int level, int option, const void *value, size_t size);
WEFT_API int weft_socket_get_option(weft_socket *socket, int level, int option, void *value, size_t *size);

/** Closes the socket; calls that wait on it, and later ones, fail with WEFT_ECLOSED. Never waits. Returns 0. */
WEFT_API int weft_socket_close(weft_socket *socket);

/** Closes the socket if it is open, waits for the calls that this ends, and frees it. */
WEFT_API void weft_socket_free(weft_socket *socket);

#endif
