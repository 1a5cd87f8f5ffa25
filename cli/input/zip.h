/* The files of a ZIP archive, through libarchive. */
#ifndef WEFT_CLI_INPUT_ZIP_H
#define WEFT_CLI_INPUT_ZIP_H

#include "input/source.h"

typedef struct {
    int fd;                  /* a regular file */
    list_source *owner;      /* which fails if the archive is damaged */
    struct archive *archive; /* NULL before the first search */
    const char *name;        /* of the current file */
    int64_t unread;          /* bytes left of the size that the directory states for that file */
} zip_reader;

/** Goes back to before the first file. Returns false on failure. */
bool zip_rewind(zip_reader *zip);

/** Makes the next file the current one, skipping folders and the files that systems add. Returns false at the end, or
 * on failure. */
bool zip_next_file(zip_reader *zip);

/** Makes the file with that name, in any case, the current one. Returns false if there is none, or on failure. */
bool zip_find(zip_reader *zip, const char *name);

/** Appends some of the current file. Returns false at its end, where its checksum is checked, or on failure. */
bool zip_read(zip_reader *zip, strbuf *out);

/** Closes `fd` too. */
void zip_close(zip_reader *zip);

#endif
