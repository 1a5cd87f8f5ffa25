#include "save/saved_body.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"
#include "save/expect.h"
#include "save/partial.h"
#include "save/saved_name.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

enum { START_SIZE = 1024 }; /* as far as browsers look for a page's charset */

static struct {
    const char *path;
    int fd; /* open from the start, since syncfs() reports the write errors since then */
    int sync_error;
    weft_mutex lock; /* for the rest */
    bool has_unsynced;
    strbuf renames; /* pairs of strings: a hidden name, and the name that it is to take */
} directory;

bool saved_body_prepare(const char *path)
{
    directory.path = path;
    saved_body trial = {0};
    int err = is_utf8(strview_of(path)) ? make_directories(path) : -EILSEQ;
    err = err ? err : saved_body_open(&trial, "/", NULL);
    saved_body_discard(&trial);
    if (!err && (directory.fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        err = -errno;
    if (err)
        say("--save: cannot write in %s: %s", path, weft_strerror(err));
    return !err;
}

/* One syncfs() serves any number of files, where fsync() would wait for the disk once for each. */
static int sync_and_rename(const strbuf *renames)
{
    int err = syncfs(directory.fd) == 0 ? 0 : -errno;
    for (size_t at = 0; at < renames->length;) {
        const char *draft = renames->data + at;
        const char *path = draft + strlen(draft) + 1;
        at += strlen(draft) + strlen(path) + 2;
        /* If the URL was fetched twice, the first rename has taken the draft. */
        if (!err && rename(draft, path) != 0 && (errno != ENOENT || access(path, F_OK) != 0))
            err = -errno;
        if (err)
            unlink(draft);
    }
    return !err && renames->length && syncfs(directory.fd) != 0 ? -errno : err;
}

int saved_body_sync(void)
{
    weft_mutex_lock(&directory.lock);
    bool has_unsynced = directory.has_unsynced;
    strbuf renames = directory.renames;
    directory.has_unsynced = false;
    directory.renames = (strbuf){0};
    weft_mutex_unlock(&directory.lock);
    if (has_unsynced) {
        weft_blocking_begin();
        int err = sync_and_rename(&renames);
        weft_blocking_end();
        directory.sync_error = err ? err : directory.sync_error;
    }
    strbuf_free(&renames);
    return directory.sync_error;
}

static strbuf directory_with_slash(void)
{
    strbuf path = {0};
    strbuf_printf(&path, "%s%s", directory.path, directory.path[strlen(directory.path) - 1] == '/' ? "" : "/");
    return path;
}

char *saved_body_path(const char *url, const json_t *data)
{
    strbuf path = directory_with_slash();
    add_saved_name(&path, url, data);
    return path.data;
}

char *saved_body_stem(const char *url, const json_t *data)
{
    strbuf path = directory_with_slash();
    add_partial_stem(&path, url, data);
    return path.data;
}

static int begin_digest(EVP_MD_CTX **digest, const EVP_MD *algorithm)
{
    *digest = allocated(EVP_MD_CTX_new());
    return EVP_DigestInit_ex(*digest, algorithm, NULL) ? 0 : -ENOTSUP;
}

int saved_body_open(saved_body *saved, const char *url, const json_t *data)
{
    char *path = saved_body_path(url, data);
    const char *name = json_string_value(json_object_get(data, "name"));
    int err = name ? make_way_to(path, strlen(path) - strlen(name)) : 0;
    err = err ? err : whole_file_open(&saved->file, path);
    free(path);
    saved->checksum = json_string_value(json_object_get(data, "checksum"));
    if (!err && saved->checksum && checksum_algorithm(saved->checksum) != EVP_sha256())
        err = begin_digest(&saved->check, checksum_algorithm(saved->checksum));
    return err ? err : begin_digest(&saved->digest, EVP_sha256());
}

void saved_body_digest(saved_body *saved, const char *data, size_t size)
{
    size_t room = START_SIZE - saved->start.length;
    strbuf_add(&saved->start, data, size < room ? size : room);
    EVP_DigestUpdate(saved->digest, data, size);
    if (saved->check)
        EVP_DigestUpdate(saved->check, data, size);
}

char *saved_body_verify(saved_body *saved)
{
    return saved->checksum ? checksum_mismatch(saved->checksum, saved->check ? saved->check : saved->digest) : NULL;
}

static bool starts_like_html(const char *text)
{
    static const char *const tags[] = {"html", "head", "body", "title", "meta",   "link", "script", "style",
                                       "h1",   "h2",   "div",  "p",     "a",      "b",    "br",     "form",
                                       "ul",   "img",  "span", "table", "iframe", NULL};
    text += starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += strspn(text, " \t\r\n");
    if (*text != '<')
        return false;
    return strview_is_one_of((strview){text + 1, strcspn(text + 1, " \t\r\n/>")}, tags) ||
           strcasestr(text, "<!doctype html") || (strchr("!?", text[1]) && strcasestr(text, "<html"));
}

static bool is_html_answer(const saved_body *saved, const char *type)
{
    return type_is_html(type) || starts_like_html(strbuf_string(&saved->start));
}

/* The file may be from another job, so only its name and its bytes can tell. */
static bool is_html_file(FILE *file, const char *path)
{
    static const char *const extensions[] = {".html", ".htm", ".xhtml", NULL};
    char start[START_SIZE + 1] = {0};
    const char *dot = strrchr(path, '.');
    return fread(start, 1, START_SIZE, file) == 0 || starts_like_html(start) ||
           (dot && strview_is_one_of(strview_of(dot), extensions));
}

static bool has_digest(FILE *file, EVP_MD_CTX *context, const unsigned char *expected)
{
    unsigned char bytes[BUFSIZ];
    rewind(file);
    EVP_DigestInit_ex(context, EVP_sha256(), NULL);
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file));)
        EVP_DigestUpdate(context, bytes, count);
    EVP_DigestFinal_ex(context, bytes, NULL);
    return memcmp(bytes, expected, SHA256_DIGEST_LENGTH) == 0;
}

static bool is_whole_resource(const char *method, int status)
{
    static const char *const about_it[] = {"OPTIONS", "TRACE", "DELETE", NULL};
    return (status == 200 || status == 201 || status == 203 || status == 207) &&
           !strview_is_one_of(strview_of(method), about_it);
}

/* Why an older file must stay, or NULL. The same bytes again do no harm. */
static const char *reason_to_keep(saved_body *saved, const unsigned char *digest, const char *method, bool redirected,
                                  const result *answer)
{
    bool is_whole = is_whole_resource(method, answer->status);
    if (is_whole && !(redirected && is_html_answer(saved, answer->content_type)))
        return NULL;
    const char *reason = is_whole ? "redirected to HTML" : "not the whole resource";
    FILE *older = fopen(saved->file.path, "rbe");
    if (!older)
        return errno == ENOENT ? NULL : reason;
    bool may_go = (is_whole && is_html_file(older, saved->file.path)) || has_digest(older, saved->digest, digest);
    fclose(older);
    return may_go ? NULL : reason;
}

void saved_body_confirm(char **draft, const char *path)
{
    weft_mutex_lock(&directory.lock);
    directory.has_unsynced = true;
    if (*draft) {
        strbuf_add(&directory.renames, *draft, strlen(*draft) + 1);
        strbuf_add(&directory.renames, path, strlen(path) + 1);
    }
    weft_mutex_unlock(&directory.lock);
    replace(draft, NULL);
}

void saved_body_withdraw(char **draft)
{
    if (*draft)
        unlink(*draft);
    replace(draft, NULL);
}

static int close_for_sync(saved_body *saved, const char *path)
{
    char *draft;
    int err = whole_file_close(&saved->file, &draft);
    if (!err)
        saved_body_confirm(&draft, path);
    return err;
}

int saved_body_publish(saved_body *saved, const char *method, bool redirected, result *answer, char **draft)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    EVP_DigestFinal_ex(saved->digest, digest, NULL);
    char *path = copy_of(saved->file.path);
    const char *reason = reason_to_keep(saved, digest, method, redirected, answer);
    int err = 0;
    if (!reason)
        err = draft ? whole_file_close_as_draft(&saved->file, draft) : close_for_sync(saved, path);
    saved_body_discard(saved);
    if (reason && answer->status / 100 == 2) {
        answer->outcome = OUTCOME_UNVERIFIED;
        answer->cause = copy_of(reason);
        answer->error = formatted("%s: the older %s was kept; remove it to save this answer", reason, path);
    } else if (!reason && !err) {
        strbuf hex = {0};
        strbuf_add_hex(&hex, digest, sizeof digest);
        answer->sha256 = hex.data;
        answer->path = copy_of(path);
    }
    free(path);
    return err;
}

void saved_body_discard(saved_body *saved)
{
    whole_file_discard(&saved->file);
    strbuf_free(&saved->start);
    EVP_MD_CTX_free(saved->digest);
    EVP_MD_CTX_free(saved->check);
    saved->digest = saved->check = NULL;
}

void saved_body_remove_partial(const char *url, const json_t *data)
{
    char *stem = saved_body_stem(url, data);
    partial part = {0};
    partial_open(&part, stem);
    partial_remove(&part);
    free(stem);
}
