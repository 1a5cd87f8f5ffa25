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
