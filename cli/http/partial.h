/* The beginning of a download, kept so that a later attempt or run can go on with it. Calls return 0 or -errno, and may
 * block their thread.
 *
 * It is two hidden files: STEM.part has the bytes, and STEM.resume says whose they are. The first is only ever added
 * to, by the holder of its lock. It is made before the second and removed after it, so the bytes that a description
 * stands beside are those of its version. */
#ifndef WEFT_CLI_HTTP_PARTIAL_H
#define WEFT_CLI_HTTP_PARTIAL_H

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

/** From now on nobody goes on with it, so its bytes may get another name. */
void partial_seal(partial *part);

/** Both accept one that is closed. */
void partial_close(partial *part);
void partial_remove(partial *part);

#endif
