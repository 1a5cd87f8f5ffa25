/* Errors are return values: 0 is success, -errno comes from the system, weft's own codes lie below -4095, and
 * positive values belong to your tasks. */
#ifndef WEFT_ERROR_H
#define WEFT_ERROR_H

#include <errno.h>
#include <weft/base.h>

#define WEFT_ECANCELED (-4096) /**< The context was cancelled. */
#define WEFT_EDEADLINE (-4097) /**< The context's deadline passed. */
#define WEFT_ECLOSED (-4098)   /**< The object was closed. */
#define WEFT_EAGAIN (-4099)    /**< A try form would have had to wait. */
#define WEFT_EFULL (-4100)     /**< Refused because of overload. */
#define WEFT_EPANIC (-4101)    /**< The task panicked. */
#define WEFT_EDEADLOCK (-4102) /**< The wait could never end. */
#define WEFT_ENOHOST (-4103)   /**< The host name does not exist. */
#define WEFT_EOF (-4104)       /**< The stream has ended. */

/* From weft-tls, whose weft_tls_strerror() says more. */
#define WEFT_ETLS (-4120)       /**< The peer refused, or broke the protocol. */
#define WEFT_EUNTRUSTED (-4121) /**< The peer's certificate does not lead to a trusted one. */
#define WEFT_EWRONGNAME (-4122) /**< The peer's certificate is for another name. */
#define WEFT_EEXPIRED (-4123)   /**< A certificate of the peer's has expired, or is not valid yet. */
#define WEFT_ETRUNCATED (-4124) /**< The stream was cut before its proper end. */

/* From weft-http. */
#define WEFT_EURL (-4140)      /**< The text is not a usable http or https URL. */
#define WEFT_EHTTP (-4141)     /**< The peer broke the rules of HTTP. */
#define WEFT_ETOOLARGE (-4142) /**< A part of a message is past its limit. */
#define WEFT_EENCODING (-4143) /**< A compressed body cannot be decoded. */
#define WEFT_EPROXY (-4144)    /**< The proxy refused, or broke its protocol. */
#define WEFT_EREDIRECT (-4145) /**< Redirects go on too long, or lead to no usable URL. */
#define WEFT_EPARTIAL (-4146)  /**< The server sent a part, where the whole was asked for. */
#define WEFT_EDENIED (-4147)   /**< The address is not allowed. */
#define WEFT_ENOANSWER (-4148) /**< The connection ended before any answer. */
#define WEFT_ERESET (-4149)    /**< The peer reset the HTTP/2 stream. */
#define WEFT_EREFUSED (-4150)  /**< The server turned the request away without processing it. */
#define WEFT_EDNS (-4151)      /**< A look-up failed, though the name may exist. */

/** Describes any code. The text is static, and never NULL. */
WEFT_API const char *weft_strerror(int code);

/** The address of the running thread's errno, looked up anew on every call. */
WEFT_API int *weft_errno_location(void);

/* Compilers keep libc's address of errno across calls, but a fiber may come back from a wait on another thread.
 * Define WEFT_KEEP_ERRNO to leave the macro alone. */
#ifndef WEFT_KEEP_ERRNO
#undef errno
#define errno (*weft_errno_location())
#endif

#endif
