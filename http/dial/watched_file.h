/* A file of the system's that is read again only when it has changed. */
#ifndef WEFT_HTTP_DIAL_WATCHED_FILE_H
#define WEFT_HTTP_DIAL_WATCHED_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct weft__watched_file {
    char *path;
    bool is_known;    /**< Clear it to have the file read again. */
    struct stat seen; /**< Zeroed if the file was missing. */
} weft__watched_file;

/** Sets `*text` to NULL if the file is as before, and otherwise to its content, which the caller frees. A file that is
 *  missing or forbidden is empty. Blocks. Returns 0, -EMFILE or -ENOMEM. */
int weft__watched_file_read(weft__watched_file *file, char **text);

#endif
