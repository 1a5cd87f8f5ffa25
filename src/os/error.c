#define WEFT_KEEP_ERRNO
#include <string.h>
#include <weft/error.h>

/* The assembly keeps link-time optimisation from finding that the result is constant. */
__attribute__((noinline)) int *weft_errno_location(void)
{
    __asm__ volatile("" : : : "memory");
    return &errno;
}

const char *weft_strerror(int code)
{
    switch (code) {
    case 0:
        return "success";
    case WEFT_ECANCELED:
        return "cancelled";
    case WEFT_EDEADLINE:
        return "deadline exceeded";
    case WEFT_ECLOSED:
        return "closed";
    case WEFT_EAGAIN:
        return "would have to wait";
    case WEFT_EFULL:
        return "overloaded";
    case WEFT_EPANIC:
        return "task panicked";
    case WEFT_EDEADLOCK:
        return "deadlock";
    case WEFT_ENOHOST:
        return "no such host";
    case WEFT_EOF:
        return "end of the stream";
    case WEFT_ETLS:
        return "TLS protocol error or refusal";
    case WEFT_EUNTRUSTED:
        return "certificate is not from a trusted issuer";
    case WEFT_EWRONGNAME:
        return "certificate does not match the host name";
    case WEFT_EEXPIRED:
        return "certificate has expired or is not yet valid";
    case WEFT_ETRUNCATED:
        return "stream truncated";
    case WEFT_EURL:
        return "not a usable URL";
    case WEFT_EHTTP:
        return "HTTP protocol error";
    case WEFT_ETOOLARGE:
        return "message too large";
    case WEFT_EENCODING:
        return "bad content encoding";
    case WEFT_EPROXY:
        return "proxy failure";
    case WEFT_EREDIRECT:
        return "bad redirect";
    case WEFT_EPARTIAL:
        return "partial content that was not asked for";
    case WEFT_EDENIED:
        return "address not allowed";
    case WEFT_ENOANSWER:
        return "connection closed without an answer";
    case WEFT_ERESET:
        return "stream reset by the peer";
    case WEFT_EREFUSED:
        return "request refused unprocessed";
    case WEFT_EDNS:
        return "name look-up failed";
    default:
        if (code > 0)
            return "error defined by the task";
        /* For a number that libc does not know, strerror() makes a text that does not last. Linux skips two. */
        return code >= -EHWPOISON && code != -41 && code != -58 ? strerror(-code) : "unknown error";
    }
}
