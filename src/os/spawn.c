/* Until the exec, the child runs on its parent's stack and thread-local storage. So it calls nothing of libc's, whose
 * functions may be wrapped by a sanitizer or by weft-posix, and this file is built without sanitizers. */
#include "os/spawn.h"
#include "os/cpu.h"
#include "os/futex.h"
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's, which older headers lack. */
enum { PIDFD_OPEN_CALL = 434, CLOSE_RANGE_CALL = 436, RANGE_CLOEXEC = 4, WITH_PIDFD = 0x1000, LAST_SIGNAL = 64 };

typedef struct attempt {
    const weft__program *program;
    int report[2]; /* a pipe for the error, in case memory is not shared */
    volatile bool shares_memory;
    volatile int err;
} attempt;

/* Returns the result or -errno. */
WEFT__INLINE long system_call(long number, long a, long b, long c, long d)
{
#ifdef __x86_64__
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = 0;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = 0;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    return x0;
#endif
}

/* Linux before 5.11 has no call for this. */
static void close_listed_on_exec(int first)
{
    enum { LENGTH_AT = 16, NAME_AT = 19 }; /* in a linux_dirent64 */
    long folder = system_call(SYS_openat, AT_FDCWD, (long)"/proc/self/fd", O_RDONLY | O_CLOEXEC, 0);
    _Alignas(8) char entries[256] = "";
    for (long size; (size = system_call(SYS_getdents64, folder, (long)entries, sizeof entries, 0)) > 0;) {
        for (char *entry = entries; entry < entries + size; entry += *(uint16_t *)(void *)(entry + LENGTH_AT)) {
            long fd = 0;
            for (const char *digit = entry + NAME_AT; *digit >= '0'; digit++)
                fd = 10 * fd + (*digit - '0');
            if (fd >= first)
                system_call(SYS_fcntl, fd, F_SETFD, FD_CLOEXEC, 0);
        }
    }
}

static void reset_signals(void)
{
    static const uint64_t default_action[4], no_signals;
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (number != SIGKILL && number != SIGSTOP)
            system_call(SYS_rt_sigaction, number, (long)default_action, 0, sizeof no_signals);
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&no_signals, 0, sizeof no_signals);
}

/* Returns only an error. */
static long execute(const weft__program *program)
{
    long result = program->new_session ? system_call(SYS_setsid, 0, 0, 0, 0) : 0;
    for (int i = 0; i < program->fd_count && result >= 0; i++)
        result = system_call(SYS_dup3, program->fds[i], i, 0, 0);
    if (result >= 0 && program->directory)
        result = system_call(SYS_chdir, (long)program->directory, 0, 0, 0);
    if (result < 0)
        return result == -ENOENT ? -ENOTDIR : result;
    if (system_call(CLOSE_RANGE_CALL, program->fd_count, UINT32_MAX, RANGE_CLOEXEC, 0) != 0)
        close_listed_on_exec(program->fd_count);
    reset_signals();
    result = system_call(SYS_execve, (long)program->path, (long)program->argv, (long)program->environment, 0);
    return result == -ENOTDIR ? -ENOENT : result;
}

static __attribute__((noinline, noreturn)) void be_the_child(attempt *self)
{
    self->shares_memory = true;
    self->err = (int)execute(self->program);
    system_call(SYS_write, self->report[1], (long)&self->err, sizeof self->err, 0);
    for (;;)
        system_call(SYS_exit_group, 127, 0, 0, 0);
}

/* The child never returns from this frame, which the parent still needs. */
static __attribute__((noinline)) pid_t make_child(attempt *self, int *pidfd)
{
    long flags = CLONE_VM | CLONE_VFORK | SIGCHLD | (pidfd ? WITH_PIDFD : 0);
    long id = system_call(SYS_clone, flags, 0, (long)pidfd, 0);
    if (id == 0)
        be_the_child(self);
    return (pid_t)id;
}

pid_t weft__spawn_program(const weft__program *program, int *pidfd)
{
    attempt self = {.program = program};
    if (pipe2(self.report, O_CLOEXEC) != 0)
        return -errno;
    int low_end = self.report[1];
    self.report[1] = fcntl(low_end, F_DUPFD_CLOEXEC, program->fd_count);
    close(low_end);
    pid_t id = self.report[1] < 0 ? -EMFILE : make_child(&self, pidfd);
    /* qemu does not know the flag. */
    if (id == -EINVAL && (id = make_child(&self, NULL)) > 0)
        *pidfd = (int)system_call(PIDFD_OPEN_CALL, id, 0, 0, 0);
    /* A clone that fails late, as at a cgroup's limit on tasks, has stored a number that it then gives back. */
    if (id < 0)
        *pidfd = -1;
    if (self.report[1] >= 0)
        close(self.report[1]);
    /* Read the pipe only if memory is not shared: a fork() on another thread could keep it open. */
    if (id > 0 && !self.shares_memory)
        system_call(SYS_read, self.report[0], (long)&self.err, sizeof self.err, 0);
    close(self.report[0]);
    if (!self.err)
        return id;
    system_call(SYS_wait4, id, 0, 0, 0);
    return self.err;
}

int weft__status_of_reaped(int pidfd)
{
    enum { EXIT_INFO = 8, MAX_TRIES = 100 };
    /* The kernel records the status a moment after waitpid() has begun to fail. */
    for (int tries = 0; tries < MAX_TRIES; tries++, weft__thread_sleep(WEFT_MS)) {
        struct pidfd_facts {
            uint64_t mask;
            uint32_t unused[13];
            int32_t status;
        } facts = {.mask = EXIT_INFO};
        long err = system_call(SYS_ioctl, pidfd, _IOWR(0xff, 11, struct pidfd_facts), (long)&facts, 0);
        if (!err && facts.mask & EXIT_INFO)
            return facts.status;
        if (err && err != -ESRCH)
            break;
    }
    return -1;
}
