/* Channels of any type that can be moved. */
#ifndef WEFT_CXX_CHANNEL_HPP
#define WEFT_CXX_CHANNEL_HPP

#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>
#include <weft/chan.h>
#include <weft/cxx/context.hpp>

namespace weft
{
namespace detail
{

/* The C channel copies bytes. So a trivially copyable item travels itself, and any other as a pointer to the heap. */
template <class T> constexpr bool travels_itself = std::is_trivially_copyable_v<T>;
template <class T> constexpr size_t wire_size = travels_itself<T> ? sizeof(T) : sizeof(T *);

/* An item on its way in. Unless it is sent, one that was moved from goes back to its owner. */
template <class T, bool = travels_itself<T>> class outgoing
{
  public:
    explicit outgoing(const T &item) : box_(new T(item))
    {
    }
    explicit outgoing(T &&item) : box_(new T(std::move(item))), origin_(std::addressof(item))
    {
    }
    outgoing(const outgoing &) = delete;
    outgoing &operator=(const outgoing &) = delete;

    ~outgoing()
    {
        if constexpr (std::is_nothrow_move_assignable_v<T>)
            if (box_ && origin_)
                *origin_ = std::move(*box_);
        delete std::exchange(box_, nullptr); /* clang-tidy thinks that a std::optional destroys its value twice */
    }

    const void *wire() const noexcept
    {
        return &box_;
    }

    void was_sent() noexcept
    {
        box_ = nullptr;
    }

  private:
    T *box_;
    T *origin_ = nullptr;
};

template <class T> class outgoing<T, true>
{
  public:
    explicit outgoing(const T &item) noexcept : item_(std::addressof(item))
    {
    }

    const void *wire() const noexcept
    {
        return item_;
    }

    void was_sent() noexcept
    {
    }

  private:
    const T *item_;
};

/* Room for an item on its way out. */
template <class T> class incoming
{
  public:
    void *wire() noexcept
    {
        return bytes_;
    }

    /* `result` is that of the receive. */
    std::optional<T> take(int result)
    {
        if (result == WEFT_ECLOSED || result == WEFT_EAGAIN)
            return std::nullopt;
        check(result);
        if constexpr (travels_itself<T>) {
            return std::optional<T>(std::in_place, std::move(*std::launder(reinterpret_cast<T *>(bytes_))));
        } else {
            T *box;
            std::memcpy(&box, bytes_, sizeof bytes_);
            std::unique_ptr<T> owner(box);
            return std::optional<T>(std::in_place, std::move(*box));
        }
    }

  private:
    alignas(T) char bytes_[wire_size<T>];
};

template <class T> bool finish_send(outgoing<T> &item, int result)
{
    if (result == WEFT_ECLOSED || result == WEFT_EAGAIN)
        return false;
    check(result);
    item.was_sent();
    return true;
}

} // namespace detail

/** First in, first out. It can be moved while no call uses it, and is shared by reference. */
template <class T> class channel
{
  public:
    using value_type = T;

    /** With a `capacity` of 0, each send meets a receive. */
    WEFT__WRAPPER explicit channel(size_t capacity = 0)
        : handle_(detail::allocated(weft_chan_new(detail::wire_size<T>, capacity)))
    {
    }

    /** Waits for room or a receiver. Returns false if the channel is closed. An item that is not sent stays the
     *  caller's, if its move assignment is noexcept. */
    template <class U = T> WEFT__WRAPPER bool send(const context &ctx, U &&item)
    {
        if constexpr (std::is_same_v<std::remove_cv_t<std::remove_reference_t<U>>, T>) {
            detail::outgoing<T> parcel(std::forward<U>(item));
            return detail::finish_send(parcel, weft_chan_send(ctx, handle_.get(), parcel.wire()));
        } else {
            T converted = std::forward<U>(item);
            return send(ctx, std::move(converted));
        }
    }

    template <class U = T> WEFT__WRAPPER bool send(U &&item)
    {
        return send({}, std::forward<U>(item));
    }

    /** Waits for an item. Returns none once the channel is closed and drained. */
    WEFT__WRAPPER std::optional<T> recv(const context &ctx = {})
    {
        detail::incoming<T> parcel;
        return parcel.take(weft_chan_recv(ctx, handle_.get(), parcel.wire()));
    }

    /** These never wait: false or none also if they would have to. */
    bool try_send(const T &item)
    {
        return offer(detail::outgoing<T>(item));
    }

    bool try_send(T &&item)
    {
        return offer(detail::outgoing<T>(std::move(item)));
    }

    std::optional<T> try_recv()
    {
        detail::incoming<T> parcel;
        return parcel.take(weft_chan_try_recv(handle_.get(), parcel.wire()));
    }

    /** Never waits, and may be repeated. */
    void close() noexcept
    {
        weft_chan_close(handle_.get());
    }

    size_t size() const noexcept
    {
        return weft_chan_len(handle_.get());
    }

    size_t capacity() const noexcept
    {
        return weft_chan_cap(handle_.get());
    }

    /** Its items are of T only if that is trivially copyable. */
    weft_chan *native_handle() const noexcept
    {
        return handle_.get();
    }

  private:
    bool offer(detail::outgoing<T> &&parcel)
    {
        return detail::finish_send(parcel, weft_chan_try_send(handle_.get(), parcel.wire()));
    }

    /* Destroys the items that are left. */
    struct drainer {
        void operator()(weft_chan *handle) const noexcept
        {
            if constexpr (!detail::travels_itself<T>)
                for (T *box; weft_chan_len(handle) && weft_chan_try_recv(handle, &box) == 0;)
                    delete box;
            weft_chan_free(handle);
        }
    };

    std::unique_ptr<weft_chan, drainer> handle_;
};

} // namespace weft

#endif
