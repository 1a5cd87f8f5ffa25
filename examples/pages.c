#include "pages.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/curl.h>

struct pages {
    weft_curl *client;
    weft_mutex mutex; /* guards the rest */
    sqlite3 *db;
    sqlite3_stmt *insert;
};

struct pages *pages_open(const char *database)
{
    struct pages *pages = calloc(1, sizeof *pages);
    if (!pages || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(pages->client = weft_curl_new(NULL))) {
        (void)fputs("cannot set up libcurl\n", stderr);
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
    weft_curl_free(pages->client);
    curl_global_cleanup();
    free(pages);
}

struct tally {
    long words;
    bool in_word;
};

static size_t count_words(const char *bytes, size_t size, size_t count, void *arg)
{
    struct tally *tally = arg;
    for (size_t i = 0; i < size * count; i++) {
        bool in_word = !isspace((unsigned char)bytes[i]);
        tally->words += in_word && !tally->in_word;
        tally->in_word = in_word;
    }
    return size * count;
}

static int download(weft_ctx *ctx, weft_curl *client, const char *url, struct tally *tally)
{
    CURL *easy = curl_easy_init();
    if (!easy)
        return PAGE_UNAVAILABLE;
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, 30L);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, count_words);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, tally);
    int err = weft_curl_perform(ctx, client, easy);
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(easy);

    if (err < 0)
        return err;
    if (status == 429)
        return PAGE_THROTTLED;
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
    struct tally tally = {0};
    int err = download(ctx, pages->client, url, &tally);
    return err ? err : save(pages, url, tally.words);
}
