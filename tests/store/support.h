/* For tests of the store's contract. Each case runs once on each kind of database, with a job of its own. */
#ifndef TESTS_STORE_SUPPORT_H
#define TESTS_STORE_SUPPORT_H

#include "store/store.h"
#include "support/test.h"

/** The build finds these words at the start of a line. The case gets a new job, which it has joined. */
#define STORE_TEST(name) DECLARE_STORE_CASE(name)
#define SQLITE_TEST(name) DECLARE_STORE_CASE(name)
#define POSTGRES_TEST(name) DECLARE_STORE_CASE(name)

#define DECLARE_STORE_CASE(name)   \
    static void name##_body(void); \
    SINGLE_TEST(name)              \
    {                              \
        with_new_job(name##_body); \
    }                              \
    static void name##_body(void)

void with_new_job(void (*body)(void));

/** The job, the changes for its next commit, the context that it was opened with, and where it is. */
extern store *job;
extern batch *changes;
extern weft_ctx *patience;
extern char location[256];

/** Another process's view of the job, which has joined it unless it reads. */
store *open_job(store_mode mode);

void ignore_lapse(void *arg);

/** Closes the job without releasing anything, and opens it for another run. */
void next_run(void);

/* The functions below that return text share one buffer, and put a space between items. */

/** Visitors of the store may add an item to that text. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *noted(void);
void note_name(void *arg, const char *name);

/** Adds rows, numbered on from the last list's beginning. A word such as "a/1" is a URL of the host "a", and one
 *  without a slash is invalid. */
void begin_list(const char *name);
void add_rows(const char *words);
void add_many(const char *host, int count);

/** Commits a whole pass over one list, and returns as commit() does. */
const char *read_list(const char *name, const char *words);

/** Commits `changes`, and returns "url=outcome" for each record, sorted. */
const char *commit(void);
extern receipt last_receipt;

/** Returns the names of the new leases, after "+name" for each refilled host. */
const char *look(size_t more_hosts);
extern lease_status last_outlook;

/** The latest lease on a host. */
const lease *lease_of(const char *host);

/** Returns the URLs that a claim gets. */
const char *claim_from(const char *host, size_t count);

/** Leases every host, and claims all that it has. */
void claim_all(void);

/** Of the latest claim of that URL. */
claim_id id_of(const char *url);
const request_progress *progress_of(const char *url);

void finish(const char *url, outcome which);
void release(const char *host);

/** The job's rows in order, as "line:url=outcome". Also checks the totals and the causes against them. */
const char *rows(void);

/** Adds links to the pages named, from the page at `source`, or as starts if that is NULL. */
void link_to(const char *source, const char *words, unsigned roles);
void redirect(const char *source, const char *target);

/** Commits until the admission is over. Returns how many commits that took. */
int admit(int64_t depth, int64_t pages);

#endif
