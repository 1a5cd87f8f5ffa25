/* Locks that park the fiber, for std::lock_guard, std::unique_lock, std::scoped_lock and std::shared_lock. Unlike the
 * standard library's, they may be held across any wait. */
#ifndef WEFT_CXX_LOCK_HPP
#define WEFT_CXX_LOCK_HPP

#include <mutex>
#include <shared_mutex>
#include <weft/cxx/context.hpp>
#include <weft/lock.h>

namespace weft
{
namespace detail
{

/* A C object for which zeroed is ready, and which must stay where it is. */
template <class T> class in_place
{
  public:
    constexpr in_place() noexcept = default;
    in_place(const in_place &) = delete;
    in_place &operator=(const in_place &) = delete;

    T *native_handle() noexcept
    {
        return &state_;
    }

  private:
    T state_{};
};

} // namespace detail

class mutex : public detail::in_place<weft_mutex>
{
  public:
    WEFT__WRAPPER void lock() noexcept
    {
        weft_mutex_lock(native_handle());
    }

    WEFT__WRAPPER bool try_lock() noexcept
    {
        return weft_mutex_try_lock(native_handle()) == 0;
    }

    void unlock() noexcept
    {
        weft_mutex_unlock(native_handle());
    }
};

class shared_mutex : public detail::in_place<weft_rwlock>
{
  public:
    WEFT__WRAPPER void lock() noexcept
    {
        weft_rwlock_write_lock(native_handle());
    }

    WEFT__WRAPPER bool try_lock() noexcept
    {
        return weft_rwlock_try_write_lock(native_handle()) == 0;
    }

    void unlock() noexcept
    {
        weft_rwlock_write_unlock(native_handle());
    }

    WEFT__WRAPPER void lock_shared() noexcept
    {
        weft_rwlock_read_lock(native_handle());
    }

    WEFT__WRAPPER bool try_lock_shared() noexcept
    {
        return weft_rwlock_try_read_lock(native_handle()) == 0;
    }

    void unlock_shared() noexcept
    {
        weft_rwlock_read_unlock(native_handle());
    }
};

class condition_variable : public detail::in_place<weft_cond>
{
  public:
    /** Waits until `is_met()`. The lock is held again at the end, also if that is a weft::cancelled. */
    template <class F> WEFT__WRAPPER void wait(const context &ctx, std::unique_lock<mutex> &held, F is_met)
    {
        while (!is_met())
            check(weft_cond_wait(ctx, native_handle(), held.mutex()->native_handle()));
    }

    template <class F> WEFT__WRAPPER void wait(std::unique_lock<mutex> &held, F is_met)
    {
        wait({}, held, std::move(is_met));
    }

    void notify_one() noexcept
    {
        weft_cond_signal(native_handle());
    }

    void notify_all() noexcept
    {
        weft_cond_broadcast(native_handle());
    }
};

} // namespace weft

#endif
