/* What a child runs, and in which environment. */
#include "io/process.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"

static int check_program(int directory, const char *path)
{
    struct stat file;
    if (fstatat(directory, path, &file, 0) != 0)
        return errno == ENOTDIR ? -ENOENT : -errno;
    if (!S_ISREG(file.st_mode))
        return -EACCES;
    return faccessat(directory, path, X_OK, AT_EACCESS) == 0 ? 0 : -errno;
}

/* Relative folders are skipped, or a file in the child's directory could take the place of the program. */
static int search(const char *folders, const char *name, char *path)
{
    int result = -ENOENT;
    for (size_t length; *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        if (*folders != '/')
            continue;
        memcpy(path, folders, length);
        path[length] = '/';
        memcpy(path + length + 1, name, strlen(name) + 1);
        int err = check_program(AT_FDCWD, path);
        if (!err)
            return 0;
        /* A folder that cannot be searched says nothing about the program. */
        if (err == -EACCES && access(path, F_OK) == 0)
            result = err;
    }
    return result;
}

/* posix_spawn() would find these errors too. But it reports a missing directory and a missing program alike, and under
 * Valgrind and qemu it reports neither. */
int weft__find_program(const char *name, const char *directory, char **path)
{
    const char *folders = getenv("PATH");
    if (!folders)
        folders = DEFAULT_PATH;
    *path = malloc(strlen(folders) + strlen(name) + sizeof "/");
    if (!*path)
        return -ENOMEM;
    int base = directory ? open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC) : AT_FDCWD;
    if (base == -1)
        return errno == ENOENT ? -ENOTDIR : -errno;
    int err;
    if (!*name || strchr(name, '/'))
        err = check_program(base, memcpy(*path, name, strlen(name) + 1));
    else
        err = search(folders, name, *path);
    if (directory)
        close(base);
    return err;
}

static size_t count_of(const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static bool is_changed(const char *entry, const char *const *changes)
{
    size_t length = strcspn(entry, "=");
    for (; changes && *changes; changes++)
        if (!strncmp(entry, *changes, length) && ((*changes)[length] == '=' || !(*changes)[length]))
            return true;
    return false;
}

const char **weft__make_environment(const char *const *changes, bool clear)
{
    const char *const *inherited = clear ? NULL : (const char *const *)environ;
    size_t inherited_count = count_of(inherited), change_count = count_of(changes), count = 0;
    const char **entries = malloc((inherited_count + change_count + 1) * sizeof *entries);
    if (!entries)
        return NULL;
    for (size_t i = 0; i < inherited_count; i++)
        if (!is_changed(inherited[i], changes))
            entries[count++] = inherited[i];
    for (size_t i = 0; i < change_count; i++)
        if (strchr(changes[i], '=') && !is_changed(changes[i], changes + i + 1))
            entries[count++] = changes[i];
    entries[count] = NULL;
    return entries;
}
