/* Reads the body of an answer: to count it, keep it, save it, or look into it. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/client.h"
#include "http/resume.h"
#include "model/url.h"
#include "save/expect.h"
#include "save/own_files.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

enum {
    PIECE_SIZE = 32 << 10, /* the buffer is on the fiber's stack */
    SMALL_BODY = 16 << 10, /* reading so much of a body that nobody needs is cheaper than a new connection */
};

typedef struct {
    weft_time since;
    int64_t bytes; /* at that time */
} pace;

static bool drops_body(const transfer *transfer)
{
    return transfer->client->settings->skip_body || transfer->hop->drops_body;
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
static bool keeps_gzip(const transfer *transfer)
{
    const hop *hop = transfer->hop;
    if (!transfer->is_accepted || transfer->status == 206 || !weft_http_header(transfer->response, "Content-Encoding"))
        return false;
    const char *type = weft_http_header(transfer->response, "Content-Type");
    bool is_page = settings_is_crawl(transfer->client->settings) && type && starts_with(type, "text/html");
    return !is_page && (has_gzip_name(hop->url) || has_gzip_name(hop->first_url));
}

/* Whether the body has come at less than a byte a second for a whole stall limit. weft-http notices a body that stops
 * altogether. */
static bool is_trickling(const transfer *transfer, pace *lately)
{
    weft_duration limit = transfer->client->stall_limit;
    if (limit == WEFT_FOREVER || weft_now() - lately->since < limit)
        return false;
    bool is_slow = lately->since && transfer->bytes - lately->bytes < limit / WEFT_SECOND;
    *lately = (pace){weft_now(), transfer->bytes};
    return is_slow;
}

/* Returns whether the text has room for more. */
static bool look_at_piece(transfer *transfer, const char *data, size_t size)
{
    size_t room = transfer->bytes_to_read ? transfer->bytes_to_read + 1 - transfer->text.size : 0;
    if (room)
        transfer->spool_error = spool_add(&transfer->text, data, size < room ? size : room);
    return size < room && !transfer->spool_error;
}

static void keep_piece(transfer *transfer, const char *data, size_t size)
{
    if (transfer->client->settings->keep_body && !transfer->spool_error)
        transfer->spool_error = spool_add(&transfer->body, data, size);
    if (transfer->saved.digest)
        saved_body_digest(&transfer->saved, data, size);
}

/* Returns whether more of the body is wanted. A resumed body goes only to its file, which is read back once it is
 * whole. */
static bool take_piece(transfer *transfer, const char *data, size_t size)
{
    transfer->bytes += (int64_t)size;
    atomic_fetch_add_explicit(&transfer->client->bytes_read, (int64_t)size, memory_order_relaxed);
    if (transfer->client->settings->verbose && transfer->status >= 400)
        verbose_keep_piece(&transfer->log, data, size);
    if (drops_body(transfer))
        return look_at_piece(transfer, data, size);
    transfer->is_too_large = transfer->bytes > transfer->client->max_size;
    if (transfer->is_too_large)
        return false;
    if (!transfer->resume.is_resumed) {
        look_at_piece(transfer, data, size);
        keep_piece(transfer, data, size);
    }
    if (transfer->saved.digest)
        transfer->save_error = resume_write(transfer, data, size);
    return !transfer->save_error && !transfer->spool_error && !transfer->resume.is_mismatch;
}

static int read_pieces(weft_ctx *ctx, transfer *transfer)
{
    char piece[PIECE_SIZE];
    pace lately = {0};
    for (size_t size;;) {
        int err = weft_http_read(ctx, transfer->response, piece, sizeof piece, &size);
        allocated(err == -ENOMEM ? NULL : transfer);
        if (err || !size || !take_piece(transfer, piece, size))
            return err;
        if (is_trickling(transfer, &lately))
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
static bool open_file(transfer *transfer)
{
    const hop *hop = transfer->hop;
    const settings *settings = transfer->client->settings;
    transfer->has_wrong_type = !type_is_expected(settings->expected_types, answer_header(transfer, "Content-Type"));
    int err = would_replace_own_file(settings, hop->data) ? -EEXIST : 0;
    if (!err && !transfer->has_wrong_type)
        err = saved_body_open(&transfer->saved, hop->first_url, hop->data);
    bool is_about_name =
        json_object_get(hop->data, "name") && (err == -ENOTDIR || err == -EEXIST || err == -ENAMETOOLONG);
    *(is_about_name ? &transfer->name_error : &transfer->save_error) = err;
    if (!transfer->saved.digest)
        return !transfer->save_error && !transfer->resume.is_resumed &&
               (transfer->bytes_to_read || settings->keep_body);
    resume_open_body(transfer);
    return true;
}

int transfer_read_body(weft_ctx *ctx, transfer *transfer)
{
    const hop *hop = transfer->hop;
    const settings *settings = transfer->client->settings;
    weft_http_response *response = transfer->response;
    if (transfer->resume.is_mismatch)
        return 0;
    if (hop->bytes_to_read && transfer->is_accepted)
        transfer->bytes_to_read = hop->bytes_to_read(settings, hop->url, answer_header(transfer, "Content-Type"));
    if (drops_body(transfer) && !transfer->bytes_to_read) {
        drain_if_small(ctx, response);
        return 0;
    }
    bool is_head = strcmp(hop_method(transfer->client, hop), "HEAD") == 0;
    int64_t length = is_head ? 0 : weft_http_content_length(response);
    int64_t size = transfer->resume.is_resumed ? transfer->resume.range.total : length;
    transfer->is_too_large = !drops_body(transfer) && size > transfer->client->max_size;
    if (transfer->is_too_large)
        return 0;
    bool saves = settings->save && !drops_body(transfer) && transfer->is_accepted &&
                 status_has_content(transfer->status) && !is_head;
    if (saves && !open_file(transfer)) {
        drain_if_small(ctx, response);
        return 0;
    }
    if (transfer->bytes_to_read && length > 0)
        spool_expect(&transfer->text, (size_t)length);
    if (keeps_gzip(transfer))
        weft_http_set_decoding(response, WEFT_HTTP_DECODE_KEEP_GZIP);
    return resume_end_body(transfer, read_pieces(ctx, transfer));
}

int transfer_reread_body(weft_ctx *ctx, transfer *transfer)
{
    const partial *part = &transfer->resume.part;
    if (!transfer->saved.digest || !part->path || transfer->save_error || transfer->is_too_large)
        return 0;
    char piece[PIECE_SIZE];
    weft_blocking_begin();
    for (off_t at = 0; at < part->size && !transfer->save_error && !transfer->spool_error && !weft_ctx_err(ctx);) {
        ssize_t size = pread(part->fd, piece, sizeof piece, at);
        if (size <= 0) {
            transfer->save_error = -EIO;
            break;
        }
        look_at_piece(transfer, piece, (size_t)size);
        keep_piece(transfer, piece, (size_t)size);
        at += size;
    }
    weft_blocking_end();
    return weft_ctx_err(ctx);
}

int64_t http_client_bytes_read(const http_client *client)
{
    return atomic_load_explicit(&client->bytes_read, memory_order_relaxed);
}
