#include "save/partial.h"

#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/weft.h>

/* After a power cut a file can be longer than the data that reached the disk. So once the machine has started anew,
 * only the bytes count that were synced, which happens at this interval. */
enum { SYNC_INTERVAL = 64 << 20 };

static strbuf boot_id;

static void read_boot_id(void)
{
    read_file(&boot_id, "/proc/sys/kernel/random/boot_id");
}

static const char *this_boot(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_boot_id);
    return strbuf_string(&boot_id);
}

static int open_locked(partial *part, const char *stem, int flags)
{
    char *path = formatted("%s.part", stem);
    int fd = open(path, flags | O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    int err = fd < 0 ? -errno : 0;
    struct stat held;
    struct stat named;
    /* The lock's last holder may have removed the file since it was opened here. */
    if (!err && flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &held) == 0 && lstat(path, &named) == 0 &&
        held.st_ino == named.st_ino) {
        *part = (partial){path, formatted("%s.resume", stem), fd, .size = held.st_size};
        return 0;
    }
    if (!err)
        close(fd);
    free(path);
    return err ? err : -EEXIST;
}

/* It is written over the old one, so that a kill cannot leave it empty. */
static int describe(partial *part)
{
    json_object_set_new(part->description, "boot", json_string(this_boot()));
    json_object_set_new(part->description, "synced", json_integer(part->synced));
    int fd = open(part->description_path, O_CREAT | O_WRONLY | O_NOFOLLOW | O_CLOEXEC, 0600); /* it holds a URL */
    if (fd < 0)
        return -errno;
    char *text = allocated(json_dumps(part->description, 0));
    int err = write_all(fd, text, strlen(text));
    free(text);
    close(fd);
    return err;
}

bool partial_open(partial *part, const char *stem)
{
    if (open_locked(part, stem, 0) != 0)
        return false;
    part->description = json_load_file(part->description_path, JSON_DISABLE_EOF_CHECK, NULL);
    const char *boot;
    json_int_t synced = 0;
    bool is_usable = json_unpack(part->description, "{ss sI}", "boot", &boot, "synced", &synced) == 0;
    part->synced = synced;
    if (is_usable && strcmp(boot, this_boot()) != 0)
        is_usable = synced <= part->size && partial_shorten(part, synced) == 0;
    if (!is_usable || !part->size)
        partial_remove(part);
    return part->path;
}

int partial_create(partial *part, const char *stem, json_t *description)
{
    int err = open_locked(part, stem, O_CREAT | O_EXCL);
    part->description = description;
    err = err ? err : describe(part);
    if (err)
        partial_remove(part);
    return err;
}

int partial_grow(partial *part, int64_t size)
{
    part->size += size;
    if (part->size - part->synced < SYNC_INTERVAL)
        return 0;
    weft_blocking_begin();
    int err = sync_file(part->fd);
    part->synced = err ? part->synced : part->size;
    err = err ? err : describe(part);
    weft_blocking_end();
    return err;
}

int partial_shorten(partial *part, int64_t size)
{
    part->size = size;
    part->synced = part->synced < size ? part->synced : size;
    return ftruncate(part->fd, size) == 0 ? describe(part) : -errno;
}

void partial_seal(partial *part)
{
    unlink(part->description_path);
}

void partial_close(partial *part)
{
    if (part->path)
        close(part->fd);
    free(part->path);
    free(part->description_path);
    json_decref(part->description);
    *part = (partial){0};
}

void partial_remove(partial *part)
{
    if (part->path) {
        partial_seal(part);
        unlink(part->path);
    }
    partial_close(part);
}
