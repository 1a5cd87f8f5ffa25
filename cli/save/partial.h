/* The beginning of a download, kept so that a later attempt or run can resume it. Calls return 0 or -errno, and may
 * block their thread.
 *
 * It is two hidden files: STEM.part has the bytes, and STEM.resume describes the URL and version that they are from.
 * Only the holder of its lock appends to STEM.part. That file is created before the description and removed after it,
 * so a description never stands beside the bytes of another version. */
#ifndef WEFT_CLI_SAVE_PARTIAL_H
#define WEFT_CLI_SAVE_PARTIAL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/** Zeroed is closed. */
typedef struct {
    char *path, *description_path;
    int fd;
    int64_t size, synced;
    json_t *description; /**< The caller's object, with two more members. */
} partial;

/** Returns whether there is one that no other transfer holds. One that cannot be used is removed. */
bool partial_open(partial *part, const char *stem);

/** Makes an empty one, and takes `description`. Returns -EEXIST if another transfer has one. */
int partial_create(partial *part, const char *stem, json_t *description);

/** Tells it that `size` bytes were written to its descriptor. */
int partial_grow(partial *part, int64_t size);

/** Cuts it down to `size` bytes. */
int partial_shorten(partial *part, int64_t size);

/** Removes the description, so that nobody resumes the file and it may be renamed. */
void partial_seal(partial *part);

/** Both accept one that is closed. */
void partial_close(partial *part);
void partial_remove(partial *part);

#endif
