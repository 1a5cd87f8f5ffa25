/* Running callables on fibers. */
#ifndef WEFT_CXX_TASK_HPP
#define WEFT_CXX_TASK_HPP

#include <cstdio>
#include <exception>
#include <optional>
#include <weft/cxx/closure.hpp>
#include <weft/cxx/lock.hpp>

namespace weft
{
namespace detail
{

/* The result of a task that has left an exception for its owner. */
constexpr int threw = 0x7468726f;

/* Without a context comes first, since asking a generic lambda about an argument compiles its body with it. */
template <class F> WEFT__WRAPPER decltype(auto) call(F &callable, weft_ctx *ctx)
{
    if constexpr (std::is_invocable_v<F &>) {
        (void)ctx;
        return callable();
    } else {
        static_assert(std::is_invocable_v<F &, context &>, "a task takes no argument, or only a weft::context");
        context borrowed(ctx);
        return callable(borrowed);
    }
}

template <class F> using result_of = std::decay_t<decltype(call(std::declval<std::decay_t<F> &>(), nullptr))>;

/* The first exception of some tasks. Only a task that throws takes the lock, so it orders no others. */
class first_exception
{
  public:
    first_exception() = default;
    first_exception(const first_exception &) = delete;
    first_exception &operator=(const first_exception &) = delete;

    /* An exception that nobody asked for must not vanish, unless another is on its way out. */
    ~first_exception()
    {
        if (exception_ && !is_unwinding())
            print_if_unseen();
    }

    void print_if_unseen() noexcept
    {
        std::lock_guard<mutex> held(lock_);
        if (!exception_ || std::exchange(was_seen_, true))
            return;
        try {
            std::rethrow_exception(exception_);
        } catch (const cancelled &) {
        } catch (const std::exception &lost) {
            std::fprintf(stderr, "weft: a task threw, and nobody called wait() or get(): %s\n", lost.what());
        } catch (...) {
            std::fputs("weft: a task threw, and nobody called wait() or get()\n", stderr);
        }
    }

    /* Call it in a catch block. Returns the task's result. One that `gives_way` is replaced by one that does not. */
    int keep(bool gives_way = false) noexcept
    {
        std::lock_guard<mutex> held(lock_);
        if (!exception_ || was_seen_ || (gives_way_ && !gives_way)) {
            exception_ = std::current_exception();
            gives_way_ = gives_way;
        }
        was_seen_ = false;
        return threw;
    }

    /* `result` is that of the wait for the tasks. */
    void check(int result)
    {
        if (result == threw)
            rethrow(true);
        weft::check(result);
    }

    /* Throws the exception if there is one. Without `again`, it does so only once. */
    void rethrow(bool again)
    {
        std::lock_guard<mutex> held(lock_);
        if (exception_ && (!std::exchange(was_seen_, true) || again))
            std::rethrow_exception(exception_);
    }

    /* Whether an exception is leaving the scope in which this was made. */
    bool is_unwinding() const noexcept
    {
        return std::uncaught_exceptions() > uncaught_;
    }

  private:
    mutex lock_;
    std::exception_ptr exception_;
    bool was_seen_ = false, gives_way_ = false;
    int uncaught_ = std::uncaught_exceptions();
};

/* What one task returned or threw. */
template <class T> struct outcome {
    virtual ~outcome() = default;

    T take(int result)
    {
        failure.check(result);
        if constexpr (!std::is_void_v<T>)
            return std::move(*value);
    }

    std::optional<std::conditional_t<std::is_void_v<T>, bool, T>> value;
    first_exception failure;
};

template <class F> struct job final : outcome<result_of<F>> {
    template <class G> job(std::in_place_t, G &&given) : callable(std::in_place, std::forward<G>(given))
    {
    }

    context kept;
    std::optional<F> callable; /* until its task ends */
};

template <class F> struct loose_job {
    template <class G>
    loose_job(first_exception *owner, context ctx, G &&given)
        : failure(owner), kept(std::move(ctx)), callable(std::forward<G>(given))
    {
    }

    first_exception *failure; /* of its pool, if it has one */
    context kept;
    F callable;
};

/* Under this key, a group's context carries its first_exception. */
__attribute__((__visibility__("default"))) inline const char group_key = 0;

/* The C tasks that run an F. Dumps know this template, and show only the F. */
template <class F> struct task {
    /* NOLINTNEXTLINE(bugprone-exception-escape): as from a std::thread, that terminates. */
    static int detached(weft_ctx *ctx, void *packed) noexcept
    {
        closure<F> own(packed);
        (void)call(*own, ctx);
        return 0;
    }

    /* NOLINTNEXTLINE(bugprone-exception-escape): the same. */
    static int cancellable(weft_ctx *ctx, void *packed) noexcept
    {
        closure<loose_job<F>> own(packed);
        try {
            (void)call((*own).callable, ctx);
        } catch (const cancelled &) {
            if (!weft_ctx_err(ctx))
                std::terminate();
        }
        return 0;
    }

    static int in_group(weft_ctx *ctx, void *packed) noexcept
    {
        closure<F> own(packed);
        try {
            (void)call(*own, ctx);
            return 0;
        } catch (...) {
            return static_cast<first_exception *>(weft_ctx_value(ctx, &group_key))->keep();
        }
    }

    static int in_pool(weft_ctx *ctx, void *packed) noexcept
    {
        closure<loose_job<F>> own(packed);
        try {
            (void)call((*own).callable, ctx);
            return 0;
        } catch (const cancelled &) { /* The tasks are independent, so it must not hide another's failure. */
            return (*own).failure->keep(true);
        } catch (...) {
            return (*own).failure->keep();
        }
    }

    static int with_outcome(weft_ctx *ctx, void *arg) noexcept
    {
        auto &own = *static_cast<job<F> *>(arg);
        int result = 0;
        try {
            if constexpr (std::is_void_v<result_of<F>>)
                call(*own.callable, ctx);
            else
                own.value.emplace(call(*own.callable, ctx));
        } catch (...) {
            result = own.failure.keep();
        }
        own.callable.reset();
        return result;
    }
};

} // namespace detail

/** Starts `callable` on a new fiber. Never waits. An exception that leaves it calls std::terminate, except a
 *  weft::cancelled once `ctx` has ended. */
template <class F> WEFT__WRAPPER void go(const context &ctx, F &&callable)
{
    using stored = detail::loose_job<std::decay_t<F>>;
    void *packed = detail::pack<stored>(nullptr, ctx, std::forward<F>(callable));
    if (int refusal = weft_go(ctx, detail::task<std::decay_t<F>>::cancellable, packed)) {
        detail::discard<stored>(packed);
        detail::fail(refusal);
    }
}

template <class F> WEFT__WRAPPER void go(F &&callable)
{
    using stored = std::decay_t<F>;
    void *packed = detail::pack<stored>(std::forward<F>(callable));
    if (int refusal = weft_go(nullptr, detail::task<stored>::detached, packed)) {
        detail::discard<stored>(packed);
        detail::fail(refusal);
    }
}

/** Runs `callable` on a new fiber, and waits for its end. Returns its result, or throws what it threw. */
template <class F> WEFT__WRAPPER detail::result_of<F> run(const context &ctx, F &&callable)
{
    using stored = std::decay_t<F>;
    detail::job<stored> job(std::in_place, std::forward<F>(callable));
    return job.take(weft_run(ctx, detail::task<stored>::with_outcome, &job));
}

template <class F> WEFT__WRAPPER detail::result_of<F> run(F &&callable)
{
    return run({}, std::forward<F>(callable));
}

} // namespace weft

#endif
