#include "run/preflight.h"

#include "base/console.h"
#include "http/credential.h"
#include "input/input.h"
#include "options/placeholders.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/context.h>
#include <weft/proxy.h>

bool preflight_row(const settings *settings, const input_row *row)
{
    return placeholders_admit_row(settings->placeholders, row) &&
           (!row->url || credential_admits(settings->credential, row->url, row->host));
}

static bool check_url(const settings *settings, const char *given)
{
    clean_url url;
    bool admitted = !url_clean(given, NULL, &url) || credential_admits(settings->credential, url.text, url.host);
    url_free(&url);
    return admitted;
}

/* A list that cannot be read is reported by whoever reads it next. */
static bool check_file(const settings *settings, const char *path)
{
    input *in = input_open(path, &settings->input);
    bool admitted = true;
    for (input_row row; admitted && input_next(in, &row) == INPUT_ROW;)
        admitted = preflight_row(settings, &row);
    if (admitted && input_url_column(in))
        admitted = placeholders_admit_column(settings->placeholders, strview_of(input_url_column(in)));
    input_close(in);
    return admitted;
}

static bool check_source(const settings *settings, const char *source)
{
    struct stat status;
    if (strcmp(source, "-") == 0) {
        off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
        bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
        return !is_file || (check_file(settings, source) && lseek(STDIN_FILENO, start, SEEK_SET) == start);
    }
    if (stat(source, &status) == 0)
        return !S_ISREG(status.st_mode) || check_file(settings, source);
    return !strstr(source, "://") || check_url(settings, source);
}

static bool check_starts(const settings *settings)
{
    bool admitted = true;
    for (size_t i = 0; admitted && i < settings->starts.count; i++)
        admitted = check_url(settings, settings->starts.items[i]);
    return admitted;
}

bool preflight_begin(settings *settings)
{
    char error[WEFT_PROXY_ERROR_SIZE] = "";
    int err = weft_proxies_new(settings->proxy, NULL, error, &settings->proxies);
    if (err) {
        say("cannot use the proxy that the environment names: %s; --proxy '' ignores it", error);
        return false;
    }
    settings->credential = credential_new(settings);
    settings->placeholders = placeholders_new(settings);
    if (!settings->credential && !settings->placeholders)
        return true;

    /* The column of the URLs is not among a row's other columns, and only a file can be asked for its name in time. */
    const char *column = settings->input.column ? settings->input.column : "url";
    bool admitted = placeholders_admit_column(settings->placeholders, strview_of(column)) && check_starts(settings);
    for (size_t i = 0; admitted && i < settings->sources.count; i++)
        admitted = check_source(settings, settings->sources.items[i]);
    return admitted;
}

static bool check_origin(void *guarded, const char *url, const char *host)
{
    return credential_admits(guarded, url, host);
}

static bool check_record(void *found, const record *row)
{
    return placeholders_admit_row(found, &(input_row){.columns = row->input});
}

bool preflight_job(weft_ctx *ctx, settings *settings, store *store)
{
    placeholders_free(settings->placeholders);
    settings->placeholders = placeholders_new(settings);
    if (settings_is_crawl(settings)) { /* which work and retry learn only from the job */
        credential_free(settings->credential);
        settings->credential = credential_new(settings);
        return check_starts(settings);
    }
    bool admitted =
        (!settings->credential || store_each_origin(store, check_origin, settings->credential)) &&
        (!settings->placeholders || store_each_record(ctx, store, (record_sink){check_record, settings->placeholders}));
    if (!admitted && weft_ctx_err(ctx))
        say("nothing was sent; the same command resumes");
    return admitted;
}

void preflight_end(settings *settings)
{
    credential_free(settings->credential);
    placeholders_free(settings->placeholders);
    weft_proxies_free(settings->proxies);
}
