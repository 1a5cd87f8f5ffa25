/* What a batch holds, for the stores to read. */
#ifndef WEFT_CLI_STORE_CHANGES_H
#define WEFT_CLI_STORE_CHANGES_H

#include "base/arena.h"
#include "base/vector.h"
#include "store/batch.h"

typedef struct {
    const char *name;
    strview bytes;
} named_bytes;

typedef struct {
    size_t list; /* how many of the batch's lists began before it */
    input_row row;
} row_change;

typedef struct {
    claim_id source; /* zeroed for a start */
    link_target target;
} link_change;

typedef struct {
    claim_id id;
    result result;
} result_change;

typedef struct {
    int64_t after; /* a request */
    input_row page;
} page_change;

typedef struct {
    claim_id id;
    const char *host;
    request_progress progress;
} hand_on_change;

typedef struct {
    int64_t request;
    int64_t version; /* of its result; a result that has been replaced since is left alone */
} reopening;

#define NAME_IS_TAKEN "another row has this --name, for its file or a folder"

typedef struct {
    int64_t request;
    const char *text;
} anchors_change;

/* A store makes the changes in the order of these members. */
struct batch {
    bool replaces_settings;
    VECTOR(named_bytes) settings;
    bool begins_refresh; /* forgets the last one, unless that has requests left */
    VECTOR(reopening) refreshed, reopened;
    VECTOR(const char *) sites;
    VECTOR(link_change) starts, links;
    VECTOR(result_change) results;
    VECTOR(page_change) next_pages;
    VECTOR(link_change) redirects;
    VECTOR(hand_on_change) handed_on;
    VECTOR(claim_id) postponed;
    VECTOR(named_bytes) robots;
    VECTOR(anchors_change) anchors;
    VECTOR(link_change) anchor_verdicts;
    bool admits;
    crawl_limits limits;
    bool begins_pass;
    VECTOR(const char *) lists;
    VECTOR(row_change) rows;
    bool has_names;
    bool ends_pass, abandons_pass;
    VECTOR(host_note) notes;

    const struct spellings *spellings; /* the store's */
    size_t count, full_count;          /* of changes */
    size_t size;                       /* of their strings */
    arena strings;                     /* all but those of results */
};

batch *batch_new(size_t full_count);

void batch_reopen(batch *changes, reopening which);
void batch_refresh(batch *changes, reopening which);

#endif
