/* Reads the body of an answer: to count it, keep it, save it, or look into it. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/expect.h"
#include "http/own_files.h"
#include "model/url.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    PIECE_SIZE = 32 << 10,
    SMALL_BODY = 16 << 10, /* reading so much of a body that nobody needs is cheaper than a new connection */
};

typedef struct {
    weft_time since;
    int64_t bytes; /* at that time */
} pace;

static bool drops_body(const transfer *running)
{
    return running->client->settings->skip_body || running->step->drops_body;
}

static bool has_gzip_name(const char *url)
{
    static const char *const extensions[] = {".gz", ".tgz", NULL};
    const char *path = url_path(url);
    const char *end = strchrnul(path, '?');
    const char *dot = memrchr(path, '.', (size_t)(end - path));
    return dot && strview_is_one_of((strview){dot, (size_t)(end - dot)}, extensions);
}

/* Many servers label a .tar.gz as an encoded .tar, but its checksum was published for the packed bytes. A page about
 * such a file may have its name, and a crawl must be able to read that. */
static bool keeps_gzip(const transfer *running)
{
    const hop *step = running->step;
    if (!running->is_accepted || running->status == 206 || !weft_http_header(running->response, "Content-Encoding"))
        return false;
    const char *type = weft_http_header(running->response, "Content-Type");
    bool is_page = settings_is_crawl(running->client->settings) && type && starts_with(type, "text/html");
    return !is_page && (has_gzip_name(step->url) || has_gzip_name(step->first_url));
}

/* Whether the last stall limit has brought less than a byte a second. A body that stops is the library's to notice. */
static bool is_trickling(const transfer *running, pace *lately)
{
    weft_duration limit = running->client->stall_limit;
    if (limit == WEFT_FOREVER || weft_now() - lately->since < limit)
        return false;
    bool is_slow = lately->since && running->bytes - lately->bytes < limit / WEFT_SECOND;
    *lately = (pace){weft_now(), running->bytes};
    return is_slow;
}

/* Returns whether the text has room for more. */
static bool look_at_piece(transfer *running, const char *data, size_t size)
{
    size_t room = running->bytes_to_read ? running->bytes_to_read + 1 - running->text.size : 0;
    if (room)
        running->spool_error = spool_add(&running->text, data, size < room ? size : room);
    return size < room && !running->spool_error;
}

static void keep_piece(transfer *running, const char *data, size_t size)
{
    if (running->client->settings->keep_body && !running->spool_error)
        running->spool_error = spool_add(&running->body, data, size);
    if (running->saved.digest)
        saved_body_digest(&running->saved, data, size);
}

/* Returns whether more of the body is wanted. The rest of a body goes only to its file, which is read once it is whole.
 */
static bool take_piece(transfer *running, const char *data, size_t size)
{
    running->bytes += (int64_t)size;
    atomic_fetch_add_explicit(&running->client->bytes_read, (int64_t)size, memory_order_relaxed);
    if (running->client->settings->verbose && running->status >= 400)
        verbose_keep_piece(&running->log, data, size);
    if (drops_body(running))
        return look_at_piece(running, data, size);
    running->is_too_large = running->bytes > running->client->max_size;
    if (running->is_too_large)
        return false;
    if (!running->resume.is_resumed) {
        look_at_piece(running, data, size);
        keep_piece(running, data, size);
    }
    if (running->saved.digest)
        running->save_error = resume_write(running, data, size);
    return !running->save_error && !running->spool_error && !running->resume.is_misfit;
}

static int read_pieces(weft_ctx *ctx, transfer *running)
{
    char piece[PIECE_SIZE];
    pace lately = {0};
    for (size_t size;;) {
        int err = weft_http_read(ctx, running->response, piece, sizeof piece, &size);
        allocated(err == -ENOMEM ? NULL : running);
        if (err || !size || !take_piece(running, piece, size))
            return err;
        if (is_trickling(running, &lately))
            return -ETIMEDOUT;
    }
}

static void drain_if_small(weft_ctx *ctx, weft_http_response *response)
{
    int64_t length = weft_http_content_length(response);
    char piece[SMALL_BODY];
    weft_http_set_decoding(response, WEFT_HTTP_DECODE_NONE);
    for (size_t size = length > 0 && length <= SMALL_BODY; size;)
        if (weft_http_read(ctx, response, piece, sizeof piece, &size) != 0)
            return;
}

/* Returns whether the body is to be read. */
static bool open_file(transfer *running)
{
    const hop *step = running->step;
    const settings *chosen = running->client->settings;
    running->has_wrong_type = !type_is_expected(chosen->expected_types, answer_header(running, "Content-Type"));
    int err = would_replace_own_file(chosen, step->data) ? -EEXIST : 0;
    if (!err && !running->has_wrong_type)
        err = saved_body_open(&running->saved, step->first_url, step->data);
    bool is_about_name =
        json_object_get(step->data, "name") && (err == -ENOTDIR || err == -EEXIST || err == -ENAMETOOLONG);
    *(is_about_name ? &running->name_error : &running->save_error) = err;
    if (!running->saved.digest)
        return !running->save_error && !running->resume.is_resumed && (running->bytes_to_read || chosen->keep_body);
    resume_open_body(running);
    return true;
}

int transfer_read_body(weft_ctx *ctx, transfer *running)
{
    const hop *step = running->step;
    const settings *chosen = running->client->settings;
    weft_http_response *response = running->response;
    if (running->resume.is_misfit)
        return 0;
    if (step->bytes_to_read && running->is_accepted)
        running->bytes_to_read = step->bytes_to_read(chosen, step->url, answer_header(running, "Content-Type"));
    if (drops_body(running) && !running->bytes_to_read) {
        drain_if_small(ctx, response);
        return 0;
    }
    bool is_head = strcmp(hop_method(running->client, step), "HEAD") == 0;
    int64_t length = is_head ? 0 : weft_http_content_length(response);
    int64_t size = running->resume.is_resumed ? running->resume.range.total : length;
    running->is_too_large = !drops_body(running) && size > running->client->max_size;
    if (running->is_too_large)
        return 0;
    bool saves =
        chosen->save && !drops_body(running) && running->is_accepted && status_has_content(running->status) && !is_head;
    if (saves && !open_file(running)) {
        drain_if_small(ctx, response);
        return 0;
    }
    if (running->bytes_to_read && length > 0)
        spool_expect(&running->text, (size_t)length);
    if (keeps_gzip(running))
        weft_http_set_decoding(response, WEFT_HTTP_DECODE_KEEP_GZIP);
    return resume_end_body(running, read_pieces(ctx, running));
}

int transfer_reread_body(weft_ctx *ctx, transfer *running)
{
    const partial *part = &running->resume.part;
    if (!running->saved.digest || !part->path || running->save_error || running->is_too_large)
        return 0;
    char piece[PIECE_SIZE];
    weft_blocking_begin();
    for (off_t at = 0; at < part->size && !running->save_error && !running->spool_error && !weft_ctx_err(ctx);) {
        ssize_t size = pread(part->fd, piece, sizeof piece, at);
        if (size <= 0) {
            running->save_error = -EIO;
            break;
        }
        look_at_piece(running, piece, (size_t)size);
        keep_piece(running, piece, (size_t)size);
        at += size;
    }
    weft_blocking_end();
    return weft_ctx_err(ctx);
}

int64_t http_client_bytes_read(const http_client *client)
{
    return atomic_load_explicit(&client->bytes_read, memory_order_relaxed);
}
