/* Starting a program as vfork() and execve() do, at a cost that does not grow with this process's memory.
 *
 * posix_spawn() does the same, but only a recent glibc lets it close the other descriptors. And where vfork is emulated
 * by fork, under Valgrind and qemu, it returns before the child is ready, and misses its errors. */
#ifndef WEFT_OS_SPAWN_H
#define WEFT_OS_SPAWN_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct weft__program {
    const char *path, *directory; /* NULL is the current one */
    const char *const *argv, *const *environment;
    const int *fds; /* the sources of its only descriptors, none of them below `fd_count` */
    int fd_count;
    bool new_session;
} weft__program;

/* Blocks until the program is loaded. The caller has blocked all signals; the program starts with none blocked or
 * ignored. Returns the child's id, or -errno (-ENOTDIR for a missing directory). `*pidfd`, which starts out negative,
 * is the caller's to close unless it still is. */
pid_t weft__spawn_program(const weft__program *program, int *pidfd);

/* For a child that another has reaped, as the kernel does if SIGCHLD is ignored: its status, from Linux 6.15; or -1.
 * It may block for a moment. */
int weft__status_of_reaped(int pidfd);

#endif
