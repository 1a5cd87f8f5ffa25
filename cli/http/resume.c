#include "http/resume.h"

#include "base/memory.h"
#include "http/client.h"
#include "http/headers.h"

#include <stdlib.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    SMALL_FILE = 256 << 10, /* so much of a body needs no partial file unless it is cut, which most never are */

    /* Progress is so many bytes, or such a share of the file. Less is a drip, which could go on for ever. */
    MIN_GAIN = 1 << 10,
    MIN_SHARE = 100,
};

static const char *described(const resumption *resume, const char *name)
{
    return json_string_value(json_object_get(resume->part.description, name));
}

static int64_t described_total(const resumption *resume)
{
    return json_integer_value(json_object_get(resume->part.description, "total"));
}

/* A checksum shows in the end whether the parts belong together, so less has to be known about them. */
static bool has_checksum(const transfer *transfer)
{
    return json_object_get(transfer->hop->data, "checksum");
}

static void ask_for_rest(transfer *transfer)
{
    resumption *resume = &transfer->resume;
    const char *url = described(resume, "url");
    const char *etag = described(resume, "ETag");
    const char *validator = etag ? etag : described(resume, "Last-Modified");
    if (!url || !validator_is_usable(validator) ||
        !(has_checksum(transfer) || is_same_resource(url, transfer->hop->url, etag)))
        return;
    /* If it is whole already, its last byte shows whether it is still the right one. */
    if (resume->part.size == described_total(resume) && partial_shorten(&resume->part, resume->part.size - 1) != 0)
        return;
    resume->headers[0] = formatted("Range: bytes=%lld-", (long long)resume->part.size);
    resume->headers[1] = formatted("If-Range: %s", validator);
}

void resume_begin(transfer *transfer)
{
    const settings *settings = transfer->client->settings;
    const hop *hop = transfer->hop;
    if (!settings->save || hop->drops_body || strcmp(hop_method(transfer->client, hop), "GET") != 0 ||
        headers_include(settings, "Range:") || headers_include(settings, "If-Range:"))
        return;
    transfer->resume.stem = saved_body_stem(hop->first_url, hop->data);
    if (partial_open(&transfer->resume.part, transfer->resume.stem))
        ask_for_rest(transfer);
    if (!transfer->resume.headers[0] && hop->wants_identity && !headers_include(settings, "Accept-Encoding:"))
        transfer->resume.encoding = "Accept-Encoding: identity";
}

static bool is_encoded(const weft_http_response *response)
{
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(response, i, &name, &value); i++)
        if (strview_is(strview_of(name), "Content-Encoding") && *value && !strview_is(strview_of(value), "identity"))
            return true;
    return false;
}

/* The server may have ignored If-Range. A 206 must repeat an ETag, but may leave out Last-Modified. */
static bool is_same_version(const transfer *transfer)
{
    const char *etag = described(&transfer->resume, "ETag");
    const char *now = weft_http_header(transfer->response, etag ? "ETag" : "Last-Modified");
    return now ? strcmp(now, etag ? etag : described(&transfer->resume, "Last-Modified")) == 0
               : !etag || has_checksum(transfer);
}

static bool is_the_rest(transfer *transfer)
{
    resumption *resume = &transfer->resume;
    byte_range *range = &resume->range;
    int64_t length = weft_http_content_length(transfer->response);
    return transfer->status == 206 && !is_encoded(transfer->response) && is_same_version(transfer) &&
           parse_content_range(weft_http_header(transfer->response, "Content-Range"), range) &&
           range->start == resume->part.size && (length < 0 || length == range->end - range->start) &&
           (described_total(resume) < 0 || described_total(resume) == range->total);
}

static void start_again(resumption *resume)
{
    resume->has_restarted |= resume->part.path != NULL;
    partial_remove(&resume->part);
}

void resume_reject(resumption *resume)
{
    resume->is_mismatch = true;
    start_again(resume);
}

/* Some servers send a part with the status 200. */
static bool is_mislabelled_part(const transfer *transfer)
{
    byte_range range;
    if (parse_content_range(weft_http_header(transfer->response, "Content-Range"), &range))
        return range.end - range.start < range.total;
    int64_t length = weft_http_content_length(transfer->response);
    return is_same_version(transfer) && length >= 0 && length < described_total(&transfer->resume);
}

/* Whether the request may well get the file without its Range and If-Range. */
static bool is_about_range(const transfer *transfer)
{
    switch (transfer->status) {
    case 200:
        return is_mislabelled_part(transfer);
    case 304:
        return !transfer->conditions.headers[0] && !transfer->conditions.headers[1];
    case 204:
    case 206:
    case 400:
    case 405:
    case 406:
    case 412:
    case 416:
    case 501:
        return true;
    default:
        return false;
    }
}

void resume_read_head(transfer *transfer)
{
    resumption *resume = &transfer->resume;
    if (!resume->headers[0] || !is_about_range(transfer))
        return;
    resume->is_resumed = is_the_rest(transfer);
    if (!resume->is_resumed) {
        resume_reject(resume);
        return;
    }
    transfer->status = 200;
    transfer->bytes = resume->range.start;
}

const char *answer_header(const transfer *transfer, const char *name)
{
    return transfer->resume.is_resumed ? described(&transfer->resume, name)
                                       : weft_http_header(transfer->response, name);
}

void resume_open_body(transfer *transfer)
{
    resumption *resume = &transfer->resume;
    if (!resume->stem || resume->is_resumed)
        return;
    resume->range.total = weft_http_content_length(transfer->response);
    resume->may_keep = transfer->status == 200 && !is_encoded(transfer->response) &&
                       strong_validator(answer_header(transfer, "ETag"), answer_header(transfer, "Last-Modified"),
                                        answer_header(transfer, "Date"));
    /* What comes from elsewhere, such as a login page, says nothing about the partial file. */
    if (resume->may_keep || (resume->headers[0] && transfer->status == 200))
        start_again(resume);
    else
        partial_close(&resume->part);
}

/* Moves what has come so far into a partial file, which then gets the rest too. */
static int begin_partial(transfer *transfer)
{
    static const char *const names[] = {"ETag", "Last-Modified", "Content-Type"};
    resumption *resume = &transfer->resume;
    json_t *description =
        allocated(json_pack("{ss sI}", "url", transfer->hop->url, "total", (json_int_t)resume->range.total));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *value = printable_copy(answer_header(transfer, names[i]));
        json_object_set_new(description, names[i], value ? json_string(value) : json_null());
        free(value);
    }
    int err = partial_create(&resume->part, resume->stem, description);
    resume->may_keep = !err;
    if (err)
        return err == -EEXIST ? 0 : err;
    err = whole_file_move(&transfer->saved.file, resume->part.fd);
    if (err)
        partial_remove(&resume->part);
    return err ? err : partial_grow(&resume->part, transfer->bytes);
}

int resume_write(transfer *transfer, const char *data, size_t size)
{
    resumption *resume = &transfer->resume;
    if (resume->is_resumed && transfer->bytes > resume->range.end) {
        resume_reject(resume);
        return 0;
    }
    int err = write_all(resume->is_resumed ? resume->part.fd : transfer->saved.file.fd, data, size);
    if (err || (!resume->is_resumed && !resume->may_keep))
        return err;
    if (resume->part.path)
        return partial_grow(&resume->part, (int64_t)size);
    return transfer->bytes > SMALL_FILE || resume->range.total > SMALL_FILE ? begin_partial(transfer) : 0;
}

int resume_end_body(transfer *transfer, int err)
{
    resumption *resume = &transfer->resume;
    if (err && resume->may_keep && !resume->part.path && transfer->bytes)
        transfer->save_error = begin_partial(transfer);
    bool was_read = !transfer->save_error && !transfer->is_too_large;
    return !err && was_read && resume->is_resumed && transfer->bytes < resume->range.total ? WEFT_ETRUNCATED : err;
}

static bool has_gained(const resumption *resume)
{
    int64_t gain = resume->part.size - resume->range.start;
    return resume->part.path && (resume->is_resumed || resume->may_keep) &&
           (gain >= MIN_GAIN || (resume->range.total > 0 && gain * MIN_SHARE >= resume->range.total));
}

void resume_end(transfer *transfer, reply *reply)
{
    resumption *resume = &transfer->resume;
    reply->has_restarted = resume->has_restarted;
    reply->has_advanced = resume->is_mismatch || has_gained(resume);
    reply->was_cut_encoded =
        resume->stem && reply->ending == HOP_LOST && transfer->response && is_encoded(transfer->response);
    /* The file itself was turned down, as for its size, so its rest is of no use. */
    if (reply->ending == HOP_FINAL && (resume->is_resumed || resume->may_keep))
        partial_remove(&resume->part);
    partial_close(&resume->part);
    free(resume->headers[0]);
    free(resume->headers[1]);
    free(resume->stem);
}
