/* Resumes a download that was cut, by Range and If-Range. The calls come in this order for each hop that may save a
 * body. */
#ifndef WEFT_CLI_HTTP_RESUME_H
#define WEFT_CLI_HTTP_RESUME_H

#include "http/client.h"
#include "http/partial.h"
#include "http/validators.h"

struct transfer;

/** Zeroed is a hop that keeps nothing. */
typedef struct {
    char *stem; /**< The path of the request's partial file, without its ending. */
    partial part;
    char *headers[2];     /**< Range and If-Range, or NULL. */
    const char *encoding; /**< A header that asks for a body that can be gone on with, or NULL. */
    byte_range range;     /**< The bytes that the answer brings. The total is -1 if it is not known. */
    bool may_keep;        /**< The answer could be resumed if it were cut. */
    bool is_resumed;      /**< It is the rest of `part`. */
    bool is_misfit;       /**< It does not fit `part`, which has been removed. */
    bool has_restarted;
} resumption;

/** Looks for what an earlier attempt has left. */
void resume_begin(struct transfer *running);

/** For the head of the answer. One that is the rest gets the status 200. */
void resume_read_head(struct transfer *running);

/** A header of the answer, or for the rest of a body one that came with its beginning. */
const char *answer_header(const struct transfer *running, const char *name);

/** For a body that is to be saved, once its file is open. */
void resume_open_body(struct transfer *running);

/** Writes a piece of any saved body, which the transfer has counted. Returns 0 or -errno. */
int resume_write(struct transfer *running, const char *data, size_t size);

/** For the end of the reading, which `err` has cut unless it is 0. Returns that, or another error if the body is not
 *  whole after all. */
int resume_end_body(struct transfer *running, int err);

/** Gives up the partial file, whose bytes do not belong together. */
void resume_reject(resumption *resume);

/** Tells `judged` how far the download has come, and leaves the partial file, if there still is one. */
void resume_end(struct transfer *done, reply *judged);

/** Removes what the attempts of a request that has ended have left. */
void resume_forget(const char *url, const json_t *data);

#endif
