#include "io/process_program.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/error.h>

#define DEFAULT_PATH "/bin:/usr/bin"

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
        struct stat file;
        if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
            continue;
        if (faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) == 0)
            return 0;
        result = -EACCES;
    }
    return result;
}

int weft__find_program(const char *name, char **path)
{
    const char *folders = getenv("PATH");
    if (!folders)
        folders = DEFAULT_PATH;
    *path = malloc(strlen(folders) + strlen(name) + sizeof "/");
    if (!*path)
        return -ENOMEM;
    if (!strchr(name, '/'))
        return search(folders, name, *path);
    memcpy(*path, name, strlen(name) + 1);
    return 0;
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
