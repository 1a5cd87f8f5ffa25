/* Stream sockets. Addresses are as in weft/socket.h. */
#ifndef WEFT_CXX_SOCKET_HPP
#define WEFT_CXX_SOCKET_HPP

#include <string_view>
#include <weft/cxx/context.hpp>
#include <weft/socket.h>

namespace weft
{

/** A connection or a listener. It can be moved, and its destructor closes it. */
class socket
{
  public:
    /** Takes over `owned`. Without one, it can only be assigned to. */
    explicit socket(weft_socket *owned = nullptr) noexcept : handle_(owned)
    {
    }

    /** Waits for a connection. */
    WEFT__WRAPPER static socket dial(const context &ctx, const std::string &address)
    {
        return open(weft_socket_dial, ctx, address);
    }

    WEFT__WRAPPER static socket dial(const std::string &address)
    {
        return dial({}, address);
    }

    /** Waits only to look up a name. */
    WEFT__WRAPPER static socket listen(const context &ctx, const std::string &address)
    {
        return open(weft_socket_listen, ctx, address);
    }

    WEFT__WRAPPER static socket listen(const std::string &address)
    {
        return listen({}, address);
    }

    /** Waits for the listener's next connection. */
    WEFT__WRAPPER socket accept(const context &ctx = {})
    {
        weft_socket *accepted;
        check(weft_socket_accept(ctx, handle_.get(), &accepted));
        return socket(accepted);
    }

    /** Waits for at least one byte, and returns how many it read: 0 at the end of the stream. */
    WEFT__WRAPPER size_t read(const context &ctx, void *buffer, size_t size)
    {
        size_t count;
        check(weft_socket_read(ctx, handle_.get(), buffer, size, &count));
        return count;
    }

    WEFT__WRAPPER size_t read(void *buffer, size_t size)
    {
        return read({}, buffer, size);
    }

    /** Writes all of `bytes`, waiting for room. */
    WEFT__WRAPPER void write(const context &ctx, std::string_view bytes)
    {
        check(weft_socket_write(ctx, handle_.get(), bytes.data(), bytes.size(), nullptr));
    }

    WEFT__WRAPPER void write(std::string_view bytes)
    {
        write({}, bytes);
    }

    /** Ends the outgoing stream; reading goes on. */
    void close_write()
    {
        check(weft_socket_close_write(handle_.get()));
    }

    /** Calls that wait on it, and later ones, throw WEFT_ECLOSED. Never waits. */
    void close() noexcept
    {
        weft_socket_close(handle_.get());
    }

    std::string local_address() const
    {
        return address_by(weft_socket_local_address);
    }

    std::string peer_address() const
    {
        return address_by(weft_socket_peer_address);
    }

    /** For example for weft_tls_connect(), after which the calls above carry plain text. */
    weft_socket *native_handle() const noexcept
    {
        return handle_.get();
    }

  private:
    WEFT__WRAPPER static socket open(decltype(weft_socket_dial) *how, weft_ctx *ctx, const std::string &address)
    {
        weft_socket *opened = nullptr;
        if (int code = address.find('\0') == address.npos ? how(ctx, address.c_str(), &opened) : -EINVAL)
            detail::fail(code, address);
        return socket(opened);
    }

    std::string address_by(decltype(weft_socket_local_address) *how) const
    {
        char text[WEFT_ADDRESS_SIZE];
        check(how(handle_.get(), text));
        return text;
    }

    std::unique_ptr<weft_socket, detail::freer<weft_socket_free>> handle_;
};

} // namespace weft

#endif
