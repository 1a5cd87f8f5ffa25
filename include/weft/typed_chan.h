/* Channels whose item type the compiler checks: a pointer to anything else is a compile error.
 *
 *     typedef WEFT_CHAN(struct job) job_chan;
 *     job_chan jobs;
 *     if (!WEFT_CHAN_INIT(jobs, 16))
 *         return -ENOMEM;
 *     WEFT_SEND(ctx, jobs, &job);
 *     weft_chan_free(jobs.chan);
 *
 * Each macro waits and returns as the call that it wraps, and evaluates its arguments once.
 *
 * Items are copied as bytes. So in C++ the type must be trivially copyable, or a std::pair of such types, and any other
 * is a compile error. weft::channel in weft.hpp takes those. */
#ifndef WEFT_TYPED_CHAN_H
#define WEFT_TYPED_CHAN_H

#include <weft/select.h>

/* Not for direct use. A type that is incomplete where its channel is declared is checked where that is used. */
#ifdef __cplusplus
/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern "C++" {
#include <utility>

template <class T> struct weft__is_plain {
    static const bool value = __is_trivially_copyable(T);
};

template <class A, class B> struct weft__is_plain<std::pair<A, B>> {
    static const bool value = weft__is_plain<A>::value && weft__is_plain<B>::value;
};

template <class T> struct weft__item {
    static_assert(weft__is_plain<T>::value,
                  "a weft channel copies bytes, so its item type must be trivially copyable: send a pointer instead");
};

template <class T> weft__item<T> weft__item_of(T *);
template <class T, size_t = sizeof(T)> weft__item<T> weft__item_if_complete(int);
template <class T> char weft__item_if_complete(long);
}
#define WEFT__CHECK_TYPE(...) static_assert(sizeof(weft__item_if_complete<__typeof__(__VA_ARGS__)>(0)) != 0, "");
#define WEFT__CHECK_ITEM(typed) ((void)sizeof(weft__item_of((typed).item_pointer)))
/* NOLINTEND(bugprone-reserved-identifier) */
#else
#define WEFT__CHECK_TYPE(...)
#define WEFT__CHECK_ITEM(typed) ((void)0)
#endif

/** A type that is copied like a pointer. Its `chan` member serves the calls that take no item. */
#define WEFT_CHAN(...)                         \
    union {                                    \
        weft_chan *chan;                       \
        __typeof__(__VA_ARGS__) *item_pointer; \
        WEFT__CHECK_TYPE(__VA_ARGS__)          \
    }

/** Makes the channel, and returns it: NULL without memory. */
#define WEFT_CHAN_INIT(typed, capacity) \
    (WEFT__CHECK_ITEM(typed), (typed).chan = weft_chan_new(sizeof *(typed).item_pointer, (capacity)))

/* Subtracting pointers to different types is an error in C and C++, where passing one may be only a warning. */
#define WEFT__CHECKED(typed, item) \
    (WEFT__CHECK_ITEM(typed), (void)sizeof((typed).item_pointer - (item) + 0 * sizeof *(item)), (item))

/** The last argument points to the item. It may hold commas, as `&(struct job){1, 2}` does. */
#define WEFT_SEND(ctx, typed, ...) weft_chan_send((ctx), (typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_RECV(ctx, typed, ...) weft_chan_recv((ctx), (typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_TRY_SEND(typed, ...) weft_chan_try_send((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_TRY_RECV(typed, ...) weft_chan_try_recv((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_CASE_SEND(typed, ...) weft_case_send((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))
#define WEFT_CASE_RECV(typed, ...) weft_case_recv((typed).chan, WEFT__CHECKED(typed, (__VA_ARGS__)))

#endif
