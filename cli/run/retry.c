#include "run/retry.h"

#include "crawl/anchor_check.h"
#include "crawl/scope.h"
#include "http/resend.h"
#include "options/filter.h"
#include "save/expect.h"
#include "save/saved_body.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <weft/context.h>

enum { SAFE = 1, RISKY = 2 }; /* A risky request may have taken effect, and is not idempotent. */

typedef struct {
    const char *method;
    const settings *settings;
    scope *bounds; /* a crawl's scope, outside which it keeps no bodies; or NULL */
    int kinds;
    selection rows;
    const settings *narrowing; /* whose filter applies, or NULL */
    bool has_match;
} filter;

/* An error status that --accept allows is left out: it never replaces an older file, so every retry would fetch it
 * again. */
static bool could_have_body(const filter *self, const char *url, const result *result)
{
    return result->status / 100 == 2 && status_has_content(result->status) && strcmp(self->method, "HEAD") != 0 &&
           (!self->bounds || scope_is_inside(self->bounds, result->final_url ? result->final_url : url));
}

static size_t length_without_slashes(const char *path, size_t length)
{
    while (length > 0 && path[length - 1] == '/')
        length--;
    return length;
}

/* A file of another directory may have been moved on purpose. Not inlined, since it reads errno. */
__attribute__((noinline)) static bool is_gone(const char *path, const settings *settings)
{
    const char *directory = settings->save;
    size_t length = length_without_slashes(directory, strlen(directory));
    const char *name = strrchr(path, '/');
    return strncmp(path, directory, length) == 0 && path[length] == '/' &&
           (settings->input.file_name || length_without_slashes(path, (size_t)(name - path)) == length) &&
           access(path, F_OK) != 0 && errno == ENOENT;
}

static bool lacks_something(const filter *self, const result *result)
{
    return (self->rows.without_body && !result->body) || (self->rows.without_file && !result->path) ||
           (self->rows.with_file && is_gone(result->path, self->settings));
}

static bool is_wanted(void *arg, const char *url, const result *result)
{
    filter *self = arg;
    bool has_wrong_type =
        result->status / 100 == 2 && !type_is_expected(self->settings->expected_types, result->content_type);
    if (result->outcome == OUTCOME_OK && !has_wrong_type &&
        !(could_have_body(self, url, result) && lacks_something(self, result)))
        return false;
    if (self->narrowing && !filter_takes(self->narrowing, url, result))
        return false;
    self->has_match = true;
    /* In a job of format 1, only the final URL tells of a redirect before the failure. */
    bool was_sent = result_may_be_sent(result) || (result->final_url && strcmp(result->final_url, url) != 0);
    return self->kinds & (was_sent && !method_is_idempotent(self->method) ? RISKY : SAFE);
}

static void add_home(void *bounds, const char *origin)
{
    scope_add_home(bounds, origin);
}

static void filter_init(filter *self, const settings *settings, store *store, bool failed, int kinds)
{
    /* The files of a shared job may be on other machines. */
    selection rows = {.failed = failed,
                      .without_file = settings->save != NULL,
                      .without_body = settings->keep_body,
                      .with_file = settings->save && !store_is_shared(store),
                      .ok = settings->expected_types != NULL,
                      .wanted = is_wanted,
                      .arg = self};
    *self = (filter){settings_method(settings), settings, settings_is_crawl(settings) ? scope_new(settings) : NULL,
                     kinds, .rows = rows};
    if (self->bounds)
        store_each_site(store, add_home, self->bounds);
}

static void filter_destroy(filter *self)
{
    if (self->bounds)
        scope_free(self->bounds);
}

static int64_t count(const settings *settings, store *store, bool failed, int kinds)
{
    filter wanted;
    filter_init(&wanted, settings, store, failed, kinds);
    int64_t rows = store_count(store, &wanted.rows);
    filter_destroy(&wanted);
    return rows;
}

int64_t retry_count_lacking(const command_line *line, store *store)
{
    const settings *settings = &line->settings;
    return settings->save || settings->keep_body ? count(settings, store, false, SAFE | RISKY) : 0;
}

int64_t retry_count_risky(const command_line *line, store *store)
{
    return method_is_idempotent(settings_method(&line->settings)) ? 0 : count(&line->settings, store, true, RISKY);
}

bool retry_takes_risk(const command_line *line)
{
    return line->command == COMMAND_RETRY && option_list_find(&line->given, option_named("retry-post"));
}

static int kinds_to_send(const command_line *line)
{
    return retry_takes_risk(line) ? SAFE | RISKY : SAFE;
}

int64_t retry_count(const command_line *line, store *store)
{
    return count(&line->settings, store, true, kinds_to_send(line));
}

void retry_reopen(weft_ctx *ctx, const command_line *line, store *store)
{
    filter wanted;
    filter_init(&wanted, &line->settings, store, true, kinds_to_send(line));
    wanted.narrowing = &line->settings;
    wanted.has_match = anchor_check_reopen_targets(ctx, &line->settings, store, filter_takes) > 0;
    store_reopen(store, &wanted.rows);
    if (filter_is_given(&line->settings) && !wanted.has_match && !store_error(store) && !weft_ctx_err(ctx))
        filter_say_no_match("row that can be retried");
    filter_destroy(&wanted);
}
