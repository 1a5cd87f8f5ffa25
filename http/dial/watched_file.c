#include "dial/watched_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/error.h>

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

int weft__watched_file_read(weft__watched_file *file, char **text)
{
    *text = NULL;
    struct stat status;
    if (stat(file->path, &status) != 0)
        status = (struct stat){0};
    if (file->is_known && is_same(&status, &file->seen))
        return 0;
    FILE *stream = fopen(file->path, "re");
    if (!stream && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
        return errno == ENOMEM ? -ENOMEM : -EMFILE;
    *text = malloc((size_t)status.st_size + 1);
    if (*text)
        (*text)[stream ? fread(*text, 1, (size_t)status.st_size, stream) : 0] = '\0';
    if (stream)
        (void)fclose(stream);
    file->is_known = *text != NULL;
    file->seen = status;
    return *text ? 0 : -ENOMEM;
}
