#include "io/fd_io.h"
#include "sync/context.h"
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/fd.h>

static bool should_retry(int err)
{
    return err == -EAGAIN || err == -EINTR;
}

int weft__fd_read(weft_ctx *ctx, int fd, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    int flags = fcntl(fd, F_GETFL);
    /* The wrong end of a pipe would never be ready. */
    if (flags < 0 || (flags & O_ACCMODE) == O_WRONLY)
        return -EBADF;
    int err;
    weft__ctx_hold(ctx);
    do {
        err = weft_fd_wait(ctx, fd, WEFT_READABLE);
        ssize_t received = err ? 0 : read(fd, buffer, size);
        if (received < 0)
            err = -errno;
        else
            *count = (size_t)received;
    } while (should_retry(err));
    weft__ctx_drop(ctx);
    return err;
}

/* Returns the count or -errno. SIGPIPE goes to the writing thread, so it is blocked there, and taken if it came. */
static ssize_t write_without_sigpipe(int fd, const void *data, size_t size)
{
    sigset_t only, before, pending;
    sigemptyset(&only);
    sigaddset(&only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    bool was_pending = sigismember(&before, SIGPIPE) && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE);
    ssize_t count = write(fd, data, size);
    if (count < 0)
        count = -errno;
    if (count != (ssize_t)size && !was_pending)
        sigtimedwait(&only, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

/* A blocking pipe that is ready has room for PIPE_BUF bytes, and a longer write could outlast the context. */
static size_t longest_write(int fd, int flags)
{
    struct stat file;
    return flags & O_NONBLOCK || (fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) ? SSIZE_MAX : PIPE_BUF;
}

int weft__fd_write(weft_ctx *ctx, int fd, const void *data, size_t size, size_t *written)
{
    *written = 0;
    int flags = fcntl(fd, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;
    size_t longest = size > PIPE_BUF ? longest_write(fd, flags) : size;
    int err = 0;
    weft__ctx_hold(ctx);
    while (!err && *written < size && !(err = weft_fd_wait(ctx, fd, WEFT_WRITABLE))) {
        size_t left = size - *written;
        ssize_t count = write_without_sigpipe(fd, (const char *)data + *written, left < longest ? left : longest);
        if (count >= 0)
            *written += (size_t)count;
        else if (!should_retry((int)count))
            err = (int)count;
    }
    weft__ctx_drop(ctx);
    return err;
}
