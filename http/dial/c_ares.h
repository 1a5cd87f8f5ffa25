/* c-ares, from 1.18 on. Later versions deprecate the only calls that earlier ones have. */
#ifndef WEFT_HTTP_DIAL_C_ARES_H
#define WEFT_HTTP_DIAL_C_ARES_H

#include <sys/select.h> /* which c-ares needs first */

#define CARES_NO_DEPRECATED
#include <ares.h>

#endif
