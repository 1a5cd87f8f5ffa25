#include "os/memory.h"
#include "os/file.h"
#include "os/valgrind.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/error.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum { HUGE_PAGE = 2 << 20, DEFAULT_MAX_MAPPINGS = 65530 };

static bool advise(void *address, size_t size, int advice)
{
    int saved = errno;
    bool taken = madvise(address, size, advice) == 0;
    errno = saved;
    return taken;
}

static void *map(size_t size, int flags)
{
    int saved = errno;
    void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    errno = saved;
    return address == MAP_FAILED ? NULL : address;
}

void *weft__map(size_t size)
{
    void *address = map(size, 0);
    if (address && size >= HUGE_PAGE)
        advise(address, size, MADV_HUGEPAGE);
    return address;
}

void *weft__map_sparse(size_t size)
{
    void *address = map(size, MAP_NORESERVE | MAP_STACK);
    if (address)
        advise(address, size, MADV_NOHUGEPAGE);
    return address;
}

void weft__unmap(void *address, size_t size)
{
    int saved = errno;
    munmap(address, size);
    errno = saved;
}

void weft__discard(void *address, size_t size)
{
    advise(address, size, MADV_DONTNEED);
}

/* Emulators report success for advice that they ignore, so see whether the kernel itself can read the guard. */
static bool faults(const void *address)
{
    int saved = errno;
    bool faulted = access(address, F_OK) < 0 && errno == EFAULT;
    errno = saved;
    return faulted;
}

bool weft__guard_in_place(void *address, size_t size)
{
    static _Atomic bool proven;
    /* Valgrind takes such a guard for readable memory, and crashes on it. */
    if (RUNNING_ON_VALGRIND || !advise(address, size, MADV_GUARD_INSTALL))
        return false;
    if (!proven)
        proven = faults(address);
    return proven;
}

bool weft__guard_by_splitting(void *address, size_t size)
{
    int saved = errno;
    bool guarded = mprotect(address, size, PROT_NONE) == 0;
    errno = saved;
    return guarded;
}

size_t weft__max_mappings(void)
{
    char text[32];
    return weft__read_file("/proc/sys/vm/max_map_count", text, sizeof text) ? strtoul(text, NULL, 10)
                                                                            : DEFAULT_MAX_MAPPINGS;
}
