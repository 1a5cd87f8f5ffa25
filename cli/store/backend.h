/* What each kind of database provides: the calls of store.h and crawl.h, under its own prefix. */
#ifndef WEFT_CLI_STORE_BACKEND_H
#define WEFT_CLI_STORE_BACKEND_H

#include "store/crawl.h"
#include "store/sharing.h"

#define INVALID_CAUSE "not a usable URL"

typedef void setting_visitor(void *arg, const char *name, const char *value, size_t size);
typedef void cause_visitor(void *arg, outcome which, const char *cause, int64_t rows);
typedef void host_visitor(void *arg, const char *name, const totals *rows);
typedef void host_announcer(void *arg, int64_t host);

#define DECLARE_BACKEND(kind)                                                                                         \
    typedef struct kind##_store kind##_store;                                                                         \
    const char *kind##_error(const kind##_store *job);                                                                \
    bool kind##_commit(kind##_store *job);                                                                            \
    void kind##_close(kind##_store *job, bool destroy);                                                               \
    void kind##_clear_settings(kind##_store *job);                                                                    \
    void kind##_add_setting(kind##_store *job, const char *name, const char *value, size_t size);                     \
    void kind##_each_setting(kind##_store *job, setting_visitor *visit, void *arg);                                   \
    void kind##_begin_pass(kind##_store *job);                                                                        \
    void kind##_end_pass(kind##_store *job);                                                                          \
    bool kind##_pass_is_open(const kind##_store *job);                                                                \
    int64_t kind##_list(kind##_store *job, const char *name);                                                         \
    int64_t kind##_add(kind##_store *job, int64_t list, const input_row *row, record_sink sink);                      \
    bool kind##_lease(kind##_store *job, lease *taken);                                                               \
    size_t kind##_claim(kind##_store *job, lease *held, size_t count, request_visitor *visit, void *arg);             \
    void kind##_finish(kind##_store *job, lease *held, int64_t id, const result *ending, record_sink sink);           \
    void kind##_release(kind##_store *job, lease *held, bool set_aside);                                              \
    void kind##_retry(kind##_store *job);                                                                             \
    totals kind##_totals(const kind##_store *job);                                                                    \
    void kind##_each_cause(kind##_store *job, cause_visitor *visit, void *arg);                                       \
    int64_t kind##_each_host(kind##_store *job, int count, host_visitor *visit, void *arg);                           \
    bool kind##_each_record(weft_ctx *ctx, kind##_store *job, record_sink sink);                                      \
    void kind##_add_links(kind##_store *job, int64_t id, const link_target *targets, size_t count);                   \
    int64_t kind##_redirect(kind##_store *job, lease *held, int64_t id, const link_target *target, record_sink sink); \
    void kind##_admit(kind##_store *job, crawl_limits limits, record_sink sink, host_announcer *announce, void *arg); \
    int64_t kind##_count_unadmitted(kind##_store *job);                                                               \
    bool kind##_each_broken_link(weft_ctx *ctx, kind##_store *job, record_sink sink);                                 \
    void kind##_save_robots(kind##_store *job, const char *origin, strview text);                                     \
    bool kind##_load_robots(kind##_store *job, const char *origin, strbuf *into)

DECLARE_BACKEND(sqlite);
sqlite_store *sqlite_open(const char *location, store_mode mode);

/* It also provides the calls of sharing.h. */
DECLARE_BACKEND(postgres);
postgres_store *postgres_open(weft_ctx *patience, const char *url, const char *name, store_mode mode);
bool postgres_batch_is_full(const postgres_store *job);
void postgres_abandon_pass(postgres_store *job);
void postgres_join(postgres_store *job, worker_terms terms);
void postgres_leave(postgres_store *job);
bool postgres_term_holds(const postgres_store *job);
outlook postgres_look(postgres_store *job, size_t hosts_wanted, double rate_share, host_announcer *announce, void *arg);
void postgres_rest_host(postgres_store *job, const lease *held, weft_duration pause, weft_duration gap);
void postgres_hand_on(postgres_store *job, int64_t id, const char *host, const trail *progress);

#endif
