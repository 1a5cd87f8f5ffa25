/* Child processes. Waiting for one takes no thread, and SIGCHLD and the program's other children are left alone.
 *
 * `argv[0]` is looked for in the absolute folders of this program's PATH, unless it has a slash; no shell is used. A
 * child starts with no signal blocked or ignored, and with only the descriptors that its options name. It leads a
 * session and a process group of its own. If SIGINT, SIGTERM, SIGHUP or SIGQUIT ends this program for want of a
 * handler, each such group gets that signal too.
 *
 * A `status` is that of waitpid(), for WIFEXITED() and its kin, or -1 if there is none. It may be NULL. If SIGCHLD is
 * ignored, or other code has reaped the child, a wait returns -ECHILD once the child has ended; but from Linux 6.15
 * it still gets the status. */
#ifndef WEFT_PROCESS_H
#define WEFT_PROCESS_H

#include <sys/types.h>
#include <sys/wait.h>
#include <weft/time.h>

typedef struct weft_process weft_process;

typedef enum weft_stdio_kind {
    WEFT_STDIO_DEFAULT, /**< /dev/null for input, and this program's own for output and errors. */
    WEFT_STDIO_NULL,    /**< /dev/null. */
    WEFT_STDIO_INHERIT, /**< This program's own. */
    WEFT_STDIO_FD,      /**< A copy of `fd`. */
    WEFT_STDIO_PIPE,    /**< See weft_process_pipe(). Not for weft_process_run(). */
    WEFT_STDIO_MERGE,   /**< For errors only: the same as the child's output. */
} weft_stdio_kind;

/** One of a child's three standard streams. */
typedef struct weft_stdio {
    weft_stdio_kind kind;
    int fd; /**< For WEFT_STDIO_FD. To set it and no `kind` is an error. */
} weft_stdio;

/** What a child wrote, also after an error. A NUL follows it. Pass `data` to free(); it is NULL only if the child
 *  could not be started. */
typedef struct weft_capture {
    char *data;
    size_t size;
} weft_capture;

/** Zero means the default. */
typedef struct weft_process_options {
    const char *directory;          /**< Where the child starts, and a relative `argv[0]` with a slash is found. */
    const char *const *environment; /**< Changes, up to a NULL: "NAME=value" sets, and "NAME" removes. The last wins. */
    bool clear_environment;         /**< They apply to an empty environment, rather than to this program's. */
    /** The child stays in this program's process group, so it can prompt on the terminal, and gets Ctrl-C and Ctrl-Z
     *  from there. What would go to its group then goes to the child alone. */
    bool foreground;
    weft_stdio in, out, err;
    const int *extra_fds; /**< Copies of these become the child's descriptors 3, 4 and so on. */
    size_t extra_fd_count;
    weft_duration grace; /**< From SIGTERM to SIGKILL. Default one second; none if negative. */

    /* For weft_process_run() only. Each of the three pointers takes the place of `in`, `out` or `err`. */
    const void *input; /**< The child need not read it all. */
    size_t input_size;
    weft_capture *capture_out, *capture_err;
    size_t capture_limit; /**< For each of the two. Default 16 MiB. */
    uint64_t reserved[8];
} weft_process_options;

/** Starts a child, and waits until it has ended and what is captured has been closed, by its own children too.
 *  A cancellation, or output past the limit, first ends it as weft_process_free() does.
 *  Returns 0 however the child ended, so look at `*status`; the context's error; -EMSGSIZE at the limit; -ECHILD; or
 *  an error of weft_process_start(). */
WEFT_API int weft_process_run(weft_ctx *ctx, const char *const argv[], const weft_process_options *options,
                              int *status);

/** Starts a child, and waits only until its program is loaded. `ctx` has no effect afterwards.
 *  Returns 0 with a process that the caller owns. Otherwise `*process` is NULL, and the result is the context's error;
 *  -ENOENT, -EACCES, -ENOEXEC or another error of execve(); -ENOTDIR if there is no such `directory`; -EBADF or
 *  -EINVAL for bad options; -ENOTSUP in a simulation; or another -errno. */
WEFT_API int weft_process_start(weft_ctx *ctx, const char *const argv[], const weft_process_options *options,
                                weft_process **process);

/** The child's id. */
WEFT_API pid_t weft_process_id(const weft_process *process);

/** Lends out this end of the pipe to the child's descriptor `stream`, which is 0, 1 or 2; or returns -EBADF. Give it to
 *  a weft_reader, a weft_writer or another child. It stays open after a wait, so nothing unread is lost. */
WEFT_API int weft_process_pipe(const weft_process *process, int stream);

/** Closes that pipe, if it is open. This is how a child's input ends. No call may be using it. */
WEFT_API void weft_process_close_pipe(weft_process *process, int stream);

/** These send a signal to the child, or to its process group. They wait only for a lock.
 *  They return 0, -ESRCH once the child has been reaped, or another -errno. */
WEFT_API int weft_process_signal(weft_process *process, int number);
WEFT_API int weft_process_signal_group(weft_process *process, int number);

/** Waits for the child to end, and reaps it. Any number of callers may, at any time. A cancellation leaves the child
 *  running. Returns 0 with `*status`, the context's error, or -ECHILD. */
WEFT_API int weft_process_wait(weft_ctx *ctx, weft_process *process, int *status);

/** Closes the pipes, and frees the process. Unless a wait has reaped the child, its group first gets SIGTERM, and what
 *  is left of it after the grace gets SIGKILL. This waits for their end, and reaps the child. */
WEFT_API void weft_process_free(weft_process *process);

#endif
