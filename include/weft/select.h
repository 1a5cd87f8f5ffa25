/* Waiting for the first of several channel operations, descriptors or sockets. */
#ifndef WEFT_SELECT_H
#define WEFT_SELECT_H

#include <weft/chan.h>

/** One operation. Make it with weft_case_send(), weft_case_recv(), weft_case_fd() or weft_case_socket(); it serves one
 *  select at a time, and any number in turn. Set `chan` to NULL to switch it off. */
typedef struct weft_case {
    weft_chan *chan;
    void *item;
    int sends; /**< For a channel: 1 for a send, 0 for a receive. */
    int err;   /**< Set in the case that fired: 0, WEFT_ECLOSED, or the error of a descriptor or socket. */
    void *reserved[7];
} weft_case;

/** A case that receives into `*item`. */
static inline weft_case weft_case_recv(weft_chan *chan, void *item)
{
    weft_case made = {chan, item, 0, 0, {NULL}};
    return made;
}

/** A case that sends `*item`, which is read only when the case fires. */
static inline weft_case weft_case_send(weft_chan *chan, const void *item)
{
    union {
        const void *given;
        void *stored;
    } pointer = {item};
    weft_case made = {chan, pointer.stored, 1, 0, {NULL}};
    return made;
}

/** Waits until a case can proceed, and performs exactly that one; ready cases have equal chances.
 *  Returns its index, the context's error (nothing was done), or -EINVAL if `n` exceeds INT_MAX. */
WEFT_API int weft_select(weft_ctx *ctx, weft_case *cases, size_t n);

/** The same without waiting: WEFT_EAGAIN if no case is ready. */
WEFT_API int weft_try_select(weft_case *cases, size_t n);

#endif
