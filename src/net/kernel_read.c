/* Reading from a stream of the kernel with few system calls.
 *
 * A small read asks the kernel for a little more, which serves the next reads. And when TCP gives less than was asked
 * for, the socket is *drained*, so the next read waits for an edge without a failing call first. Nobody reads a drained
 * socket before that edge, and the edge wakes every waiter. So no waiter sleeps while bytes lie in a buffer, here or in
 * a layer. A caller that cannot wait for the edge does read, and signals an edge itself if it gets any bytes. */
#include "net/kernel.h"
#include <string.h>
#include <weft/runtime.h>

/* Calls that never wait take it too, and they must keep their thread. */
static void lock_reading(weft__kernel_socket *self)
{
    if (weft_mutex_try_lock(&self->reading) == 0)
        return;
    weft_pin();
    weft_mutex_lock(&self->reading);
    weft_unpin();
}

static uint64_t drained_mark(const weft__readiness *readiness)
{
    return (uint64_t)weft__edges(readiness, WEFT_READABLE) + 1;
}

WEFT__INLINE int receive(weft__kernel_socket *self, void *buffer, size_t size, size_t *count)
{
    weft__readiness *readiness = &self->descriptor->readiness;
    uint64_t mark = drained_mark(readiness);
    uint64_t drained_at = weft__load_relaxed(&readiness->drained_at);
    if (drained_at == mark)
        return WEFT_EAGAIN;
    ssize_t received = recv(self->fd, buffer, size, MSG_DONTWAIT);
    int err = received < 0 ? weft__kernel_failure(self, errno) : 0;
    bool fell_short = received > 0 && (size_t)received < size;
    bool drained = err == WEFT_EAGAIN || (fell_short && self->tcp && !self->descriptor->may_stop_early);
    /* Release: whoever sees the mark sees `may_hold`. Pairs with is_drained(). */
    atomic_store_explicit(&readiness->drained_at, drained ? mark : 0, memory_order_release);
    if (drained_at == WEFT__UNKNOWN_IF_DRAINED && received > 0)
        weft__readiness_signal(readiness, WEFT_READABLE);
    *count = err ? 0 : (size_t)received;
    return err;
}

static int take(weft__kernel_socket *self, void *buffer, size_t size, size_t *count)
{
    if (self->ahead_start == self->ahead_end) {
        if (size >= sizeof self->ahead || self->lent)
            return receive(self, buffer, size, count);
        size_t received = 0;
        weft__store_relaxed(&self->may_hold, true);
        int err = receive(self, self->ahead, sizeof self->ahead, &received);
        if (!received)
            return err;
        self->ahead_start = 0;
        self->ahead_end = (uint16_t)received;
    }
    size_t held = self->ahead_end - self->ahead_start;
    *count = size < held ? size : held;
    memcpy(buffer, self->ahead + self->ahead_start, *count);
    self->ahead_start += (uint16_t)*count;
    return 0;
}

/* The usual case before a wait, told without the lock. */
static bool is_drained(const weft__kernel_socket *self)
{
    const weft__readiness *readiness = &self->descriptor->readiness;
    /* Acquire: pairs with receive(). */
    return atomic_load_explicit(&readiness->drained_at, memory_order_acquire) == drained_mark(readiness) &&
           !weft__load_relaxed(&self->may_hold);
}

int weft__kernel_read(void *state, void *buffer, size_t size, size_t *count)
{
    weft__kernel_socket *self = state;
    if (is_drained(self))
        return WEFT_EAGAIN;
    lock_reading(self);
    int err = take(self, buffer, size, count);
    weft__store_relaxed(&self->may_hold, self->ahead_start != self->ahead_end);
    weft_mutex_unlock(&self->reading);
    return err;
}

static int probe_input(weft__kernel_socket *self)
{
    weft__readiness *readiness = &self->descriptor->readiness;
    uint64_t mark = drained_mark(readiness);
    if (self->ahead_start != self->ahead_end)
        return 0;
    int result = weft__load_relaxed(&readiness->drained_at) == mark ? WEFT_EAGAIN : weft__probe(self->fd, POLLIN);
    if (result == WEFT_EAGAIN)
        weft__store_relaxed(&readiness->drained_at, mark);
    return result;
}

int weft__kernel_ready(void *state, int event)
{
    weft__kernel_socket *self = state;
    int result;
    if (event == WEFT_READABLE) {
        lock_reading(self);
        result = probe_input(self);
        weft_mutex_unlock(&self->reading);
    } else {
        result = weft__probe(self->fd, POLLOUT);
    }
    return result == WEFT_EAGAIN ? weft__kernel_failure(self, EAGAIN) : result;
}

int weft__kernel_lend(void *state)
{
    weft__kernel_socket *self = state;
    WEFT__IF_TSAN(weft__order_lend());
    lock_reading(self);
    self->lent = true;
    int result = self->ahead_start == self->ahead_end ? self->fd : -EBUSY;
    weft_mutex_unlock(&self->reading);
    return result;
}
