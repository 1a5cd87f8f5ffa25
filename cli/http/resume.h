/* Resumes a download that was cut, by Range and If-Range. The calls come in this order for each hop that may save a
 * body. */
#ifndef WEFT_CLI_HTTP_RESUME_H
#define WEFT_CLI_HTTP_RESUME_H

#include "http/transfer.h"

/** Looks for what an earlier attempt has left. */
void resume_begin(transfer *transfer);

/** For the head of the answer. One that is the rest gets the status 200. */
void resume_read_head(transfer *transfer);

/** A header of the answer, or for the rest of a body one that came with its beginning. */
const char *answer_header(const transfer *transfer, const char *name);

/** For a body that is to be saved, once its file is open. */
void resume_open_body(transfer *transfer);

/** Writes a piece of any saved body, which the transfer has counted. Returns 0 or -errno. */
int resume_write(transfer *transfer, const char *data, size_t size);

/** For the end of the reading, which `err` has cut unless it is 0. Returns that, or another error if the body is not
 *  whole after all. */
int resume_end_body(transfer *transfer, int err);

/** Gives up the partial file, whose bytes do not belong together. */
void resume_reject(resumption *resume);

/** Tells `reply` how far the download has come, and leaves the partial file, if there still is one. */
void resume_end(transfer *transfer, reply *reply);

#endif
