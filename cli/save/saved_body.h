/* Bodies on their way into the --save directory, of which a process has one. Calls return 0 or -errno, may block their
 * thread, and are safe on any fiber.
 *
 * A power cut must neither cost an older file nor leave a result without its file. So the order is: write the body
 * without a name; publish it, under a hidden name if an older file has its own; sync the data of all such files; rename
 * the hidden ones; sync the directories; and only then commit the results. */
#ifndef WEFT_CLI_SAVE_SAVED_BODY_H
#define WEFT_CLI_SAVE_SAVED_BODY_H

#include "base/file.h"
#include "model/result.h"

#include <jansson.h>
#include <openssl/evp.h>

/** Creates the directory, whose path it borrows. Returns false after saying why files cannot be saved there. */
bool saved_body_prepare(const char *path);

/** Puts every file that has been published on disk, under its name. To be called before their results are committed,
 *  by one fiber at a time. It costs nothing if there is none. A failure sticks, and then none may be committed. */
int saved_body_sync(void);

/** Whether an answer with this status has anything to save. */
static inline bool status_has_content(long status)
{
    return status != 204 && status != 205 && status / 100 != 3;
}

/** Zeroed is closed. */
typedef struct {
    whole_file file;
    EVP_MD_CTX *digest;
    const char *checksum; /**< The checksum that it must have, or NULL. */
    EVP_MD_CTX *check;    /**< Computes that checksum, unless it is the SHA-256 in `digest`. */
    strbuf start;         /**< Enough of the body to tell HTML by. */
} saved_body;

/** The path of a request's file, and the stem of its partial file as in partial.h. The caller frees them. */
char *saved_body_path(const char *url, const json_t *data);
char *saved_body_stem(const char *url, const json_t *data);

/** Makes the folders of a name in `data`, which it borrows, with the errors of make_way_to(). */
int saved_body_open(saved_body *saved, const char *url, const json_t *data);

/** For each piece of the body in turn. Writing it to `file` is left to the caller. */
void saved_body_digest(saved_body *saved, const char *data, size_t size);

/** NULL if the body has its checksum. Otherwise a text that the caller frees. */
char *saved_body_verify(saved_body *saved);

/** Closes the body of `answer`, an ok result that has its status and type, and gives that its path and digest. Only the
 *  whole of a resource replaces an older file, and a redirect to HTML replaces only HTML. Otherwise the older file
 *  stays, and a 2xx becomes unverified.
 *
 *  If it is not yet certain that `answer` will be recorded, pass `draft`. The file then waits under the hidden name
 *  that it gets, for one of the next two calls. Each frees and clears that name. */
int saved_body_publish(saved_body *saved, const char *method, bool redirected, result *answer, char **draft);
void saved_body_confirm(char **draft, const char *path);
void saved_body_withdraw(char **draft);

/** Removes what the attempts of a request that has ended have left. */
void saved_body_remove_partial(const char *url, const json_t *data);

/** Leaves nothing of a body that is open. */
void saved_body_discard(saved_body *saved);

#endif
