/* A lasting limit on independent tasks, and their results. */
#ifndef WEFT_CXX_POOL_HPP
#define WEFT_CXX_POOL_HPP

#include <weft/cxx/task.hpp>
#include <weft/future.h>

namespace weft
{

/** The result of one task. It can be moved, and may outlive its pool. */
template <class T> class [[nodiscard]] future
{
  public:
    future() = default;
    future(future &&) noexcept = default;

    future &operator=(future other) noexcept
    {
        outcome_.swap(other.outcome_);
        handle_.swap(other.handle_);
        return *this;
    }

    /** Waits for the task, which may use the owner's variables. */
    WEFT__WRAPPER ~future()
    {
        if (handle_ && weft_future_wait(nullptr, handle_.get()) == WEFT_EDEADLOCK)
            weft_panic("a future was destroyed by its own task");
    }

    /** Waits for the task. Returns its result or throws its exception, and the future is then no longer valid. If `ctx`
     *  ends first, it throws weft::cancelled, and the future stays valid. */
    WEFT__WRAPPER T get(const context &ctx = {})
    {
        wait(ctx);
        future spent(std::move(*this));
        return spent.outcome_->take(weft_future_wait(nullptr, spent.handle_.get()));
    }

    /** Only waits. */
    WEFT__WRAPPER void wait(const context &ctx = {}) const
    {
        int result = handle_ ? weft_future_wait(ctx, handle_.get()) : -EINVAL;
        if (result != detail::threw && result != WEFT_EPANIC)
            check(result);
    }

    bool ready() const noexcept
    {
        return handle_ && weft_future_done(handle_.get());
    }

    bool valid() const noexcept
    {
        return handle_ != nullptr;
    }

  private:
    friend class pool;

    std::unique_ptr<detail::outcome<T>> outcome_;
    std::unique_ptr<weft_future, detail::freer<weft_future_free>> handle_;
};

class pool
{
  public:
    /** `workers` tasks run at once, by default one a processor, and `queue` more may wait for a worker. */
    WEFT__WRAPPER explicit pool(size_t workers = 0, size_t queue = 0) : pool(sized(workers, queue))
    {
    }

    WEFT__WRAPPER explicit pool(const weft_pool_options &options) : handle_(detail::allocated(weft_pool_new(&options)))
    {
    }

    /** Waits for the tasks, also for those that they submit meanwhile. */
    WEFT__WRAPPER ~pool()
    {
        weft_pool_wait(nullptr, handle_.get());
    }

    /** Hands over `callable`, waiting for a worker or a place in the queue, and returns its future. The task gets
     * `ctx`. Throws a weft::error if it is refused. */
    template <class F> WEFT__WRAPPER future<detail::result_of<F>> submit(const context &ctx, F &&callable)
    {
        using stored = std::decay_t<F>;
        auto job = std::make_unique<detail::job<stored>>(std::in_place, std::forward<F>(callable));
        job->kept = ctx;
        weft_future *handle;
        check(weft_pool_submit_future(ctx, handle_.get(), detail::task<stored>::with_outcome, job.get(), &handle));
        future<detail::result_of<F>> made;
        made.outcome_ = std::move(job);
        made.handle_.reset(handle);
        return made;
    }

    template <class F> WEFT__WRAPPER future<detail::result_of<F>> submit(F &&callable)
    {
        return submit({}, std::forward<F>(callable));
    }

    /** The same without a future. An exception stops no other task, and comes out of wait(). */
    template <class F> WEFT__WRAPPER void go(const context &ctx, F &&callable)
    {
        using stored = detail::loose_job<std::decay_t<F>>;
        void *packed = detail::pack<stored>(&failure_, ctx, std::forward<F>(callable));
        if (int refusal = weft_pool_submit(ctx, handle_.get(), detail::task<std::decay_t<F>>::in_pool, packed)) {
            detail::discard<stored>(packed);
            detail::fail(refusal);
        }
    }

    template <class F> WEFT__WRAPPER void go(F &&callable)
    {
        go({}, std::forward<F>(callable));
    }

    /** Waits until no task is unfinished. Throws the first exception that left a task of go() since the last time; a
     *  weft::cancelled only if there was no other. */
    WEFT__WRAPPER void wait(const context &ctx = {})
    {
        check(weft_pool_wait(ctx, handle_.get()));
        failure_.rethrow(false);
    }

    /** These never wait. See weft_pool_resize() and weft_pool_close(). */
    void resize(size_t workers)
    {
        check(weft_pool_resize(handle_.get(), workers));
    }

    void close() noexcept
    {
        weft_pool_close(handle_.get());
    }

    weft_pool *native_handle() const noexcept
    {
        return handle_.get();
    }

  private:
    static weft_pool_options sized(size_t workers, size_t queue) noexcept
    {
        weft_pool_options options{};
        options.workers = workers;
        options.queue = queue;
        return options;
    }

    detail::first_exception failure_;
    std::unique_ptr<weft_pool, detail::freer<weft_pool_free>> handle_;
};

} // namespace weft

#endif
