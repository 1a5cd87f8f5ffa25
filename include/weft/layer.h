/* Putting a layer, such as TLS, between a stream socket's calls and its bytes.
 *
 * A layer's operations never wait for the peer. They use weft_socket_try_read() and weft_socket_try_write() on the
 * socket below, and pass on a WEFT_EAGAIN from there. weft then waits, and calls them again: `read` and `readable` when
 * more has arrived, `write` and `flush` when there is room. So reading must not depend on room. If `write` or
 * `flush` needs input that has not come, it returns -EINPROGRESS, and is called again after a pause.
 * Operations may be called at once from several fibers or threads; a layer that needs a lock uses a weft_mutex. */
#ifndef WEFT_LAYER_H
#define WEFT_LAYER_H

#include <weft/socket.h>

/** Each operation returns 0, WEFT_EAGAIN, or an error for the socket's caller. Those from `flush` on may be NULL. */
typedef struct weft_layer {
    /** Gives from 1 to `size` bytes, or none at the end of the stream. */
    int (*read)(void *state, void *buffer, size_t size, size_t *count);
    /** Returns WEFT_EAGAIN if `read` would. It may take in bytes from below to find out. */
    int (*readable)(void *state);
    /** Takes at least one byte, and may hold back what it makes of them. The first of the `n` parts is not empty. */
    int (*write)(void *state, const struct iovec *parts, size_t n, size_t *count);
    /** Writes what was held back, and returns 0 once nothing is left. Each write of the socket ends with this,
     *  or leaves it to a task. */
    int (*flush)(void *state);
    /** The outgoing stream ends, by weft_socket_close_write() or a close: adds any last bytes for `flush`. It is called
     *  at most once, does not return WEFT_EAGAIN, and no `write` starts afterwards. */
    int (*end)(void *state);
    /** Frees the state, once the socket is freed and no other operation runs. */
    void (*free)(void *state);
    /** Asked at a close. True keeps the socket below open until `readable` gives anything but WEFT_EAGAIN, or for 5 s.
     *  That is for input that is still due: on a closed socket it causes a reset, which drops unsent bytes. */
    bool (*lingers)(void *state);
    void *reserved[5];
} weft_layer;

/** Puts `layer`, which must outlive the socket, on top of a connected stream that no other call is using. `*below` is
 *  the stream as it was, for the layer to use until its `free`; weft closes and frees it. Addresses and options pass
 *  through. Never waits. Returns 0; or -EINVAL, -EBUSY, -ENOMEM or WEFT_ECLOSED, and `state` is still the caller's. */
WEFT_API int weft_layer_push(weft_socket *socket, const weft_layer *layer, void *state, weft_socket **below);

/** These make what lies between them, such as a handshake of many steps, count as one call on the socket: a close ends
 *  its waits on `socket`, and weft_socket_free() waits for the release. They never wait. The first returns 0, or an
 *  error such as WEFT_ECLOSED, after which there is nothing to release. */
WEFT_API int weft_layer_hold(weft_socket *socket);
WEFT_API void weft_layer_release(weft_socket *socket);

/** The state of the topmost `layer` on the socket, or NULL. It works after a close too, and never waits. */
WEFT_API void *weft_layer_state(const weft_socket *socket, const weft_layer *layer);

#endif
