/* Waiting for the first of several things. Make the cases within the call, since they borrow their arguments:
 *
 *     weft::select(ctx, weft::on_recv(jobs, [&](std::optional<job> next) { ... }),
 *                       weft::on_timeout(1s, [&] { ... })); */
#ifndef WEFT_CXX_SELECT_HPP
#define WEFT_CXX_SELECT_HPP

#include <weft/cxx/channel.hpp>
#include <weft/cxx/socket.hpp>
#include <weft/select.h>
#include <weft/timer.h>

namespace weft
{
namespace detail
{

/* A case has describe(), which sees all cases and gives its C form, and fire(), which gets the result of that. Between
 * them, the chosen case is settled and then all are withdrawn. So an item that was not sent is back before a handler
 * runs. */
template <class Case> struct select_case {
    /** Switches the case off unless `condition` holds. */
    Case &&only_if(bool condition) &&noexcept
    {
        is_on = condition;
        return static_cast<Case &&>(*this);
    }

    void settle(int) noexcept
    {
    }

    void withdraw() noexcept
    {
    }

    bool is_on = true;
};

template <class T, class F> struct recv_case : select_case<recv_case<T, F>> {
    recv_case(weft_chan *from, F &given) : chan(from), then(given)
    {
    }

    template <class... Cases> weft_case describe(Cases &...) noexcept
    {
        return weft_case_recv(chan, parcel.wire());
    }

    void fire(int result)
    {
        then(parcel.take(result));
    }

    weft_chan *chan;
    F &then;
    incoming<T> parcel;
};

template <class T, class Item, class F> struct send_case : select_case<send_case<T, Item, F>> {
    send_case(weft_chan *to, Item &&what, F &given) : chan(to), item(std::forward<Item>(what)), then(given)
    {
    }

    /* An item can be moved only once, so the cases that offer the same one share a parcel. */
    template <class G> void share(send_case<T, Item, G> &other) noexcept
    {
        if (other.parcel && std::addressof(other.item) == std::addressof(item))
            offered = &*other.parcel;
    }

    template <class Other> void share(Other &) noexcept
    {
    }

    template <class... Cases> weft_case describe(Cases &...all)
    {
        offered = nullptr;
        (share(all), ...);
        if (!offered)
            offered = &parcel.emplace(std::forward<Item>(item));
        return weft_case_send(chan, offered->wire());
    }

    void settle(int result) noexcept
    {
        if (offered && result == 0)
            offered->was_sent();
    }

    void withdraw() noexcept
    {
        parcel.reset();
    }

    void fire(int result)
    {
        if (result != WEFT_ECLOSED)
            check(result);
        then(result == 0);
    }

    weft_chan *chan;
    Item &&item;
    F &then;
    std::optional<outgoing<T>> parcel;
    outgoing<T> *offered = nullptr;
};

template <class F> struct socket_case : select_case<socket_case<F>> {
    socket_case(weft_socket *watched, int wanted, F &given) : socket(watched), events(wanted), then(given)
    {
    }

    template <class... Cases> weft_case describe(Cases &...) const noexcept
    {
        return weft_case_socket(socket, events);
    }

    void fire(int result)
    {
        check(result);
        then();
    }

    weft_socket *socket;
    int events;
    F &then;
};

template <class F> struct timeout_case : select_case<timeout_case<F>> {
    WEFT__WRAPPER timeout_case(weft_duration delay, F &given) : timer(allocated(weft_timer_new(delay))), then(given)
    {
    }

    template <class... Cases> weft_case describe(Cases &...) const noexcept
    {
        return weft_case_recv(weft_timer_chan(timer.get()), nullptr);
    }

    void fire(int)
    {
        then();
    }

    std::unique_ptr<weft_timer, freer<weft_timer_free>> timer;
    F &then;
};

template <class Case> constexpr bool is_case = std::is_base_of_v<select_case<std::decay_t<Case>>, std::decay_t<Case>>;

/* Returns the index of the case that fired, or an error. */
template <bool Waits, class... Cases> WEFT__WRAPPER int choose(weft_ctx *ctx, Cases &...cases)
{
    weft_case all[] = {(cases.is_on ? cases.describe(cases...) : weft_case{})...};
    int chosen = Waits ? weft_select(ctx, all, sizeof...(cases)) : weft_try_select(all, sizeof...(cases));
    int index = 0;
    ((index++ == chosen ? cases.settle(all[chosen].err) : void()), ...);
    (cases.withdraw(), ...);
    index = 0;
    ((index++ == chosen ? cases.fire(all[chosen].err) : void()), ...);
    return chosen;
}

} // namespace detail

/** `then` gets what recv() would return. */
template <class T, class F> auto on_recv(channel<T> &from, F &&then)
{
    return detail::recv_case<T, F>(from.native_handle(), then);
}

/** `then` gets what send() would return. Unless it is sent, the item stays the caller's, as there. */
template <class T, class F> auto on_send(channel<T> &to, const typename channel<T>::value_type &item, F &&then)
{
    return detail::send_case<T, const T &, F>(to.native_handle(), item, then);
}

template <class T, class F> auto on_send(channel<T> &to, typename channel<T>::value_type &&item, F &&then)
{
    return detail::send_case<T, T, F>(to.native_handle(), std::move(item), then);
}

/** `then` takes no argument, and runs when a read, or an accept, would not wait. */
template <class F> auto on_readable(socket &watched, F &&then)
{
    return detail::socket_case<F>(watched.native_handle(), WEFT_READABLE, then);
}

template <class F> auto on_writable(socket &watched, F &&then)
{
    return detail::socket_case<F>(watched.native_handle(), WEFT_WRITABLE, then);
}

template <class Rep, class Period, class F>
WEFT__WRAPPER auto on_timeout(std::chrono::duration<Rep, Period> delay, F &&then)
{
    return detail::timeout_case<F>(to_duration(delay), then);
}

/** Waits until a case can proceed, performs exactly that one, runs its handler, and returns its index. */
template <class... Cases> WEFT__WRAPPER size_t select(const context &ctx, Cases &&...cases)
{
    int chosen = detail::choose<true>(ctx, cases...);
    if (chosen < 0)
        detail::fail(chosen);
    return static_cast<size_t>(chosen);
}

template <class First, class... Cases, class = std::enable_if_t<detail::is_case<First>>>
WEFT__WRAPPER size_t select(First &&first, Cases &&...cases)
{
    return weft::select(context(), first, cases...);
}

/** The same without waiting: none if no case is ready. */
template <class... Cases> std::optional<size_t> try_select(Cases &&...cases)
{
    int chosen = detail::choose<false>(nullptr, cases...);
    return chosen < 0 ? std::nullopt : std::optional<size_t>(chosen);
}

} // namespace weft

#endif
