/* Fills a batch, as batch.h describes. */
#include "store/changes.h"

#include "base/strbuf.h"
#include "store/spellings.h"

#include <openssl/sha.h>
#include <string.h>

enum { FULL_SIZE = 4 << 20 }; /* two batches are alive at a time, and PostgreSQL's is copied twice to be sent */

enum { REDIRECT_COST = 8 }; /* a redirect counts as this many changes, since each is followed and admitted by itself */

/* Every change passes through here, to be counted. */
#define ADD(changes, kind) (*((changes)->count++, &APPEND((changes)->kind)))

batch *batch_new(size_t full_count)
{
    batch *changes = allocate(sizeof *changes);
    changes->full_count = full_count;
    return changes;
}

void batch_free(batch *changes)
{
    if (!changes)
        return;
    FOR_EACH (ended, changes->results)
        result_clear(&ended->result);
    void *vectors[] = {changes->settings.items,        changes->reopened.items,   changes->sites.items,
                       changes->starts.items,          changes->links.items,      changes->results.items,
                       changes->redirects.items,       changes->handed_on.items,  changes->postponed.items,
                       changes->robots.items,          changes->lists.items,      changes->rows.items,
                       changes->notes.items,           changes->next_pages.items, changes->anchors.items,
                       changes->anchor_verdicts.items, changes->refreshed.items};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        free(vectors[i]);
    arena_free(&changes->strings);
    free(changes);
}

bool batch_is_empty(const batch *changes)
{
    return !changes->count && !changes->replaces_settings && !changes->admits && !changes->begins_pass &&
           !changes->ends_pass && !changes->abandons_pass && !changes->begins_refresh;
}

bool batch_is_full(const batch *changes)
{
    return changes->count >= changes->full_count || changes->size >= FULL_SIZE;
}

static char *keep_bytes(batch *changes, strview bytes)
{
    char *copy = arena_take(&changes->strings, bytes.length + 1);
    memcpy(copy, bytes.length ? bytes.data : "", bytes.length);
    copy[bytes.length] = '\0';
    changes->size += bytes.length;
    return copy;
}

static char *keep(batch *changes, const char *text)
{
    return text ? keep_bytes(changes, strview_of(text)) : NULL;
}

static named_bytes keep_named(batch *changes, const char *name, strview bytes)
{
    return (named_bytes){keep(changes, name), {keep_bytes(changes, bytes), bytes.length}};
}

/* A cleaned URL has no fragment, so a digest in that place can tell apart requests that share the URL. */
static char *keep_with_digest(batch *changes, const char *url, const char *identity)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    strbuf key = {0};
    strbuf_printf(&key, "%s#", url);
    strbuf_add_hex(&key, allocated(SHA256((const unsigned char *)identity, strlen(identity), digest)),
                   sizeof digest / 2);
    char *kept = keep(changes, key.data);
    strbuf_free(&key);
    return kept;
}

static link_change keep_link(batch *changes, claim_id source, link_target target)
{
    target = spellings_of_link(changes->spellings, &target);
    target.url = keep(changes, target.url);
    target.host = keep(changes, target.host);
    target.cause = keep(changes, target.cause);
    return (link_change){source, target};
}

void batch_clear_settings(batch *changes)
{
    changes->replaces_settings = true;
    changes->settings.count = 0;
}

void batch_add_setting(batch *changes, const char *name, const char *value, size_t size)
{
    ADD(changes, settings) = keep_named(changes, name, (strview){value, size});
}

void batch_reopen(batch *changes, reopening which)
{
    ADD(changes, reopened) = which;
}

void batch_refresh(batch *changes, reopening which)
{
    ADD(changes, refreshed) = which;
}

void batch_begin_pass(batch *changes)
{
    changes->begins_pass = true;
}

void batch_begin_list(batch *changes, const char *name)
{
    ADD(changes, lists) = keep(changes, name);
}

void batch_add_row(batch *changes, const input_row *row)
{
    input_row copy = spellings_of_row(changes->spellings, row);
    copy.given = keep(changes, row->given);
    if (copy.url && copy.data)
        copy.url = keep_with_digest(changes, copy.url, copy.data);
    else
        copy.url = copy.url && strcmp(copy.url, copy.given) == 0 ? copy.given : keep(changes, copy.url);
    copy.data = keep(changes, copy.data);
    copy.name = copy.url ? keep(changes, copy.name) : NULL;
    changes->has_names |= copy.name != NULL;
    copy.host = keep(changes, copy.host);
    copy.problem = keep(changes, copy.problem);
    copy.columns = keep(changes, row->columns);
    ADD(changes, rows) = (row_change){changes->lists.count, copy};
}

void batch_end_pass(batch *changes)
{
    changes->ends_pass = true;
}

void batch_abandon_pass(batch *changes)
{
    changes->abandons_pass = true;
}

void batch_add_result(batch *changes, claim_id id, result *taken)
{
    changes->size += taken->body_size + (taken->final_url ? strlen(taken->final_url) : 0);
    changes->size += taken->details ? strlen(taken->details) : 0;
    ADD(changes, results) = (result_change){id, *taken};
    *taken = (result){0};
}

void batch_add_next_page(batch *changes, claim_id id, const input_row *page, const char *identity)
{
    input_row copy = {.given = keep(changes, page->url),
                      .url = keep_with_digest(changes, page->url, identity),
                      .host = keep(changes, page->host),
                      .data = keep(changes, page->data),
                      .page = page->page};
    ADD(changes, next_pages) = (page_change){id.request, copy};
}

void batch_postpone(batch *changes, claim_id id)
{
    ADD(changes, postponed) = id;
}

void batch_hand_on(batch *changes, claim_id id, const char *host, const request_progress *progress)
{
    hand_on_change copy = {id, keep(changes, host), *progress};
    copy.progress.url = keep(changes, progress->url);
    copy.progress.chain = keep(changes, progress->chain);
    ADD(changes, handed_on) = copy;
}

void batch_note_host(batch *changes, const host_note *note)
{
    host_note copy = *note;
    copy.name = keep(changes, note->name);
    ADD(changes, notes) = copy;
}

void batch_save_robots(batch *changes, const char *origin, strview text)
{
    ADD(changes, robots) = keep_named(changes, origin, text);
}

void batch_add_links(batch *changes, int64_t request, const link_target *targets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        link_change copy = keep_link(changes, (claim_id){.request = request}, targets[i]);
        if (request)
            ADD(changes, links) = copy;
        else
            ADD(changes, starts) = copy;
    }
}

void batch_add_redirect(batch *changes, claim_id id, const link_target *target)
{
    ADD(changes, redirects) = keep_link(changes, id, *target);
    changes->count += REDIRECT_COST - 1;
}

void batch_save_anchors(batch *changes, int64_t request, const char *text)
{
    ADD(changes, anchors) = (anchors_change){request, keep(changes, text)};
}

void batch_judge_anchor(batch *changes, int64_t source, const link_target *target)
{
    ADD(changes, anchor_verdicts) = keep_link(changes, (claim_id){.request = source}, *target);
    changes->count += REDIRECT_COST - 1;
}

void batch_add_site(batch *changes, const char *origin)
{
    ADD(changes, sites) = keep(changes, origin);
}

void batch_admit(batch *changes, crawl_limits limits)
{
    changes->admits = true;
    changes->limits = limits;
}
