/* Not for direct use: how a callable travels as a task's one pointer. */
#ifndef WEFT_CXX_CLOSURE_HPP
#define WEFT_CXX_CLOSURE_HPP

#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>
#include <weft/cxx/error.hpp>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#if defined(__SANITIZE_THREAD__)
#define WEFT__THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WEFT__THREAD_SANITIZER
#endif
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

namespace weft::detail
{

/* A malloc() and a free() cost more than a whole task, so each thread cuts small closures from a block. A closure
 * leaves its block when its task starts, so only queued tasks keep a block alive. */
class closure_block
{
  public:
    static constexpr size_t largest = 256, alignment = alignof(void *);

    /* Not inline, so that the caller cannot keep the address of the thread's variable across a wait. */
    __attribute__((__noinline__)) static void *allocate(size_t size)
    {
#ifndef WEFT__THREAD_SANITIZER /* which would take two fibers on one thread for a race */
        /* The destructors of static objects run after the cursor's, and may start tasks. */
        static thread_local bool is_gone = false;
        struct thread_cursor : cursor {
            ~thread_cursor()
            {
                is_gone = true;
            }
        };
        if (!is_gone) {
            static thread_local thread_cursor own;
            return own.cut(size);
        }
#endif
        return cursor().cut(size);
    }

    static void release(void *closure) noexcept
    {
        static_cast<closure_block **>(closure)[-1]->add(-1);
    }

  private:
    static constexpr size_t block_size = 8192;

    struct cursor {
        closure_block *block = nullptr;
        size_t used = block_size;
        long closures = 0;

        void *cut(size_t size)
        {
            size = sizeof(closure_block *) + (size + alignment - 1) / alignment * alignment;
            if (used + size > block_size) {
                retire();
                block = new closure_block;
                used = 0;
            }
            closures++;
            char *place = block->bytes_ + std::exchange(used, used + size);
            return new (place) closure_block *(block) + 1;
        }

        void retire() noexcept
        {
            if (block)
                std::exchange(block, nullptr)->add(std::exchange(closures, 0));
            used = block_size;
        }
        ~cursor()
        {
            retire();
        }
    };

    void add(long count) noexcept
    {
        /* Pairs with itself: whoever frees the block comes after every use of it. */
        if (live_.fetch_add(count, std::memory_order_acq_rel) + count == 0)
            delete this;
    }

    /* Negative until the thread retires the block, and adds the number of closures that it cut. */
    std::atomic<long> live_{0};
    char bytes_[block_size]; /* closures, each behind a pointer to the block */
};

template <class F> constexpr bool fits_in_pointer = std::is_trivially_copyable_v<F> && sizeof(F) <= sizeof(void *);

template <class F>
constexpr bool fits_in_block = std::is_nothrow_move_constructible_v<F> && sizeof(F) <= closure_block::largest &&
                               alignof(F) <= closure_block::alignment;

/* Makes an F of `parts`, and returns a pointer from which exactly one `closure<F>` must be made. */
template <class F, class... Parts> WEFT__WRAPPER void *pack(Parts &&...parts)
{
    if constexpr (fits_in_pointer<F>) {
        F made(std::forward<Parts>(parts)...);
        void *packed = nullptr;
        if constexpr (!std::is_empty_v<F>)
            std::memcpy(&packed, std::addressof(made), sizeof made);
        return packed;
    } else if constexpr (fits_in_block<F>) {
        F made(std::forward<Parts>(parts)...);
        return new (closure_block::allocate(sizeof(F))) F(std::move(made));
    } else {
        return new F(std::forward<Parts>(parts)...);
    }
}

/* Owns what pack() made. */
template <class F> class closure
{
  public:
    explicit closure(void *packed) noexcept
    {
        if constexpr (fits_in_pointer<F>) {
            std::memcpy(storage_, &packed, sizeof(F));
            callable_ = std::launder(reinterpret_cast<F *>(storage_));
        } else if constexpr (fits_in_block<F>) {
            callable_ = new (storage_) F(std::move(*static_cast<F *>(packed)));
            std::destroy_at(static_cast<F *>(packed));
            closure_block::release(packed);
        } else {
            callable_ = static_cast<F *>(packed);
        }
    }
    closure(const closure &) = delete;
    closure &operator=(const closure &) = delete;

    ~closure()
    {
        if constexpr (is_here)
            std::destroy_at(callable_);
        else
            delete callable_;
    }

    F &operator*() noexcept
    {
        return *callable_;
    }

  private:
    static constexpr bool is_here = fits_in_pointer<F> || fits_in_block<F>;

    alignas(closure_block::alignment) char storage_[is_here ? sizeof(F) : 1];
    F *callable_;
};

/* For a task that was refused. */
template <class F> void discard(void *packed) noexcept
{
    closure<F> dropped(packed);
}

} // namespace weft::detail

#endif
