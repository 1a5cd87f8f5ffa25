/* Changes are noted as JSON in the shape of weft.batch, and made by one call of weft.commit(). */
#include "store/postgres/postgres.h"

#include "base/json.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FULL_TEXT = 512 << 10, /* a tenth of a second's work for the server, during which it may hold the job's lock */
    FULL_DATA = 4 << 20,
    MAX_DATA = 1000 * 1000 * 1000, /* PostgreSQL takes no message of a gibibyte */
};

static const char *const part_names[PART_COUNT] = {"settings",   "new_rows", "starts",    "results", "trails",
                                                   "host_notes", "links",    "redirects", "robots"};

static void put_bytes(postgres_store *job, strbuf *object, strview bytes)
{
    strbuf *data = &job->changes.data;
    if (data->length + bytes.length > MAX_DATA) {
        pg_fail(job, copy_of("a body of a gigabyte does not fit in PostgreSQL; use --save, or a lower --max-size"));
        return;
    }
    add_json_number(object, "start", (int64_t)data->length + 1);
    add_json_number(object, "size", (int64_t)bytes.length);
    strbuf_add(data, bytes.length ? bytes.data : "", bytes.length);
}

/* Starts an object, which the next one or the commit closes. */
static strbuf *add_to(postgres_store *job, batch_part part)
{
    strbuf *objects = &job->changes.parts[part];
    strbuf_add_string(objects, objects->length ? "},{" : "{");
    return objects;
}

static void add_named_bytes(postgres_store *job, batch_part part, const char *name, strview bytes)
{
    strbuf *object = add_to(job, part);
    add_json_text(object, "name", name);
    put_bytes(job, object, bytes);
}

void postgres_clear_settings(postgres_store *job)
{
    job->changes.replaces_settings = true;
    strbuf_free(&job->changes.parts[PART_SETTINGS]);
}

void postgres_add_setting(postgres_store *job, const char *name, const char *value, size_t size)
{
    add_named_bytes(job, PART_SETTINGS, name, (strview){value, size});
}

void postgres_begin_pass(postgres_store *job)
{
    job->changes.begins_pass = job->pass_is_open = true;
}

void postgres_end_pass(postgres_store *job)
{
    job->changes.ends_pass = true;
}

void postgres_abandon_pass(postgres_store *job)
{
    job->changes.abandons_pass = true;
}

int64_t postgres_add(postgres_store *job, int64_t list, const input_row *row, record_sink sink)
{
    job->sink = sink;
    strbuf *object = add_to(job, PART_ROWS);
    add_json_number(object, "list", list);
    add_json_number(object, "line", row->line);
    add_json_text(object, "given", row->given);
    add_json_text(object, "input", row->columns);
    add_json_text(object, "url", row->url);
    add_json_text(object, "host", row->host);
    add_json_text(object, "problem", row->problem);
    return 0;
}

void pg_note_result(postgres_store *job, int64_t id, const result *ending)
{
    strbuf *object = add_to(job, PART_RESULTS);
    add_json_number(object, "request", id);
    add_json_text(object, "outcome", outcome_name(ending->outcome));
    add_json_number(object, "status", ending->status);
    add_json_number(object, "attempts", ending->attempts);
    add_json_number(object, "bytes", ending->bytes);
    add_json_number(object, "elapsed_ms", ending->elapsed_ms);
    add_json_text(object, "final_url", ending->final_url);
    add_json_text(object, "content_type", ending->content_type);
    add_json_text(object, "cause", ending->cause);
    add_json_text(object, "error", ending->error);
    add_json_text(object, "path", ending->path);
    add_json_text(object, "sha256", ending->sha256);
    if (ending->body)
        put_bytes(job, object, (strview){ending->body, ending->body_size});
}

void pg_note_host(postgres_store *job, host_note note)
{
    strbuf *object = add_to(job, PART_HOST_NOTES);
    add_json_number(object, "host", note.host);
    add_json_number(object, "pause_us", note.pause / WEFT_US);
    add_json_number(object, "gap_us", note.gap / WEFT_US);
    add_json_flag(object, "answered", note.answered);
    add_json_flag(object, "released", note.released);
    add_json_flag(object, "set_aside", note.set_aside);
}

void postgres_hand_on(postgres_store *job, int64_t id, const char *host, const trail *progress)
{
    strbuf *object = add_to(job, PART_TRAILS);
    add_json_number(object, "request", id);
    add_json_text(object, "host", host);
    add_json_text(object, "url", progress->url);
    add_json_number(object, "attempts", progress->attempts);
    add_json_number(object, "redirects", progress->redirects);
    add_json_number(object, "spent_ms", progress->spent / WEFT_MS);
    add_json_flag(object, "left_origin", progress->left_origin);
    add_json_flag(object, "turned_to_get", progress->turned_to_get);
}

void postgres_retry(postgres_store *job)
{
    int64_t *rows = job->rows.by_outcome;
    job->changes.retries = true;
    rows[OUTCOME_PENDING] += rows[OUTCOME_BROKEN] + rows[OUTCOME_UNVERIFIED];
    rows[OUTCOME_BROKEN] = rows[OUTCOME_UNVERIFIED] = 0;
}

static void put_link(strbuf *object, int64_t source, const link_target *target)
{
    add_json_number(object, "source", source);
    add_json_text(object, "url", target->url);
    add_json_text(object, "host", target->host);
    add_json_text(object, "verdict", outcome_name(target->verdict));
    add_json_text(object, "cause", target->cause);
}

void postgres_add_links(postgres_store *job, int64_t id, const link_target *targets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_link(add_to(job, id ? PART_LINKS : PART_STARTS), id, &targets[i]);
    job->changes.admits |= count > 0;
}

int64_t postgres_redirect(postgres_store *job, lease *held, int64_t id, const link_target *target, record_sink sink)
{
    (void)held;
    job->sink = sink;
    job->changes.admits = true;
    strbuf *object = add_to(job, PART_REDIRECTS);
    add_json_number(object, "max_hops", MAX_REDIRECTS);
    add_json_text(object, "loop_cause", LOOP_CAUSE);
    add_json_text(object, "loop_error", LOOP_ERROR);
    add_json_name(object, "link");
    strbuf_add_string(object, "{");
    put_link(object, id, target);
    strbuf_add_string(object, "}");
    return 0;
}

void postgres_admit(postgres_store *job, crawl_limits limits, record_sink sink, host_announcer *announce, void *arg)
{
    (void)announce;
    (void)arg;
    job->changes.admits |= !job->has_limits || limits.depth != job->limits.depth || limits.pages != job->limits.pages;
    job->sink = sink;
    job->limits = limits;
    job->has_limits = true;
}

void postgres_save_robots(postgres_store *job, const char *origin, strview text)
{
    add_named_bytes(job, PART_ROBOTS, origin, text);
}

bool postgres_batch_is_full(const postgres_store *job)
{
    size_t text = 0;
    for (int part = 0; part < PART_COUNT; part++)
        text += job->changes.parts[part].length;
    return text >= FULL_TEXT || job->changes.data.length >= FULL_DATA;
}

void pg_clear_batch(postgres_store *job)
{
    for (int part = 0; part < PART_COUNT; part++)
        strbuf_free(&job->changes.parts[part]);
    strbuf_free(&job->changes.data);
    job->changes = (batch){0};
}

/* What is not needed is left out, because the members that are there decide how the job is locked. */
static void pack(const postgres_store *job, strbuf *packed)
{
    const batch *changes = &job->changes;
    strbuf_add_string(packed, "{");
    if (changes->replaces_settings)
        add_json_flag(packed, "replaces_settings", true);
    if (changes->retries)
        add_json_flag(packed, "retries", true);
    if (changes->begins_pass)
        add_json_flag(packed, "begins_pass", true);
    if (changes->ends_pass)
        add_json_flag(packed, "ends_pass", true);
    if (changes->abandons_pass)
        add_json_flag(packed, "abandons_pass", true);
    if (changes->admits && job->has_limits) {
        add_json_number(packed, "max_depth", job->limits.depth);
        add_json_number(packed, "max_pages", job->limits.pages);
    }
    for (int part = 0; part < PART_COUNT; part++) {
        if (!changes->parts[part].length)
            continue;
        add_json_name(packed, part_names[part]);
        strbuf_printf(packed, "[%s}]", changes->parts[part].data);
    }
    strbuf_add_string(packed, "}");
}

bool postgres_commit(postgres_store *job)
{
    strbuf packed = {0};
    pack(job, &packed);
    const strbuf *data = &job->changes.data;
    bool has_changes = strcmp(packed.data, "{}") != 0;
    bool has_records =
        has_changes && pg_value(pg_write(job, "SELECT weft.commit($1, $2, $3, $4, $5)", "iiitb", job->worker,
                                         job->token, ++job->serial, packed.data, strbuf_string(data), data->length));
    strbuf_free(&packed);
    pg_clear_batch(job);
    job->in_snapshot = false;
    if (has_records)
        pg_emit(NULL, job, SELECT_RECORDS " r.referrer FROM weft.produced($1) r", job->worker, job->sink);
    if (has_changes || !job->saw_the_end)
        pg_load_standing(job);
    return !job->error;
}
