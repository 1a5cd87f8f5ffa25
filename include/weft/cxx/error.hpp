/* weft's error codes as exceptions. */
#ifndef WEFT_CXX_ERROR_HPP
#define WEFT_CXX_ERROR_HPP

#include <new>
#include <string>
#include <system_error>
#include <weft/error.h>

/* Not for direct use. Dumps name the function that calls the C library, so a wrapper leaves no frame, even at -O0. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define WEFT__WRAPPER __attribute__((__always_inline__)) inline

namespace weft
{

/** Its values are weft's codes. Those from the system compare equal to their std::errc. */
inline const std::error_category &category() noexcept
{
    struct codes final : std::error_category {
        const char *name() const noexcept override
        {
            return "weft";
        }
        std::string message(int code) const override
        {
            return weft_strerror(code);
        }
        std::error_condition default_error_condition(int code) const noexcept override
        {
            bool is_errno = code < 0 && code > WEFT_ECANCELED;
            return is_errno ? std::error_condition(-code, std::generic_category()) : std::error_condition(code, *this);
        }
    };
    /* Never destroyed, since fibers run on while the process exits. */
    alignas(codes) static char storage[sizeof(codes)];
    static const codes *const instance = new (storage) codes;
    return *instance;
}

class error : public std::system_error
{
  public:
    explicit error(int code) : system_error(code, category())
    {
    }
    error(int code, const std::string &subject) : system_error(code, category(), subject)
    {
    }
};

/** The context has ended: the code is WEFT_ECANCELED or WEFT_EDEADLINE. */
class cancelled : public error
{
  public:
    using error::error;
};

namespace detail
{

/* `subject` is nothing, or a text. */
template <class... Subject> [[noreturn]] void fail(int code, const Subject &...subject)
{
    if (code == WEFT_ECANCELED || code == WEFT_EDEADLINE)
        throw cancelled(code, subject...);
    throw error(code, subject...);
}

template <class T> T *allocated(T *object)
{
    if (!object)
        throw std::bad_alloc();
    return object;
}

/* The deleter of a C object. */
template <auto Free> struct freer {
    template <class T> WEFT__WRAPPER void operator()(T *object) const noexcept
    {
        Free(object);
    }
};

} // namespace detail

/** Throws unless `code`, the result of a C call, is 0. */
inline void check(int code)
{
    if (code)
        detail::fail(code);
}

} // namespace weft

#endif
