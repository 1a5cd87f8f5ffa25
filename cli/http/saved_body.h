/* A body on its way into the --save directory. Calls return 0 or -errno. */
#ifndef WEFT_CLI_HTTP_SAVED_BODY_H
#define WEFT_CLI_HTTP_SAVED_BODY_H

#include "base/file.h"

#include <openssl/evp.h>

/** Zeroed is closed. */
typedef struct {
    whole_file file;
    EVP_MD_CTX *digest;
} saved_body;

/** The file's name depends on `url` alone, and is the name of no other URL. */
int saved_body_open(saved_body *saved, const char *directory, const char *url);
int saved_body_write(saved_body *saved, const char *data, size_t size);

/** Shows the file and closes it. After a success the caller owns the two strings. */
int saved_body_publish(saved_body *saved, char **path, char **sha256);

/** Leaves nothing of a body that is open. */
void saved_body_discard(saved_body *saved);

#endif
