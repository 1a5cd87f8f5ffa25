#include "base/file.h"

#include "base/hash.h"
#include "base/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/weft.h>

static void reset(whole_file *file)
{
    free(file->path);
    free(file->draft);
    *file = (whole_file){0};
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Returns "dir/." for "dir/name". A name appended to that is a hidden file in the directory. */
static char *directory_of(const char *path)
{
    return formatted("%.*s.", (int)(base_name(path) - path), path);
}

/* A directory that we may not read cannot be synced, and some file systems have no such call. */
static int sync_name(const char *path)
{
    char *directory = directory_of(path);
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(directory);
    if (fd < 0)
        return 0;
    int err = fsync(fd) == 0 || errno == EINVAL ? 0 : -errno;
    close(fd);
    return err;
}

int whole_file_open(whole_file *file, const char *path)
{
    char *directory = directory_of(path);
    file->path = copy_of(path);
    const char *name = base_name(path);
    if (strlen(name) + strlen("..part") <= NAME_MAX)
        file->draft = formatted("%s%s.part", directory, name);
    else
        file->draft = formatted("%s%llx.part", directory, (unsigned long long)hash_text(HASH_START, name));
    file->fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    file->unnamed = file->fd >= 0;
    if (!file->unnamed) /* not every file system has O_TMPFILE */
        file->fd = open(file->draft, O_CREAT | O_TRUNC | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666);
    int err = file->fd < 0 ? -errno : 0;
    free(directory);
    if (err)
        reset(file);
    return err;
}

int whole_file_move(whole_file *file, int fd)
{
    char bytes[BUFSIZ];
    ssize_t count;
    int err = 0;
    for (off_t at = 0; !err && (count = pread(file->fd, bytes, sizeof bytes, at)); at += count)
        err = count < 0 ? -errno : write_all(fd, bytes, (size_t)count);
    return !err && dup3(fd, file->fd, O_CLOEXEC) < 0 ? -errno : err;
}

int whole_file_adopt(whole_file *file, int fd, const char *path)
{
    return dup3(fd, file->fd, O_CLOEXEC) < 0 || (!file->unnamed && rename(path, file->draft) != 0) ? -errno : 0;
}

static int link_as(const whole_file *file, const char *path)
{
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file->fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : -errno;
}

int whole_file_close_as_draft(whole_file *file, char **draft)
{
    if (file->unnamed)
        unlink(file->draft);
    int err = file->unnamed ? link_as(file, file->draft) : 0;
    if (close(file->fd) != 0 && !err)
        err = -errno;
    if (err)
        unlink(file->draft);
    *draft = err ? NULL : copy_of(file->draft);
    reset(file);
    return err;
}

int whole_file_close(whole_file *file, char **draft)
{
    int err = file->unnamed ? link_as(file, file->path) : -EEXIST;
    if (err == -EEXIST) /* only rename() replaces a file in one step */
        return whole_file_close_as_draft(file, draft);
    if (close(file->fd) != 0 && !err)
        err = -errno;
    *draft = NULL;
    reset(file);
    return err;
}

int whole_file_publish(whole_file *file)
{
    if (fsync(file->fd) != 0 && errno != EINVAL) {
        int err = -errno;
        whole_file_discard(file);
        return err;
    }
    char *path = copy_of(file->path);
    char *draft;
    int err = whole_file_close(file, &draft);
    if (draft && rename(draft, path) != 0) {
        err = -errno;
        unlink(draft);
    }
    err = err ? err : sync_name(path);
    free(draft);
    free(path);
    return err;
}

void whole_file_discard(whole_file *file)
{
    if (!file->path)
        return;
    close(file->fd);
    if (!file->unnamed)
        unlink(file->draft);
    reset(file);
}

int open_scratch_file(void)
{
    const char *directory = getenv("TMPDIR");
    char *path = formatted("%s/weft-XXXXXX", directory && *directory ? directory : "/tmp");
    int fd = mkostemp(path, O_CLOEXEC);
    int err = fd < 0 ? -errno : 0;
    if (!err)
        unlink(path);
    free(path);
    return err ? err : fd;
}

int read_file(strbuf *to, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return -errno;
    for (size_t count = BUFSIZ; count == BUFSIZ;) {
        count = fread(strbuf_room(to, BUFSIZ), 1, BUFSIZ, file);
        strbuf_resize(to, to->length + count);
    }
    int err = ferror(file) ? -errno : 0;
    fclose(file);
    return err;
}

int write_all(int fd, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t count = write(fd, data, size);
        if (count < 0 && errno != EINTR)
            return -errno;
        data += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
    return 0;
}

int write_lines(weft_ctx *ctx, int fd, const char *data, size_t size)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return -errno;
    if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode) && !isatty(fd))
        return write_all(fd, data, size);

    while (size > 0) {
        /* A pipe that is ready takes PIPE_BUF bytes without blocking. */
        size_t piece = size < PIPE_BUF ? size : PIPE_BUF;
        const char *line_end = memrchr(data, '\n', piece);
        piece = line_end ? (size_t)(line_end + 1 - data) : piece;
        int err = weft_fd_wait(ctx, fd, WEFT_WRITABLE);
        if (err)
            return err;
        ssize_t count = write(fd, data, piece);
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return -errno;
        data += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
    return 0;
}

int make_directories(const char *path)
{
    char *partial = formatted("%s/", path);
    int err = 0;
    for (char *slash = strchr(partial + 1, '/'); slash && !err; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        err = mkdir(partial, 0777) == 0 || errno == EEXIST ? 0 : -errno;
        *slash = '/';
    }
    free(partial);
    return err;
}

int make_way_to(const char *path, size_t known)
{
    char *prefix = copy_of(path);
    struct stat status;
    int err = 0;
    for (char *slash = strchr(prefix + known, '/'); slash && !err; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (lstat(prefix, &status) != 0 &&
            ((mkdir(prefix, 0777) != 0 && errno != EEXIST) || lstat(prefix, &status) != 0))
            err = -errno;
        else if (!S_ISDIR(status.st_mode))
            err = -ENOTDIR;
        *slash = '/';
    }
    free(prefix);
    return !err && lstat(path, &status) == 0 && !S_ISREG(status.st_mode) ? -EEXIST : err;
}

int sync_file(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    if (fsync(fd) != 0 && errno != EINVAL)
        return -errno;
    char *handle = formatted("/proc/self/fd/%d", fd);
    char *path = realpath(handle, NULL);
    int err = path ? sync_name(path) : 0;
    free(path);
    free(handle);
    return err;
}

static bool same_inode(const char *left, const char *right)
{
    struct stat a;
    struct stat b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool same_file(const char *left, const char *right)
{
    char *left_directory = directory_of(left);
    char *right_directory = directory_of(right);
    bool same_name = strcmp(base_name(left), base_name(right)) == 0 && same_inode(left_directory, right_directory);
    free(left_directory);
    free(right_directory);
    return same_name || same_inode(left, right);
}
