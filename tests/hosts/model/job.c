/* As much of store/store.h as the scheduler uses, for a job in memory that is not shared. */
#include "world.h"

#include "store/changes.h"
#include "store/store.h"

#include <stdio.h>

enum { FULL_BATCH = 8192 };

bool store_is_shared(const store *store)
{
    (void)store;
    return false;
}

bool store_term_holds(const store *store)
{
    (void)store;
    return true;
}

batch *store_new_batch(const store *store)
{
    (void)store;
    return batch_new(FULL_BATCH);
}

weft_duration store_load_robots(store *store, const char *origin, strbuf *into)
{
    (void)store, (void)origin, (void)into;
    return 0;
}

#define EACH_SITE(each) \
    for (site * (each) = the_world->sites; (each) < the_world->sites + the_world->site_count; (each)++)

refresh_totals store_refresh_totals(store *store)
{
    (void)store;
    return (refresh_totals){0};
}

void store_each_answered_host(store *store, size_t count, name_visitor *visit, void *arg)
{
    (void)store;
    EACH_SITE (each) {
        if (each->answered && count) {
            visit(arg, each->name);
            count--;
        }
    }
}

static weft_duration rest_of(const site *asked)
{
    return asked->rests_until > world_now() ? asked->rests_until - world_now() : 0;
}

void store_each_paused_host(store *store, pause_visitor *visit, void *arg)
{
    (void)store;
    EACH_SITE (each) {
        if (rest_of(each))
            visit(arg, each->name, rest_of(each));
    }
}

static int compare_sites(const void *left, const void *right)
{
    const site *a = *(site *const *)left;
    const site *b = *(site *const *)right;
    if (rest_of(a) != rest_of(b))
        return rest_of(a) < rest_of(b) ? -1 : 1;
    return a->pending != b->pending ? b->pending - a->pending : (int)(a - b);
}

lease_status store_lease(store *store, const lease_query *query)
{
    (void)store;
    lease_status found = {.finished = true, .rate_share = 1};
    VECTOR(site *) offered = {0};
    EACH_SITE (each) {
        bool is_offered = each->state == SITE_FREE && each->pending;
        if (is_offered && query->more_hosts)
            APPEND(offered) = each;
        found.finished &= !is_offered && each->state != SITE_LEASED;
        found.hosts_set_aside += each->state == SITE_SET_ASIDE;
    }
    if (offered.count)
        qsort(offered.items, offered.count, sizeof(site *), compare_sites);
    for (size_t i = 0; i < offered.count && i < query->more_hosts; i++) {
        site *each = offered.items[i];
        each->state = SITE_LEASED;
        query->leased(query->arg,
                      &(lease){each - the_world->sites + 1, each->name, each->pending, rest_of(each), each->answered});
    }
    free(offered.items);
    return found;
}

void store_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg)
{
    (void)store;
    for (size_t i = 0; i < count; i++) {
        const site *held = &the_world->sites[claims[i].host - 1];
        int64_t *position = &claims[i].cursor.waiting;
        EXPECT_EQ(held->state, SITE_LEASED);
        for (size_t found = 0; found < claims[i].count && *position < (int64_t)held->order.count; ++*position) {
            int row = held->order.items[*position];
            if (held->rows[row].outcome != OUTCOME_PENDING || held->rows[row].position != *position)
                continue;
            char url[80];
            (void)snprintf(url, sizeof url, "http://%s/%d/%d", held->name, (int)claims[i].host - 1, row);
            visit(arg, i, (claim_id){.request = row, .host = claims[i].host}, url, NULL, NULL);
            found++;
        }
    }
}

static void record_result(site *owner, int row, outcome ending)
{
    site_row *ended = &owner->rows[row];
    server *kind = owner->kind;
    EXPECT_EQ(ended->outcome, OUTCOME_PENDING);
    EXPECT_NE(ending, OUTCOME_PENDING);
    EXPECT(ending != OUTCOME_OK || ended->was_served);
    EXPECT(ended->sent <= 1 || !the_world->settings.method || kind->redirect);
    bool may_be_untried = kind->fault == NO_NAME || kind->fault == CLOSED || kind->fault == SILENT;
    if (!ended->sent && !may_be_untried && !the_world->settings.keep_going && !(kind->fault && kind->seen.robots))
        FAIL("row %d of %s ended untried at %.3f s", row, owner->name, (double)world_now() / WEFT_SECOND);
    ended->outcome = ending;
    owner->pending--;
    kind->seen.pending--;
    kind->seen.ok += ending == OUTCOME_OK;
    kind->seen.failed += ending != OUTCOME_OK;
    kind->seen.good_failed += ending != OUTCOME_OK && !is_bad_row(kind, row);
    kind->seen.untried += !ended->sent;
    kind->seen.last_ok = ending == OUTCOME_OK ? world_now() : kind->seen.last_ok;
    kind->seen.finished = world_now();
}

void job_enqueue(site *owner, int row)
{
    owner->rows[row].position = (int)owner->order.count;
    APPEND(owner->order) = row;
}

static void note_host(const host_note *note)
{
    site *noted = site_named(note->name);
    noted->answered |= note->answered;
    if (note->pause > rest_of(noted))
        noted->rests_until = world_now() + note->pause;
    if (note->released)
        noted->state = note->set_aside && noted->pending ? SITE_SET_ASIDE : SITE_FREE;
}

void job_commit(const batch *changes)
{
    FOR_EACH (each, changes->results)
        record_result(&the_world->sites[each->id.host - 1], (int)each->id.request, each->result.outcome);
    FOR_EACH (each, changes->postponed)
        job_enqueue(&the_world->sites[each->host - 1], (int)each->request);
    FOR_EACH (each, changes->notes)
        note_host(each);
}
