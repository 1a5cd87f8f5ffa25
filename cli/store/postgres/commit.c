/* A batch is sent as JSON in the shape of weft.batch, to one call of weft.commit(). */
#include "store/postgres/postgres.h"

#include "base/json.h"

#include <string.h>

enum { MAX_DATA = 1000 * 1000 * 1000 }; /* PostgreSQL takes no message of a gibibyte */

typedef struct {
    strbuf json;
    strbuf data; /* the binary values, which the JSON points into */
    bool is_too_large;
} message;

static void put_bytes(message *out, strview bytes)
{
    out->is_too_large |= out->data.length + bytes.length > MAX_DATA;
    add_json_number(&out->json, "start", (int64_t)out->data.length + 1);
    add_json_number(&out->json, "size", (int64_t)bytes.length);
    if (!out->is_too_large)
        strbuf_add(&out->data, bytes.data, bytes.length);
}

static void put_named_bytes(message *out, const named_bytes *value)
{
    add_json_text(&out->json, "name", value->name);
    put_bytes(out, value->bytes);
}

static void put_name(message *out, const char *const *name)
{
    add_json_text(&out->json, "name", *name);
}

static void put_request(message *out, const claim_id *id)
{
    add_json_number(&out->json, "request", id->request);
}

static void put_reopening(message *out, const reopening *which)
{
    add_json_number(&out->json, "request", which->request);
    add_json_number(&out->json, "version", which->version);
}

static void put_row(message *out, const row_change *change)
{
    add_json_number(&out->json, "list", (int64_t)change->list);
    add_json_number(&out->json, "line", change->row.line);
    add_json_text(&out->json, "given", change->row.given);
    add_json_text(&out->json, "input", change->row.columns);
    add_json_text(&out->json, "url", change->row.url);
    add_json_text(&out->json, "host", change->row.host);
    add_json_text(&out->json, "problem", change->row.problem);
    if (change->row.data)
        add_json_text(&out->json, "data", change->row.data);
    if (change->row.name)
        add_json_text(&out->json, "name", change->row.name);
    if (change->row.page)
        add_json_number(&out->json, "page", change->row.page);
}

static void put_next_page(message *out, const page_change *next)
{
    add_json_number(&out->json, "after", next->after);
    add_json_text(&out->json, "given", next->page.given);
    add_json_text(&out->json, "url", next->page.url);
    add_json_text(&out->json, "host", next->page.host);
    add_json_text(&out->json, "data", next->page.data);
    add_json_number(&out->json, "page", next->page.page);
}

static void put_result(message *out, const result_change *change)
{
    const result *result = &change->result;
    put_request(out, &change->id);
    add_json_text(&out->json, "outcome", outcome_name(result->outcome));
    add_json_number(&out->json, "status", result->status);
    add_json_number(&out->json, "attempts", result->attempts);
    add_json_number(&out->json, "bytes", result->bytes);
    add_json_number(&out->json, "elapsed_ms", result->elapsed_ms);
    add_json_text(&out->json, "final_url", result->final_url);
    add_json_text(&out->json, "content_type", result->content_type);
    add_json_text(&out->json, "cause", result->cause);
    add_json_text(&out->json, "error", result->error);
    add_json_text(&out->json, "path", result->path);
    add_json_text(&out->json, "sha256", result->sha256);
    if (result->etag)
        add_json_text(&out->json, "etag", result->etag);
    if (result->last_modified)
        add_json_text(&out->json, "last_modified", result->last_modified);
    if (result->details)
        add_json_text(&out->json, "details", result->details);
    if (result->body)
        put_bytes(out, (strview){result->body, result->body_size});
}

static void put_note(message *out, const host_note *note)
{
    add_json_number(&out->json, "host", note->host);
    add_json_text(&out->json, "name", note->host ? NULL : note->name);
    add_json_number(&out->json, "pause_us", note->pause > 0 ? note->pause / WEFT_US : 0);
    add_json_number(&out->json, "gap_us", note->gap > 0 ? note->gap / WEFT_US : 0);
    add_json_number(&out->json, "refusals", note->refusals);
    add_json_flag(&out->json, "answered", note->answered);
    add_json_flag(&out->json, "released", note->released);
    add_json_flag(&out->json, "set_aside", note->set_aside);
}

static void put_progress(message *out, const hand_on_change *change)
{
    put_request(out, &change->id);
    add_json_text(&out->json, "host", change->host);
    add_json_text(&out->json, "url", change->progress.url);
    add_json_number(&out->json, "attempts", change->progress.attempts);
    add_json_number(&out->json, "redirects", change->progress.redirects);
    add_json_number(&out->json, "spent_ms", change->progress.spent / WEFT_MS);
    add_json_flag(&out->json, "left_origin", change->progress.left_origin);
    add_json_flag(&out->json, "turned_to_get", change->progress.turned_to_get);
    add_json_flag(&out->json, "from_public", change->progress.from_public);
    add_json_flag(&out->json, "has_restarted", change->progress.has_restarted);
    add_json_text(&out->json, "chain", change->progress.chain);
}

static void put_link(message *out, const link_change *link)
{
    add_json_number(&out->json, "source", link->source.request);
    add_json_text(&out->json, "url", link->target.url);
    add_json_text(&out->json, "host", link->target.host);
    add_json_text(&out->json, "verdict", outcome_name(link->target.verdict));
    add_json_text(&out->json, "cause", link->target.cause);
    add_json_number(&out->json, "roles", link->target.roles);
}

static void put_anchors(message *out, const anchors_change *page)
{
    add_json_number(&out->json, "request", page->request);
    add_json_text(&out->json, "text", page->text);
}

static void put_redirect(message *out, const link_change *link)
{
    add_json_number(&out->json, "max_hops", MAX_REDIRECTS);
    add_json_text(&out->json, "loop_cause", LOOP_CAUSE);
    add_json_text(&out->json, "loop_error", LOOP_ERROR);
    add_json_name(&out->json, "link");
    strbuf_add_string(&out->json, "{");
    put_link(out, link);
    strbuf_add_string(&out->json, "}");
}

static void begin_object(message *out, const char *array, bool is_first)
{
    if (is_first)
        add_json_name(&out->json, array);
    strbuf_add_string(&out->json, is_first ? "[{" : ",{");
}

/* An array of objects, named as the batch's member is, unless that is empty. */
#define PUT_ARRAY(out, changes, member, put)                                           \
    for (size_t i = 0; i < (changes)->member.count; i++) {                             \
        begin_object(out, #member, i == 0);                                            \
        put(out, &(changes)->member.items[i]);                                         \
        strbuf_add_string(&(out)->json, i + 1 < (changes)->member.count ? "}" : "}]"); \
    }

static void put_flag(message *out, const char *name, bool flag)
{
    if (flag)
        add_json_flag(&out->json, name, true);
}

/* What is not needed is left out, because the members that are there decide how the job is locked. */
static void pack(message *out, const batch *changes, bool admits)
{
    strbuf_add_string(&out->json, "{");
    put_flag(out, "replaces_settings", changes->replaces_settings);
    put_flag(out, "begins_pass", changes->begins_pass);
    put_flag(out, "ends_pass", changes->ends_pass);
    put_flag(out, "abandons_pass", changes->abandons_pass);
    put_flag(out, "begins_refresh", changes->begins_refresh);
    if (changes->has_names)
        add_json_text(&out->json, "name_problem", NAME_IS_TAKEN);
    if (admits) {
        add_json_number(&out->json, "max_depth", changes->limits.depth);
        add_json_number(&out->json, "max_pages", changes->limits.pages);
    }
    PUT_ARRAY(out, changes, settings, put_named_bytes)
    PUT_ARRAY(out, changes, reopened, put_reopening)
    PUT_ARRAY(out, changes, refreshed, put_reopening)
    PUT_ARRAY(out, changes, sites, put_name)
    PUT_ARRAY(out, changes, starts, put_link)
    PUT_ARRAY(out, changes, links, put_link)
    PUT_ARRAY(out, changes, results, put_result)
    PUT_ARRAY(out, changes, next_pages, put_next_page)
    PUT_ARRAY(out, changes, redirects, put_redirect)
    PUT_ARRAY(out, changes, handed_on, put_progress)
    PUT_ARRAY(out, changes, postponed, put_request)
    PUT_ARRAY(out, changes, robots, put_named_bytes)
    PUT_ARRAY(out, changes, anchors, put_anchors)
    PUT_ARRAY(out, changes, anchor_verdicts, put_link)
    PUT_ARRAY(out, changes, lists, put_name)
    PUT_ARRAY(out, changes, rows, put_row)
    PUT_ARRAY(out, changes, notes, put_note)
    strbuf_add_string(&out->json, "}");
}

/* An admission locks the job for this worker alone, so one that can find nothing is skipped. */
static bool needs_admission(postgres_store *self, const batch *changes)
{
    self->has_admitted &= !changes->starts.count && !changes->links.count && !changes->redirects.count;
    FOR_EACH (ended, changes->results)
        self->has_admitted &= !(ended->id.roles & ROLE_START); /* pages may have been waiting for it */
    if (!changes->admits)
        return false;
    bool is_done = self->has_admitted && !self->base.more_to_admit && changes->limits.depth == self->limits.depth &&
                   changes->limits.pages == self->limits.pages;
    self->limits = changes->limits;
    self->has_admitted = true;
    return !is_done;
}

void postgres_commit(store *store, const batch *changes, record_sink sink)
{
    postgres_store *self = (postgres_store *)store;
    message out = {0};
    pack(&out, changes, needs_admission(self, changes));
    if (out.is_too_large)
        store_fail(store, "a body of a gigabyte does not fit in PostgreSQL; use --save, or a lower --max-size");
    bool has_changes = strcmp(out.json.data, "{}") != 0;
    bool has_records = has_changes && pg_value(pg_write(self, "SELECT weft.commit($1, $2, $3, $4, $5)", "iiitb",
                                                        self->worker, self->token, ++self->serial, out.json.data,
                                                        strbuf_string(&out.data), out.data.length));
    strbuf_free(&out.json);
    strbuf_free(&out.data);
    FOR_EACH (note, changes->notes)
        self->held -= note->released && note->host;
    self->in_snapshot = false;
    if (has_records)
        pg_each_row(NULL, self, SELECT_RECORDS("r.referrer") " FROM weft.produced($1) r", self->worker, NULL,
                    as_records(&sink));
    if (has_changes || !self->saw_the_end)
        pg_load_status(self);
}
