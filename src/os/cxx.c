#include "os/cxx.h"
#include "os/report.h"
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <weft/error.h>

/* Weak, so that an older glibc needs no libdl. */
#pragma weak dlclose
#pragma weak dlsym
#pragma weak dladdr
#pragma weak dlerror

typedef char *demangler(const char *name, char *buffer, size_t *size, int *status);

/* NOLINTBEGIN(bugprone-reserved-identifier) */
weft__exceptions_getter __cxa_get_globals __attribute__((weak));
demangler __cxa_demangle __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

/* libstdc++'s demangler takes about 100 bytes of stack for each byte of the name, and more as it recurses. */
enum { STACK_PER_BYTE = 160, LEAST_STACK = 16 << 10 };

_Atomic(weft__exceptions_getter *) weft__get_exceptions = __cxa_get_globals;
static _Atomic(demangler *) demangle = __cxa_demangle;

/* dlopen(), without the reference to it that would make the linker warn about every static program. */
static void *open_library(const char *path, int mode)
{
    __typeof__(dlopen) *open = dlsym ? (__typeof__(dlopen) *)dlsym(RTLD_DEFAULT, "dlopen") : NULL;
    return open ? open(path, RTLD_LAZY | mode) : NULL;
}

/* Keeps the library that holds `code` loaded, and takes its demangler. */
static void keep_library_of(weft__exceptions_getter *code)
{
    Dl_info place;
    void *library = dladdr && dladdr((void *)code, &place) ? open_library(place.dli_fname, RTLD_NOLOAD) : NULL;
    if (library && !demangle)
        demangle = (demangler *)dlsym(library, "__cxa_demangle");
}

void weft_use_cxx_runtime(void *(*get_globals)(void))
{
    weft__exceptions_getter *known = weft__get_exceptions;
    if (!get_globals || get_globals == known)
        return;
    int saved = errno;
    static _Atomic bool warned;
    if (!known)
        keep_library_of(get_globals);
    if (!atomic_compare_exchange_strong(&weft__get_exceptions, &(weft__exceptions_getter *){NULL}, get_globals) &&
        weft__get_exceptions() != get_globals() && !atomic_exchange(&warned, true))
        weft__warn("the program has loaded a second C++ runtime, whose exceptions in flight do not move with their "
                   "fibers: link all C++ code to one shared runtime, or do not wait in a catch block or destructor");
    errno = saved;
}

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

typedef struct search {
    size_t after, module; /* TLS modules, by number */
    char path[PATH_MAX];
} search;

/* A C++ runtime has thread-local variables, as few libraries do. */
static int find_next_module(struct dl_phdr_info *info, size_t size, void *arg)
{
    (void)size;
    search *next = arg;
    if (info->dlpi_name[0] && info->dlpi_tls_modid > next->after && info->dlpi_tls_modid < next->module) {
        next->module = info->dlpi_tls_modid;
        (void)snprintf(next->path, sizeof next->path, "%s", info->dlpi_name);
    }
    return 0;
}

/* dlopen() must not be called from within dl_iterate_phdr(), so this takes one library at a time. */
static void search_libraries(void)
{
    for (search next = {0}; !weft__get_exceptions; next.after = next.module) {
        next.module = SIZE_MAX;
        dl_iterate_phdr(find_next_module, &next);
        if (next.module == SIZE_MAX)
            break;
        void *library = open_library(next.path, RTLD_NOLOAD);
        if (library) {
            weft_use_cxx_runtime((weft__exceptions_getter *)dlsym(library, "__cxa_get_globals"));
            dlclose(library);
        }
    }
    dlerror();
}

void weft__look_for_cxx(void)
{
    static _Atomic unsigned long long searched;
    if (weft__get_exceptions || !dlsym)
        return;
    unsigned long long loaded = 0;
    dl_iterate_phdr(read_load_count, &loaded);
    if (loaded == searched)
        return;
    int saved = errno;
    search_libraries();
    searched = loaded;
    errno = saved;
}

/* The linker drops libstdc++ from a C++ program that calls none of it. */
static void load_demangler(void)
{
    static _Atomic bool tried;
    void *library = atomic_exchange(&tried, true) ? NULL : open_library("libstdc++.so.6", RTLD_LOCAL);
    if (library)
        demangle = (demangler *)dlsym(library, "__cxa_demangle");
}

/* weft.hpp runs a callable F through a member of weft::detail::task<F>, of which a reader needs only the F. */
static char *unwrap(char *name)
{
    static const char wrapper[] = "weft::detail::task<";
    if (!name || strncmp(name, wrapper, sizeof wrapper - 1) != 0)
        return name;
    const char *callable = name + sizeof wrapper - 1;
    const char *end = strrchr(callable, '>');
    size_t length = end ? (size_t)(end - callable) - (end[-1] == ' ') : strlen(callable);
    memmove(name, callable, length);
    name[length] = '\0';
    return name;
}

char *weft__demangle(const char *name, const char *stack_low)
{
    size_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack_low;
    if (strncmp(name, "_Z", 2) != 0 || room < LEAST_STACK + STACK_PER_BYTE * strlen(name))
        return NULL;
    if (!demangle)
        load_demangler();
    return demangle ? unwrap(demangle(name, NULL, NULL, NULL)) : NULL;
}
