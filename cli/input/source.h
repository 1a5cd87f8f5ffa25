/* A stream of bytes: a file or a pipe, or what unpacking another source gives. */
#ifndef WEFT_CLI_INPUT_SOURCE_H
#define WEFT_CLI_INPUT_SOURCE_H

#include "base/strbuf.h"
#include "input/types.h"

/** How much a source reads or unpacks at a time: the capacity of a pipe. */
#define SOURCE_CHUNK 65536

typedef struct list_source list_source;

typedef struct {
    /** As source_read(). Called only while `status` is INPUT_ROW. */
    bool (*read)(list_source *source, strbuf *out, bool may_wait);
    void (*close)(list_source *source);
    const char *label; /* for --dry-run; NULL if there is none */
} source_kind;

/** The first member of each kind's own state. */
struct list_source {
    const source_kind *kind;
    list_source *inner;  /* what it unpacks, and owns; NULL for a file */
    char *name;          /* the file's name, without the extensions of what has been unpacked */
    strbuf head;         /* peeked at, and still to be read */
    input_status status; /* INPUT_ROW for as long as more may come */
    strbuf error;        /* the cause of INPUT_FAILED */
};

/** Opens a file, or standard input for "-". Never NULL: see `status`. */
list_source *source_open(const char *path, const input_options *options);

/** A zeroed state of `size` bytes for a source that unpacks `inner`. */
void *source_wrap(list_source *inner, const source_kind *kind, size_t size);

/** Appends some bytes to `out`. Returns false if `status` has changed, or if there are none yet and not `may_wait`. */
bool source_read(list_source *source, strbuf *out, bool may_wait);

/** The same, but the bytes join `head`. */
bool source_peek(list_source *source, bool may_wait);

/** Reads from `inner`. If that has stopped or failed, so does `source`. */
bool source_read_inner(list_source *source, strbuf *out, bool may_wait);

/** A descriptor of a regular file with all the bytes of `inner`, which is a temporary copy if need be. The caller
 * closes it. Returns -1 if `source` has stopped or failed. */
int source_inner_as_file(list_source *source);

/** Ends the source with INPUT_FAILED, unless it has already stopped or failed. Returns false. */
__attribute__((format(printf, 2, 3))) bool source_fail(list_source *source, const char *format, ...);

void source_close(list_source *source);

#endif
