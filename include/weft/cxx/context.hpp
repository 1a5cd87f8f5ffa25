/* Contexts, and waiting for time to pass. */
#ifndef WEFT_CXX_CONTEXT_HPP
#define WEFT_CXX_CONTEXT_HPP

#include <chrono>
#include <memory>
#include <weft/context.h>
#include <weft/cxx/error.hpp>
#include <weft/task.h>

namespace weft
{

/** For the C interface. It rounds up, and saturates, so that a duration's max() is WEFT_FOREVER. */
template <class Rep, class Period> constexpr weft_duration to_duration(std::chrono::duration<Rep, Period> length)
{
    constexpr double longest = 9.2e18;
    double roughly = std::chrono::duration<double, std::nano>(length).count();
    if (roughly > -longest && roughly < longest)
        return std::chrono::ceil<std::chrono::nanoseconds>(length).count();
    return roughly > 0 ? WEFT_FOREVER : -WEFT_FOREVER;
}

/** Converts from and to `weft_ctx *`, and is copied like a pointer. The copies of one that a `with_` function made
 *  share it, and the last one cancels and frees it. A child, a group or a task that is given it keeps a copy, so a
 *  temporary will do. Any other is borrowed: a task's lasts as long as the task. */
class context
{
  public:
    /** The default is never cancelled. */
    context(weft_ctx *borrowed = nullptr) noexcept : handle_(std::shared_ptr<weft_ctx>(), borrowed)
    {
    }

    /** Takes over the result of one of the C constructors, and keeps a copy of `parent` for as long. */
    static context adopt(weft_ctx *owned, const context &parent = {})
    {
        context made;
        made.handle_.reset(owned, [kept = parent.handle_](weft_ctx *last) { weft_ctx_free(last); });
        return made;
    }

    void cancel(int cause = 0) const noexcept
    {
        weft_ctx_cancel(*this, cause);
    }

    bool cancelled() const noexcept
    {
        return weft_ctx_err(*this) != 0;
    }

    /** 0 while it is live. */
    int cause() const noexcept
    {
        return weft_ctx_cause(*this);
    }

    void throw_if_cancelled() const
    {
        check(weft_ctx_err(*this));
    }

    /** Waits until it is cancelled. */
    WEFT__WRAPPER void wait() const noexcept
    {
        weft_ctx_wait(*this);
    }

    weft_ctx *native_handle() const noexcept
    {
        return handle_.get();
    }

    operator weft_ctx *() const noexcept
    {
        return handle_.get();
    }

  private:
    std::shared_ptr<weft_ctx> handle_;
};

[[nodiscard]] inline context with_cancel(const context &parent = {})
{
    return context::adopt(weft_ctx_new(parent), parent);
}

template <class Rep, class Period>
[[nodiscard]] context with_timeout(const context &parent, std::chrono::duration<Rep, Period> timeout)
{
    return context::adopt(weft_ctx_with_timeout(parent, to_duration(timeout)), parent);
}

template <class Rep, class Period> [[nodiscard]] context with_timeout(std::chrono::duration<Rep, Period> timeout)
{
    return with_timeout({}, timeout);
}

/** The clock is read once, now. */
template <class Clock, class Duration>
[[nodiscard]] context with_deadline(const context &parent, std::chrono::time_point<Clock, Duration> deadline)
{
    using nanoseconds = std::chrono::duration<long double, std::nano>; /* which max() does not overflow */
    return with_timeout(parent, nanoseconds(deadline.time_since_epoch()) - Clock::now().time_since_epoch());
}

/** SIGINT and SIGTERM cancel it too. */
[[nodiscard]] inline context with_signals(const context &parent = {})
{
    return context::adopt(weft_ctx_with_signals(parent), parent);
}

[[nodiscard]] inline context without_cancel(const context &parent)
{
    return context::adopt(weft_ctx_without_cancel(parent));
}

template <class Rep, class Period>
WEFT__WRAPPER void sleep_for(const context &ctx, std::chrono::duration<Rep, Period> length)
{
    check(weft_sleep(ctx, to_duration(length)));
}

template <class Rep, class Period> WEFT__WRAPPER void sleep_for(std::chrono::duration<Rep, Period> length)
{
    sleep_for({}, length);
}

WEFT__WRAPPER void yield() noexcept
{
    weft_yield();
}

} // namespace weft

#endif
