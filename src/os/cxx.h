/* The C++ runtime, if the process has one. weft does not link to it, and dlopen() may bring it in at any time. The
 * first one that is found is used from then on, and is kept loaded. */
#ifndef WEFT_OS_CXX_H
#define WEFT_OS_CXX_H

#include "os/cpu.h"

/* What it keeps for each thread about exceptions in flight (the Itanium ABI's __cxa_eh_globals). */
typedef struct weft__exceptions {
    void *caught;
    unsigned uncaught;
} weft__exceptions;

/* Returns those of the calling thread. It is NULL until a runtime is found. */
typedef void *weft__exceptions_getter(void);
extern _Atomic(weft__exceptions_getter *) weft__get_exceptions WEFT__HIDDEN;

/* Searches what has been loaded since the last call. It takes the loader's locks, so hold none of weft's. */
void weft__look_for_cxx(void);

/* The name as its author wrote it, to be freed; or NULL if it is not mangled, or cannot be told. The demangler keeps
 * its tables on the stack, so it is not called if that may have too little room above `stack_low`. */
char *weft__demangle(const char *name, const char *stack_low);

#endif
