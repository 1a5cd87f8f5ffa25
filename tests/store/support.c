#include "store/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_HOSTS = 4096, MAX_CLAIMED = 16384, WORD = 32 };

store *job;
batch *changes;
weft_ctx *patience;
char location[256];
receipt last_receipt;
lease_status last_outlook;

static char job_name[64];
static strbuf text, returned;
static int64_t line;

static struct held {
    char name[WORD];
    lease lease;
    claim_cursor cursor;
} hosts[MAX_HOSTS];
static size_t host_count;

static struct claimed {
    char url[WORD], next_url[WORD];
    claim_id id;
    request_progress progress;
} claimed[MAX_CLAIMED];
static size_t claimed_count;

void ignore_lapse(void *arg)
{
    (void)arg;
}

store *open_job(store_mode mode)
{
    store *opened = store_open(patience, location, job_name, mode);
    if (store_error(opened))
        FAIL("%s", store_error(opened));
    if (mode != STORE_READ)
        store_join(opened, (worker_options){.lease = 600 * WEFT_SECOND, .capacity = 8, .lapsed = ignore_lapse});
    return opened;
}

void next_run(void)
{
    batch_free(changes); /* a batch must not outlive its store */
    store_close(job, false);
    weft_ctx_free(patience);
    patience = weft_ctx_new(NULL);
    job = open_job(STORE_WRITE);
    changes = store_new_batch(job);
}

void with_new_job(void (*body)(void))
{
    char folder[200] = "/tmp/weft-store-XXXXXX";
    EXPECT(mkdtemp(folder));
    snprintf(job_name, sizeof job_name, "%.60s", folder);
    snprintf(location, sizeof location, "%s/job.db", folder);
    FILE *pointer = getenv("WEFT_TEST_SERVER") ? fopen(getenv("WEFT_TEST_SERVER"), "r") : NULL;
    EXPECT(pointer || !getenv("WEFT_TEST_SERVER"));
    if (pointer) {
        EXPECT(fgets(folder, sizeof folder, pointer));
        snprintf(location, sizeof location, "postgresql://weft@/postgres?host=%s", folder);
        fclose(pointer);
    }
    patience = weft_ctx_new(NULL);
    job = open_job(STORE_CREATE);
    changes = store_new_batch(job);
    batch_clear_settings(changes);
    commit();
    body();
    batch_free(changes);
    store_close(job, true);
    weft_ctx_free(patience);
    strbuf_free(&text);
    strbuf_free(&returned);
    EXPECT_OK(rmdir(job_name));
}

void note(const char *format, ...)
{
    char item[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    strbuf_printf(&text, "%s%s", text.length ? " " : "", item);
}

const char *noted(void)
{
    strbuf_set(&returned, strview_of(strbuf_string(&text)));
    strbuf_resize(&text, 0);
    return returned.data;
}

void note_name(void *arg, const char *name)
{
    (void)arg;
    note("%s", name);
}

/* Takes the first word of `*words`, and what comes before its slash. */
static bool next_word(const char **words, char word[WORD], char host[WORD])
{
    int length = (int)strcspn(*words, " ");
    snprintf(word, WORD, "%.*s", length, *words);
    snprintf(host, WORD, "%.*s", (int)strcspn(*words, " /"), *words);
    *words += length + ((*words)[length] == ' ');
    return length > 0;
}

void begin_list(const char *name)
{
    batch_begin_list(changes, name);
    line = 0;
}

void add_rows(const char *words)
{
    for (char url[WORD], host[WORD]; next_word(&words, url, host);) {
        const char *problem = strchr(url, '/') ? NULL : url[0] == '?' ? "give --encoding" : "no host";
        batch_add_row(changes, &(input_row){.line = ++line,
                                            .given = url,
                                            .url = problem ? NULL : url,
                                            .host = problem ? NULL : host,
                                            .problem = problem,
                                            .columns = "{}"});
    }
}

void add_many(const char *host, int count)
{
    for (int i = 0; i < count; i++) {
        char url[WORD];
        snprintf(url, sizeof url, "%s/%lld", host, (long long)line + 1);
        add_rows(url);
        if (batch_is_full(changes))
            commit();
    }
}

const char *read_list(const char *name, const char *words)
{
    batch_begin_pass(changes);
    begin_list(name);
    add_rows(words);
    batch_end_pass(changes);
    return commit();
}

static char records[64][2 * WORD];
static size_t record_count;

static bool keep_record(void *arg, const record *row)
{
    (void)arg;
    if (record_count < COUNT_OF(records))
        snprintf(records[record_count++], sizeof *records, "%s=%s", row->url, outcome_name(row->result->outcome));
    return true;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *commit(void)
{
    record_count = 0;
    last_receipt = store_commit(job, changes, (record_sink){keep_record, NULL});
    if (!last_receipt.committed)
        FAIL("%s", store_error(job));
    batch_free(changes);
    changes = store_new_batch(job);
    qsort(records, record_count, sizeof *records, compare_texts);
    for (size_t i = 0; i < record_count; i++)
        note("%s", records[i]);
    return noted();
}

static struct held *held(const char *host)
{
    for (size_t i = host_count; i--;)
        if (strcmp(hosts[i].name, host) == 0)
            return &hosts[i];
    FAIL("%s was never leased", host);
}

static void keep_lease(void *arg, const lease *taken)
{
    (void)arg;
    EXPECT_LT(host_count, MAX_HOSTS);
    hosts[host_count] = (struct held){.lease = *taken};
    snprintf(hosts[host_count++].name, WORD, "%s", taken->name);
    note("%s", taken->name);
}

static void note_refill(void *arg, int64_t host)
{
    (void)arg;
    size_t i = 0;
    while (i < host_count && hosts[i].lease.host != host)
        i++;
    EXPECT_LT(i, host_count);
    note("+%s", hosts[i].name);
}

const char *look(size_t more_hosts)
{
    last_outlook = store_lease(job, &(lease_query){more_hosts, NO_RATE, keep_lease, note_refill, NULL});
    if (store_error(job))
        FAIL("%s", store_error(job));
    return noted();
}

const lease *lease_of(const char *host)
{
    return &held(host)->lease;
}

static void keep_claimed(void *arg, size_t index, claim_id id, const char *url, const char *data,
                         const request_progress *progress)
{
    const claim *claims = arg;
    EXPECT_EQ(id.host, claims[index].host);
    EXPECT_LT(claimed_count, MAX_CLAIMED);
    struct claimed *kept = &claimed[claimed_count++];
    kept->id = id;
    EXPECT(!data);
    snprintf(kept->url, WORD, "%s", url);
    if (progress) {
        kept->progress = *progress;
        snprintf(kept->next_url, WORD, "%s", progress->url);
        kept->progress.url = kept->next_url;
    }
    note("%s", url);
}

const char *claim_from(const char *host, size_t count)
{
    claim asked = {held(host)->lease.host, count, held(host)->cursor};
    store_claim(job, &asked, 1, keep_claimed, &asked);
    if (store_error(job))
        FAIL("%s", store_error(job));
    held(host)->cursor = asked.cursor;
    return noted();
}

void claim_all(void)
{
    static claim claims[MAX_HOSTS];
    look(MAX_HOSTS);
    for (size_t i = 0; i < host_count; i++)
        claims[i] = (claim){hosts[i].lease.host, MAX_CLAIMED, hosts[i].cursor};
    store_claim(job, claims, host_count, keep_claimed, claims);
    for (size_t i = 0; i < host_count; i++)
        hosts[i].cursor = claims[i].cursor;
    noted();
}

static const struct claimed *claimed_as(const char *url)
{
    for (size_t i = claimed_count; i--;)
        if (strcmp(claimed[i].url, url) == 0)
            return &claimed[i];
    FAIL("%s was never claimed", url);
}

claim_id id_of(const char *url)
{
    return claimed_as(url)->id;
}

const request_progress *progress_of(const char *url)
{
    return claimed_as(url)->progress.url ? &claimed_as(url)->progress : NULL;
}

void finish(const char *url, outcome which)
{
    result ending = {.outcome = which,
                     .status = which == OUTCOME_OK ? 200 : 404,
                     .attempts = 1,
                     .final_url = strdup(url),
                     .cause = which == OUTCOME_OK ? NULL : strdup("HTTP 404")};
    batch_add_result(changes, id_of(url), &ending);
}

void release(const char *host)
{
    batch_note_host(changes, &(host_note){.name = host, .host = lease_of(host)->host, .released = true});
}

static bool note_row(void *arg, const record *row)
{
    totals *counted = arg;
    counted->rows++;
    counted->by_outcome[row->result->outcome]++;
    note("%lld:%s=%s", (long long)row->line, row->url, outcome_name(row->result->outcome));
    return true;
}

static void count_cause(void *arg, outcome which, const char *cause, int64_t count)
{
    (void)cause;
    ((totals *)arg)->by_outcome[which] += count;
}

const char *rows(void)
{
    totals counted = {0};
    totals by_cause = {0};
    EXPECT(store_each_record(NULL, job, (record_sink){note_row, &counted}));
    store_each_cause(job, count_cause, &by_cause);
    EXPECT_EQ(store_totals(job).rows, counted.rows);
    for (int which = 0; which < OUTCOME_COUNT; which++) {
        EXPECT_EQ(store_totals(job).by_outcome[which], counted.by_outcome[which]);
        EXPECT_EQ(by_cause.by_outcome[which], which > OUTCOME_OK ? counted.by_outcome[which] : 0);
    }
    return noted();
}

/* A URL that ends in ! is not to be fetched. */
static link_target target_at(char *url, char *host, unsigned roles)
{
    bool is_skipped = strchr(url, '!');
    return (link_target){url, host, is_skipped ? OUTCOME_SKIPPED : OUTCOME_PENDING, is_skipped ? "excluded" : NULL,
                         roles};
}

void link_to(const char *source, const char *words, unsigned roles)
{
    int64_t request = source ? id_of(source).request : 0;
    for (char url[WORD], host[WORD]; next_word(&words, url, host);) {
        link_target target = target_at(url, host, roles);
        batch_add_links(changes, request, &target, 1);
    }
}

void redirect(const char *source, const char *target)
{
    char url[WORD];
    char host[WORD];
    next_word(&target, url, host);
    link_target next = target_at(url, host, 0);
    batch_add_redirect(changes, id_of(source), &next);
}

int admit(int64_t depth, int64_t pages)
{
    int commits = 0;
    do {
        batch_admit(changes, (crawl_limits){depth, pages});
        commit();
        commits++;
    } while (last_receipt.more_to_admit);
    return commits;
}
