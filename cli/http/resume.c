#include "http/transfer.h"

#include "base/memory.h"
#include "http/headers.h"

#include <stdlib.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    SMALL_FILE = 256 << 10, /* so much of a body needs no partial file unless it is cut, which most never are */

    /* Progress is so many bytes, or such a share of the file. Less is a drip, which could go on for ever. */
    LEAST_GAIN = 1 << 10,
    LEAST_SHARE = 100,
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
static bool has_checksum(const transfer *running)
{
    return json_object_get(running->step->data, "checksum");
}

static void ask_for_rest(transfer *running)
{
    resumption *resume = &running->resume;
    const char *url = described(resume, "url");
    const char *etag = described(resume, "ETag");
    const char *validator = etag ? etag : described(resume, "Last-Modified");
    if (!url || !validator_is_usable(validator) ||
        !(has_checksum(running) || is_same_resource(url, running->step->url, etag)))
        return;
    /* If it is whole already, its last byte shows whether it is still the right one. */
    if (resume->part.size == described_total(resume) && partial_shorten(&resume->part, resume->part.size - 1) != 0)
        return;
    resume->headers[0] = formatted("Range: bytes=%lld-", (long long)resume->part.size);
    resume->headers[1] = formatted("If-Range: %s", validator);
}

void resume_begin(transfer *running)
{
    const settings *chosen = running->client->settings;
    const hop *step = running->step;
    if (!chosen->save || step->drops_body || strcmp(hop_method(running->client, step), "GET") != 0 ||
        headers_include(chosen, "Range:") || headers_include(chosen, "If-Range:"))
        return;
    running->resume.stem = saved_body_stem(step->first_url, step->data);
    if (partial_open(&running->resume.part, running->resume.stem))
        ask_for_rest(running);
    if (!running->resume.headers[0] && step->wants_identity && !headers_include(chosen, "Accept-Encoding:"))
        running->resume.encoding = "Accept-Encoding: identity";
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
static bool is_same_version(const transfer *running)
{
    const char *etag = described(&running->resume, "ETag");
    const char *now = weft_http_header(running->response, etag ? "ETag" : "Last-Modified");
    return now ? strcmp(now, etag ? etag : described(&running->resume, "Last-Modified")) == 0
               : !etag || has_checksum(running);
}

static bool is_the_rest(transfer *running)
{
    resumption *resume = &running->resume;
    byte_range *range = &resume->range;
    int64_t length = weft_http_content_length(running->response);
    return running->status == 206 && !is_encoded(running->response) && is_same_version(running) &&
           parse_content_range(weft_http_header(running->response, "Content-Range"), range) &&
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
    resume->is_misfit = true;
    start_again(resume);
}

/* Some servers send a part with the status 200. */
static bool is_mislabelled_part(const transfer *running)
{
    byte_range range;
    if (parse_content_range(weft_http_header(running->response, "Content-Range"), &range))
        return range.end - range.start < range.total;
    int64_t length = weft_http_content_length(running->response);
    return is_same_version(running) && length >= 0 && length < described_total(&running->resume);
}

/* Whether the request may well get the file without its Range and If-Range. */
static bool is_about_range(const transfer *running)
{
    switch (running->status) {
    case 200:
        return is_mislabelled_part(running);
    case 304:
        return !running->conditions.headers[0] && !running->conditions.headers[1];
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

void resume_read_head(transfer *running)
{
    resumption *resume = &running->resume;
    if (!resume->headers[0] || !is_about_range(running))
        return;
    resume->is_resumed = is_the_rest(running);
    if (!resume->is_resumed) {
        resume_reject(resume);
        return;
    }
    running->status = 200;
    running->bytes = resume->range.start;
}

const char *answer_header(const transfer *running, const char *name)
{
    return running->resume.is_resumed ? described(&running->resume, name) : weft_http_header(running->response, name);
}

void resume_open_body(transfer *running)
{
    resumption *resume = &running->resume;
    if (!resume->stem || resume->is_resumed)
        return;
    resume->range.total = weft_http_content_length(running->response);
    resume->may_keep = running->status == 200 && !is_encoded(running->response) &&
                       strong_validator(answer_header(running, "ETag"), answer_header(running, "Last-Modified"),
                                        answer_header(running, "Date"));
    /* What comes from elsewhere, such as a login page, says nothing about the partial file. */
    if (resume->may_keep || (resume->headers[0] && running->status == 200))
        start_again(resume);
    else
        partial_close(&resume->part);
}

/* Moves what has come so far into a partial file, which then gets the rest too. */
static int begin_partial(transfer *running)
{
    static const char *const names[] = {"ETag", "Last-Modified", "Content-Type"};
    resumption *resume = &running->resume;
    json_t *description =
        allocated(json_pack("{ss sI}", "url", running->step->url, "total", (json_int_t)resume->range.total));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *value = tamed(answer_header(running, names[i]));
        json_object_set_new(description, names[i], value ? json_string(value) : json_null());
        free(value);
    }
    int err = partial_create(&resume->part, resume->stem, description);
    resume->may_keep = !err;
    if (err)
        return err == -EEXIST ? 0 : err;
    err = whole_file_move(&running->saved.file, resume->part.fd);
    if (err)
        partial_remove(&resume->part);
    return err ? err : partial_grow(&resume->part, running->bytes);
}

int resume_write(transfer *running, const char *data, size_t size)
{
    resumption *resume = &running->resume;
    if (resume->is_resumed && running->bytes > resume->range.end) {
        resume_reject(resume);
        return 0;
    }
    int err = write_all(resume->is_resumed ? resume->part.fd : running->saved.file.fd, data, size);
    if (err || (!resume->is_resumed && !resume->may_keep))
        return err;
    if (resume->part.path)
        return partial_grow(&resume->part, (int64_t)size);
    return running->bytes > SMALL_FILE || resume->range.total > SMALL_FILE ? begin_partial(running) : 0;
}

int resume_end_body(transfer *running, int err)
{
    resumption *resume = &running->resume;
    if (err && resume->may_keep && !resume->part.path && running->bytes)
        running->save_error = begin_partial(running);
    bool was_read = !running->save_error && !running->is_too_large;
    return !err && was_read && resume->is_resumed && running->bytes < resume->range.total ? WEFT_ETRUNCATED : err;
}

static bool has_gained(const resumption *resume)
{
    int64_t gain = resume->part.size - resume->range.start;
    return resume->part.path && (resume->is_resumed || resume->may_keep) &&
           (gain >= LEAST_GAIN || (resume->range.total > 0 && gain * LEAST_SHARE >= resume->range.total));
}

void resume_end(transfer *done, reply *judged)
{
    resumption *resume = &done->resume;
    judged->has_restarted = resume->has_restarted;
    judged->has_advanced = resume->is_misfit || has_gained(resume);
    judged->was_cut_encoded =
        resume->stem && judged->ending == HOP_LOST && done->response && is_encoded(done->response);
    /* The file itself was turned down, as for its size, so its rest is of no use. */
    if (judged->ending == HOP_FINAL && (resume->is_resumed || resume->may_keep))
        partial_remove(&resume->part);
    partial_close(&resume->part);
    free(resume->headers[0]);
    free(resume->headers[1]);
    free(resume->stem);
}

void resume_forget(const char *url, const json_t *data)
{
    char *stem = saved_body_stem(url, data);
    partial part = {0};
    partial_open(&part, stem);
    partial_remove(&part);
    free(stem);
}
