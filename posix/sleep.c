/* The sleeps, all by way of clock_nanosleep(), as in libc. */
#include "wait.h"
#include <threads.h>
#include <time.h>
#include <unistd.h>

typedef struct sleep_args {
    clockid_t clock;
    int flags;
    const struct timespec *time;
    struct timespec *remaining;
} sleep_args;

static ssize_t call_clock_nanosleep(void *arguments)
{
    const sleep_args *args = arguments;
    int error = NEXT(clock_nanosleep)(args->clock, args->flags, args->time, args->remaining);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

static bool takes_time(const sleep_args *args)
{
    struct timespec now = {0};
    if (!args->time || (args->flags & TIMER_ABSTIME && clock_gettime(args->clock, &now) != 0))
        return false;
    return args->time->tv_sec > now.tv_sec || (args->time->tv_sec == now.tv_sec && args->time->tv_nsec > now.tv_nsec);
}

/* Returns 0, or -1 with errno. */
static int do_sleep(sleep_args args)
{
    if (!takes_time(&args))
        return (int)call_clock_nanosleep(&args);
    /* If the sleep runs to its end, the kernel leaves `left` at zero. That is the right value when an ended context
     * still makes the call fail. */
    struct timespec left = {0}, *remaining = args.flags & TIMER_ABSTIME ? NULL : args.remaining;
    args.remaining = &left;
    int result = (int)weft__posix_block_for_time((weft__call){call_clock_nanosleep, &args, {.sleeps = true}});
    if (result && remaining && (errno == EINTR || errno == ETIMEDOUT || errno == ECANCELED))
        *remaining = left;
    return result;
}

WEFT__OVERRIDE int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining)
{
    if (!weft__is_managed())
        return NEXT(clock_nanosleep)(clock, flags, time, remaining);
    int saved = errno;
    int error = do_sleep((sleep_args){clock, flags, time, remaining}) ? errno : 0;
    errno = saved;
    return error;
}

WEFT__OVERRIDE int nanosleep(const struct timespec *time, struct timespec *remaining)
{
    if (!weft__is_managed())
        return NEXT(nanosleep)(time, remaining);
    return do_sleep((sleep_args){CLOCK_REALTIME, 0, time, remaining});
}

WEFT__OVERRIDE int usleep(useconds_t microseconds)
{
    if (!weft__is_managed())
        return NEXT(usleep)(microseconds);
    struct timespec time = {microseconds / 1000000, microseconds % 1000000 * 1000L};
    return do_sleep((sleep_args){CLOCK_REALTIME, 0, &time, NULL});
}

WEFT__OVERRIDE unsigned sleep(unsigned seconds)
{
    if (!weft__is_managed())
        return NEXT(sleep)(seconds);
    struct timespec left = {seconds, 0};
    if (do_sleep((sleep_args){CLOCK_REALTIME, 0, &left, &left}) == 0)
        return 0;
    /* libc rounds down, but 0 would hide the context's end. */
    return (unsigned)left.tv_sec + (errno != EINTR && left.tv_sec < seconds);
}

WEFT__OVERRIDE int thrd_sleep(const struct timespec *time, struct timespec *remaining)
{
    if (!weft__is_managed())
        return NEXT(thrd_sleep)(time, remaining);
    if (do_sleep((sleep_args){CLOCK_REALTIME, 0, time, remaining}) == 0)
        return 0;
    return errno == EINTR ? -1 : -2;
}
