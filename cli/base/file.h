/* Files, written so that nobody sees half of one. Calls return 0 or -errno, and may block their thread. */
#ifndef WEFT_CLI_BASE_FILE_H
#define WEFT_CLI_BASE_FILE_H

#include "base/strbuf.h"

#include <weft/base.h>

/** A file that takes its name only when it is complete. Zeroed is closed. */
typedef struct {
    int fd;
    char *path;
    char *draft;  /**< A hidden name beside `path`. */
    bool unnamed; /**< It does not even have that name yet, so a crash leaves nothing behind. */
} whole_file;

int whole_file_open(whole_file *file, const char *path);

/** Copies what has been written to the empty file `fd`, and goes on in that. */
int whole_file_move(whole_file *file, int fd);

/** Makes the file `fd`, whose name is `path`, the contents. That name may be gone afterwards. */
int whole_file_adopt(whole_file *file, int fd, const char *path);

/** Puts the file on disk under its name, in place of any older file, and closes it whatever the result. */
int whole_file_publish(whole_file *file);

/** Closes the file without waiting for the disk, and replaces nothing. After a success it has either its name, or the
 *  one in `*draft`, which the caller frees, and renames once the data is on disk. */
int whole_file_close(whole_file *file, char **draft);

/** The same, and it has the name in `*draft` even if its own is free. */
int whole_file_close_as_draft(whole_file *file, char **draft);

/** Closes and removes the file, if it is open. */
void whole_file_discard(whole_file *file);

/** Returns the descriptor of a new file in TMPDIR that has no name. */
int open_scratch_file(void);

/** Adds the contents of a file. */
int read_file(strbuf *to, const char *path);

int write_all(int fd, const char *data, size_t size);

/** The same for a descriptor that may be a pipe that nobody reads: it waits as a fiber, and may return the context's
 *  error. A pipe gets whole lines where they fit its atomic size. */
int write_lines(weft_ctx *ctx, int fd, const char *data, size_t size);

/** Makes a directory and its parents, unless they exist. */
int make_directories(const char *path);

/** Makes the directories on the way to the file `path`, past its first `known` bytes. Returns -ENOTDIR if a symbolic
 * link or a file is in the place of one, and -EEXIST if anything but a regular file is in the place of `path`. */
int make_way_to(const char *path, size_t known);

/** Waits until an open file, and its name, are on disk. What is no regular file needs nothing. */
int sync_file(int fd);

/** Whether both paths lead to one file, or would once it is created. */
bool same_file(const char *left, const char *right);

#endif
