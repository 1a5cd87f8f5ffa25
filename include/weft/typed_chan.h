/* Channels whose item type the compiler checks: a pointer to anything else is a compile error.
 *
 *     typedef WEFT_CHAN(struct job) job_chan;
 *     job_chan jobs;
 *     if (!WEFT_CHAN_INIT(jobs, 16))
 *         return -ENOMEM;
 *     WEFT_SEND(ctx, jobs, &job);
 *     weft_chan_free(jobs.chan);
 *
 * Each macro waits and returns as the call that it wraps, and evaluates its arguments once. */
#ifndef WEFT_TYPED_CHAN_H
#define WEFT_TYPED_CHAN_H

#include <weft/select.h>

/** A type that is copied like a pointer. Its `chan` member serves the calls that take no item. */
#define WEFT_CHAN(...)                         \
    union {                                    \
        weft_chan *chan;                       \
        __typeof__(__VA_ARGS__) *item_pointer; \
    }

/** Makes the channel, and returns it: NULL without memory. */
#define WEFT_CHAN_INIT(typed, capacity) ((typed).chan = weft_chan_new(sizeof *(typed).item_pointer, (capacity)))

/* Subtracting pointers to different types is an error in C and C++, where passing one may be only a warning. */
#define WEFT__CHECKED(typed, item) ((void)sizeof((typed).item_pointer - (item) + 0 * sizeof *(item)), (item))

/** The last argument points to the item. It may hold commas, as `&(struct job){1, 2}` does. */
#define WEFT_SEND(ctx, typed, ...) weft_chan_send((ctx), (typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_RECV(ctx, typed, ...) weft_chan_recv((ctx), (typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_TRY_SEND(typed, ...) weft_chan_try_send((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_TRY_RECV(typed, ...) weft_chan_try_recv((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_CASE_SEND(typed, ...) weft_case_send((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_CASE_RECV(typed, ...) weft_case_recv((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))

#endif
