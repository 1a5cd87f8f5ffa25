#include "next.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* If a sanitizer is linked into the same file as this code, our definitions replace its interceptors, and it would miss
 * every lock. So we call its interceptors in place of libc's functions. The references are hidden, so they do not find
 * interceptors in other files, which already run before ours. */
#define DECLARE_INTERCEPTOR(name) extern void __interceptor_##name(void) __attribute__((weak, visibility("hidden")));
WEFT__EACH_FUNCTION(DECLARE_INTERCEPTOR)

#define DESCRIBE(name) {#name, __interceptor_##name},
static const struct {
    const char *name;
    void (*interceptor)(void);
} functions[WEFT__FUNCTIONS] = {WEFT__EACH_FUNCTION(DESCRIBE)};

_Atomic(void *) weft__posix_next_functions[WEFT__FUNCTIONS];

static void *look_up(weft__function function)
{
    void *found = (void *)functions[function].interceptor;
    if (!found)
        found = dlsym(RTLD_NEXT, functions[function].name);
    weft__posix_next_functions[function] = found;
    return found;
}

void *weft__posix_find_next(weft__function function)
{
    void *found = look_up(function);
    if (!found) {
        fprintf(stderr, "weft: weft-posix cannot find libc's %s(): link libc dynamically, and after weft-posix\n",
                functions[function].name);
        abort();
    }
    return found;
}

/* dlsym() is safe neither in a signal handler nor on a small stack. Only earlier constructors look up on demand. */
__attribute__((constructor)) static void look_up_all(void)
{
    for (weft__function function = 0; function < WEFT__FUNCTIONS; function++)
        look_up(function);
}
