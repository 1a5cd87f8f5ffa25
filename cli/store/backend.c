/* Hands each call of store.h to the kind of database that holds the job. */
#include "store/backend.h"

#include "store/postgres/url.h"
#include "store/spellings.h"

#include <stdarg.h>
#include <stdio.h>
#include <weft/context.h>

bool store_has_postgres(void)
{
    return postgres_backend.open != NULL;
}

static bool add_old_row(void *old, const cell *row)
{
    spellings_add_row(old, row[0].text, row[1].text, row[2].text, row[3].text);
    return true;
}

static bool add_old_page(void *old, const cell *row)
{
    spellings_add_page(old, row[0].text, row[1].text);
    return true;
}

static bool prefer_old_page(void *old, const cell *row)
{
    spellings_prefer_page(old, row[0].text, row[1].text);
    return true;
}

static bool scan(store *store, query_id which, row_sink sink)
{
    return store->backend->select(store->stop_ctx, store, which, NULL, sink);
}

static void load_spellings(store *store, bool with_rows)
{
    spellings *old = store->spellings = spellings_new();
    bool is_whole = (!with_rows || scan(store, QUERY_OLD_ROWS, (row_sink){add_old_row, old})) &&
                    scan(store, QUERY_OLD_PAGES, (row_sink){add_old_page, old}) &&
                    (!spellings_have_pages(old) || scan(store, QUERY_OLD_PAGES, (row_sink){prefer_old_page, old}));
    if (!is_whole)
        store_fail(store, "stopped before anything was sent; run the same command again");
}

store *store_open(weft_ctx *stop_ctx, const char *location, const char *name, store_mode mode)
{
    const store_backend *backend = is_postgres_url(location) ? &postgres_backend : &sqlite_backend;
    store *opened = backend->open(stop_ctx, location, name ? name : "default", mode);
    if (!opened->error && (mode == STORE_WRITE || mode == STORE_CREATE))
        load_spellings(opened, mode == STORE_CREATE);
    return opened;
}

void store_close(store *store, bool destroy)
{
    store->backend->close(store, destroy);
    spellings_free(store->spellings);
    free(store->error);
    free(store);
}

char *store_location_shown(const char *location)
{
    return is_postgres_url(location) ? postgres_url_shown(location) : copy_of(location);
}

void store_fail(store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!store->error && vasprintf(&store->error, format, arguments) < 0)
        allocated(NULL);
    va_end(arguments);
}

const char *store_error(const store *store)
{
    return store->error;
}

bool store_is_shared(const store *store)
{
    return store->backend->is_shared;
}

batch *store_new_batch(const store *store)
{
    batch *changes = batch_new(store->backend->full_batch);
    changes->spellings = store->spellings;
    return changes;
}

static bool ignore_record(void *arg, const record *row)
{
    (void)arg;
    (void)row;
    return true;
}

/* One sitemap has links for many batches. Recording a link twice does no harm, so they can go ahead of their page. */
static void commit_links_ahead(store *store, batch *rest)
{
    size_t part = store->backend->full_batch;
    while (rest->links.count >= 2 * part && !weft_ctx_err(store->stop_ctx)) {
        batch ahead = {.links = {.items = rest->links.items, .count = part}, .count = part};
        store->backend->commit(store, &ahead, (record_sink){ignore_record, NULL});
        rest->links.items += part;
        rest->links.count -= part;
    }
}

/* Leaves out a crawl's pages and links, since committing any number of them could outlast a stop. The pages stay
 * pending, and are fetched again. */
static void drop_findings(batch *rest)
{
    if (rest->links.count)
        rest->results.count = 0;
    rest->links.count = rest->redirects.count = 0;
    rest->admits = false;
}

receipt store_commit(store *store, const batch *changes, record_sink sink)
{
    batch rest = *changes; /* borrows all that it points to */
    commit_links_ahead(store, &rest);
    if (weft_ctx_err(store->stop_ctx))
        drop_findings(&rest);
    if (store->is_late) /* tens of thousands of leases may be left, which store_leave() ends at once */
        rest.notes.count = rest.postponed.count = rest.handed_on.count = 0;
    store->backend->commit(store, &rest, sink.take ? sink : (record_sink){ignore_record, NULL});
    store->is_late = weft_ctx_err(store->stop_ctx) != 0;
    bool more_to_admit = store->more_to_admit || rest.admits != changes->admits;
    return (receipt){.committed = !store->error, .more_to_admit = !store->error && more_to_admit};
}

void store_join(store *store, worker_options options)
{
    store->backend->join(store, options);
}

void store_leave(store *store)
{
    store->backend->leave(store);
}

bool store_term_holds(const store *store)
{
    return store->backend->term_holds(store);
}

lease_status store_lease(store *store, const lease_query *query)
{
    return store->backend->lease(store, query);
}

void store_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg)
{
    if (count)
        store->backend->claim(store, claims, count, visit, arg);
}

totals store_totals(const store *store)
{
    return store->rows;
}

bool store_pass_is_open(const store *store)
{
    return store->pass_is_open;
}
