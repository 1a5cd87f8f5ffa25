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
    bool unnamed; /**< The file was made with O_TMPFILE and has no name yet, so a crash leaves nothing behind. */
} whole_file;

int whole_file_open(whole_file *file, const char *path);

/** Copies the contents so far into the empty file `fd`, which then receives all further writes. */
int whole_file_move(whole_file *file, int fd);

/** Replaces the contents with the existing file `fd`, which is at `path`. That file may be renamed. */
int whole_file_adopt(whole_file *file, int fd, const char *path);

/** Puts the file on disk under its name, in place of any older file, and closes it whatever the result. */
int whole_file_publish(whole_file *file);

/** Closes the file without syncing it, and never replaces another. On success the file has its final name if `*draft`
 *  is NULL. Otherwise it has the name in `*draft`: the caller renames it once the data is on disk, and frees the
 *  string. */
int whole_file_close(whole_file *file, char **draft);

/** Like whole_file_close(), but the file gets the name in `*draft` even if its final name is free. */
int whole_file_close_as_draft(whole_file *file, char **draft);

/** Closes and removes the file, if it is open. */
void whole_file_discard(whole_file *file);

/** Returns the descriptor of a new file in TMPDIR that has no name. */
int open_scratch_file(void);

/** Appends the contents of a file to `to`. */
int read_file(strbuf *to, const char *path);

int write_all(int fd, const char *data, size_t size);

/** Like write_all(), for a descriptor that may be a pipe that nobody reads: it waits as a fiber, and may return the
 *  context's error. A pipe gets whole lines where they fit its atomic size. */
int write_lines(weft_ctx *ctx, int fd, const char *data, size_t size);

/** Makes a directory and its parents, unless they exist. */
int make_directories(const char *path);

/** Makes the directories on the way to the file `path`, past its first `known` bytes. Returns -ENOTDIR if a symbolic
 * link or a file is in the place of one, and -EEXIST if anything but a regular file is in the place of `path`. */
int make_way_to(const char *path, size_t known);

/** Waits until an open file, and its name, are on disk. It does nothing unless `fd` is a regular file. */
int sync_file(int fd);

/** Whether both paths lead to one file, or would once it is created. */
bool same_file(const char *left, const char *right);

#endif
