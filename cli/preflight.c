#include "preflight.h"

#include "base/console.h"
#include "http/credential.h"
#include "options/placeholders.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/context.h>
#include <weft/proxy.h>

bool preflight_row(const settings *chosen, const input_row *row)
{
    return placeholders_admit_row(chosen->placeholders, row) &&
           (!row->url || credential_admits(chosen->credential, row->url, row->host));
}

static bool check_url(const settings *chosen, const char *given)
{
    clean_url url;
    bool admitted = !url_clean(given, NULL, &url) || credential_admits(chosen->credential, url.text, url.host);
    url_free(&url);
    return admitted;
}

/* A list that cannot be read is reported by whoever reads it next. */
static bool check_file(const settings *chosen, const char *path)
{
    input *in = input_open(path, &chosen->input);
    bool admitted = true;
    for (input_row row; admitted && input_next(in, &row) == INPUT_ROW;)
        admitted = preflight_row(chosen, &row);
    if (admitted && input_url_column(in))
        admitted = placeholders_admit_column(chosen->placeholders, strview_of(input_url_column(in)));
    input_close(in);
    return admitted;
}

static bool check_source(const settings *chosen, const char *source)
{
    struct stat status;
    if (strcmp(source, "-") == 0) {
        off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
        bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
        return !is_file || (check_file(chosen, source) && lseek(STDIN_FILENO, start, SEEK_SET) == start);
    }
    if (stat(source, &status) == 0)
        return !S_ISREG(status.st_mode) || check_file(chosen, source);
    return !strstr(source, "://") || check_url(chosen, source);
}

static bool check_starts(const settings *chosen)
{
    bool admitted = true;
    for (size_t i = 0; admitted && i < chosen->starts.count; i++)
        admitted = check_url(chosen, chosen->starts.items[i]);
    return admitted;
}

bool preflight_begin(settings *chosen)
{
    char error[WEFT_PROXY_ERROR_SIZE] = "";
    int err = weft_proxies_new(chosen->proxy, NULL, error, &chosen->proxies);
    if (err) {
        say("cannot use the proxy that the environment names: %s; --proxy '' ignores it", error);
        return false;
    }
    chosen->credential = credential_new(chosen);
    chosen->placeholders = placeholders_new(chosen);
    if (!chosen->credential && !chosen->placeholders)
        return true;

    /* The column of the URLs is not among a row's other columns, and only a file can be asked for its name in time. */
    const char *column = chosen->input.column ? chosen->input.column : "url";
    bool admitted = placeholders_admit_column(chosen->placeholders, strview_of(column)) && check_starts(chosen);
    for (size_t i = 0; admitted && i < chosen->sources.count; i++)
        admitted = check_source(chosen, chosen->sources.items[i]);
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

bool preflight_job(weft_ctx *ctx, settings *chosen, store *job)
{
    placeholders_free(chosen->placeholders);
    chosen->placeholders = placeholders_new(chosen);
    if (settings_is_crawl(chosen)) { /* which work and retry learn only from the job */
        credential_free(chosen->credential);
        chosen->credential = credential_new(chosen);
        return check_starts(chosen);
    }
    bool admitted =
        (!chosen->credential || store_each_origin(job, check_origin, chosen->credential)) &&
        (!chosen->placeholders || store_each_record(ctx, job, (record_sink){check_record, chosen->placeholders}));
    if (!admitted && weft_ctx_err(ctx))
        say("nothing was sent; the same command resumes");
    return admitted;
}

void preflight_end(settings *chosen)
{
    credential_free(chosen->credential);
    placeholders_free(chosen->placeholders);
    weft_proxies_free(chosen->proxies);
}
