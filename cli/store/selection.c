/* Counting finished requests, and making them pending again. */
#include "store/backend.h"

#include <stdio.h>
#include <string.h>
#include <weft/context.h>

typedef struct {
    const selection *which;
    int64_t rows;
    bool keeps_requests;
    VECTOR(reopening) requests;
} findings;

/* Both an anchor and a request with data have a fragment. Only an anchor can be ok without a status. */
static bool is_of_anchor(const char *url, const result *result)
{
    if (!strchr(url, '#'))
        return false;
    return result->outcome == OUTCOME_OK ? !result->status : result->cause && strcmp(result->cause, ANCHOR_CAUSE) == 0;
}

static bool consider(void *arg, const cell *row)
{
    findings *found = arg;
    result result = {.outcome = outcome_named(row[4].text),
                     .status = (int)row[5].number,
                     .attempts = (unsigned)row[6].number,
                     .final_url = row[7].text,
                     .content_type = row[11].text,
                     .cause = row[8].text,
                     .path = row[9].text,
                     .body = row[10].text};
    if (is_of_anchor(row[3].text, &result))
        return true;
    *strchrnul(row[3].text, '#') = '\0'; /* the digest of its data */
    if (found->which->wanted && !found->which->wanted(found->which->arg, row[3].text, &result))
        return true;
    found->rows += row[2].number;
    if (found->keeps_requests)
        APPEND(found->requests) = (reopening){row[0].number, row[1].number};
    return true;
}

static bool find(store *store, findings *found)
{
    const selection *which = found->which;
    char kinds[4];
    snprintf(kinds, sizeof kinds, "%d",
             which->failed + 2 * which->without_file + 4 * which->without_body + 8 * which->with_file +
                 16 * which->skipped + 32 * which->ok);
    return store->backend->select(store->stop_ctx, store, QUERY_FINISHED, kinds, (row_sink){consider, found});
}

int64_t store_count(store *store, const selection *which)
{
    findings found = {.which = which};
    return find(store, &found) ? found.rows : -1;
}

static void change_each(store *store, const selection *which, void (*change)(batch *, reopening))
{
    findings found = {.which = which, .keeps_requests = true};
    find(store, &found);
    for (size_t done = 0; done < found.requests.count && !weft_ctx_err(store->stop_ctx);) {
        batch *changes = store_new_batch(store);
        while (done < found.requests.count && !batch_is_full(changes))
            change(changes, found.requests.items[done++]);
        store_commit(store, changes, (record_sink){0});
        batch_free(changes);
    }
    free(found.requests.items);
}

void store_reopen(store *store, const selection *which)
{
    change_each(store, which, batch_reopen);
}

void store_refresh(store *store)
{
    store_commit(store, &(batch){.begins_refresh = true}, (record_sink){0});
    change_each(store, &(selection){.ok = true}, batch_refresh);
}
