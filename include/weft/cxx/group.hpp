/* Tasks that succeed or fail together. */
#ifndef WEFT_CXX_GROUP_HPP
#define WEFT_CXX_GROUP_HPP

#include <weft/cxx/task.hpp>
#include <weft/group.h>

namespace weft
{

/** The first exception of a task cancels the group's context, and comes out of wait(). Results are dropped. */
class group
{
  public:
    /** At most `limit` tasks run at once; 0 is no limit. */
    WEFT__WRAPPER explicit group(size_t limit = 0) : group(context(), limit)
    {
    }

    WEFT__WRAPPER explicit group(const context &parent, size_t limit = 0)
        : parent_(parent), carrier_(weft_ctx_with_value(parent, &detail::group_key, &failure_)),
          handle_(detail::allocated(weft_group_new(carrier_.get(), limit)))
    {
    }

    /** Waits for the tasks. If an exception is leaving the scope, it cancels them first. */
    WEFT__WRAPPER ~group()
    {
        if (failure_.is_unwinding()) {
            if (ctx().cause() == detail::threw) /* what is leaving may be only the weft::cancelled that this caused */
                failure_.print_if_unseen();
            cancel();
        }
        weft_group_wait(handle_.get());
    }

    /** Starts `callable`, waiting for a slot. Returns false if the group has been cancelled, and wait() then says why.
     */
    template <class F> WEFT__WRAPPER bool go(F &&callable)
    {
        return start(weft_group_go, std::forward<F>(callable));
    }

    /** The same, and the end of `ctx` meanwhile cancels the group. */
    template <class F> WEFT__WRAPPER bool go(const context &ctx, F &&callable)
    {
        link_to linked(ctx, *this);
        return go(std::forward<F>(callable));
    }

    /** The same without waiting: false also if there is no slot. */
    template <class F> WEFT__WRAPPER bool try_go(F &&callable)
    {
        return start(weft_group_try_go, std::forward<F>(callable));
    }

    /** Waits for every task. Throws the first exception, or a weft::error for a panic or a task that was refused. */
    WEFT__WRAPPER void wait()
    {
        failure_.check(weft_group_wait(handle_.get()));
    }

    /** The same, and the end of `ctx` meanwhile cancels the group. It still waits for the tasks, which may use the
     *  caller's variables. */
    WEFT__WRAPPER void wait(const context &ctx)
    {
        link_to linked(ctx, *this);
        wait();
    }

    void cancel() noexcept
    {
        ctx().cancel();
    }

    /** What the tasks get, borrowed for as long as the group lives. */
    context ctx() const noexcept
    {
        return weft_group_ctx(handle_.get());
    }

    weft_group *native_handle() const noexcept
    {
        return handle_.get();
    }

  private:
    class link_to
    {
      public:
        link_to(const context &ctx, group &target)
        {
            auto cancel = [](void *self) { static_cast<group *>(self)->cancel(); };
            if (ctx.cancelled())
                target.cancel();
            else if (ctx.native_handle())
                hook_.reset(detail::allocated(weft_ctx_on_cancel(ctx, cancel, &target)));
        }

      private:
        std::unique_ptr<weft_hook, detail::freer<weft_hook_free>> hook_;
    };

    template <class F> WEFT__WRAPPER bool start(decltype(weft_group_go) *submit, F &&callable)
    {
        using stored = std::decay_t<F>;
        void *packed = detail::pack<stored>(std::forward<F>(callable));
        int refusal = submit(handle_.get(), detail::task<stored>::in_group, packed);
        if (refusal)
            detail::discard<stored>(packed);
        return !refusal;
    }

    context parent_;
    detail::first_exception failure_;
    std::unique_ptr<weft_ctx, detail::freer<weft_ctx_free>> carrier_;
    std::unique_ptr<weft_group, detail::freer<weft_group_free>> handle_;
};

} // namespace weft

#endif
