#include "pages.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/http.h>

struct pages {
    weft_http_client *client;
    weft_mutex mutex; /* guards the rest */
    sqlite3 *db;
    sqlite3_stmt *insert;
};

struct pages *pages_open(const char *database)
{
    struct pages *pages = calloc(1, sizeof *pages);
    char error[WEFT_HTTP_ERROR_SIZE] = "out of memory";
    if (!pages || weft_http_client_new(&(weft_http_client_options){.error = error}, &pages->client) != 0) {
        (void)fprintf(stderr, "cannot make an HTTP client: %s\n", error);
        free(pages);
        return NULL;
    }
    if (sqlite3_open(database, &pages->db) != SQLITE_OK ||
        sqlite3_exec(pages->db, "CREATE TABLE IF NOT EXISTS pages (url PRIMARY KEY, words)", NULL, NULL, NULL) ||
        sqlite3_prepare_v2(pages->db, "REPLACE INTO pages VALUES (?, ?)", -1, &pages->insert, NULL)) {
        (void)fprintf(stderr, "%s: %s\n", database, sqlite3_errmsg(pages->db));
        pages_close(pages);
        return NULL;
    }
    return pages;
}

void pages_close(struct pages *pages)
{
    sqlite3_finalize(pages->insert);
    sqlite3_close(pages->db);
    weft_http_client_free(pages->client);
    free(pages);
}

static int count_words(weft_ctx *ctx, weft_http_response *response, long *words)
{
    char text[4096];
    bool in_word = false;
    size_t size;
    int err;
    while ((err = weft_http_read(ctx, response, text, sizeof text, &size)) == 0 && size) {
        for (size_t i = 0; i < size; i++) {
            *words += !in_word && !isspace((unsigned char)text[i]);
            in_word = !isspace((unsigned char)text[i]);
        }
    }
    return err;
}

static int download(weft_ctx *ctx, weft_http_client *client, const char *url, long *words)
{
    weft_http_response *response;
    int err = weft_http_get(ctx, client, url, &response);
    int status = err ? 0 : weft_http_status(response);
    if (status == 200)
        err = count_words(ctx, response, words);
    weft_http_response_free(response);

    if (status == 429)
        return PAGE_THROTTLED;
    if (err == WEFT_EURL || err == WEFT_ENOHOST)
        return PAGE_MISSING;
    if (err || status >= 500)
        return PAGE_UNAVAILABLE;
    return status == 200 ? 0 : PAGE_MISSING;
}

static int save(struct pages *pages, const char *url, long words)
{
    weft_mutex_lock(&pages->mutex);
    weft_blocking_begin(); /* SQLite waits for the disk */
    sqlite3_bind_text(pages->insert, 1, url, -1, SQLITE_STATIC);
    sqlite3_bind_int64(pages->insert, 2, words);
    int result = sqlite3_step(pages->insert);
    sqlite3_reset(pages->insert);
    weft_blocking_end();
    weft_mutex_unlock(&pages->mutex);
    return result == SQLITE_DONE ? 0 : PAGE_NOT_SAVED;
}

int pages_crawl(weft_ctx *ctx, struct pages *pages, const char *url)
{
    long words = 0;
    weft_ctx *limited = weft_ctx_with_timeout(ctx, 30 * WEFT_SECOND); /* also for a page that never ends */
    int err = download(limited, pages->client, url, &words);
    weft_ctx_free(limited);
    if (weft_ctx_err(ctx))
        return weft_ctx_err(ctx);
    return err ? err : save(pages, url, words);
}
