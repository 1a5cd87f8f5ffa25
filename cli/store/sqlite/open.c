/* The file, and its format. */
#include "store/sqlite/sqlite.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define APPLICATION_ID 1464157780 /* "WEFT" */

/* The .sql files, which the build embeds. */
extern const char sqlite_format1[], sqlite_format2[], sqlite_views[];

static void upgrade(sqlite_store *self, int64_t version)
{
    static const char *const formats[STORE_FORMAT] = {sqlite_format1, sqlite_format2};
    sql_script(self, "BEGIN IMMEDIATE");
    for (; version < STORE_FORMAT; version++)
        sql_script(self, formats[version]);
    char *end = formatted("%s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", sqlite_views,
                          APPLICATION_ID, STORE_FORMAT);
    sql_script(self, end);
    free(end);
}

static void check_version(sqlite_store *self, int64_t version)
{
    if (version < 0 || version > STORE_FORMAT)
        store_fail(&self->base, "%s was made by a newer release of weft (format %lld; this one knows %d)", self->path,
                   (long long)version, STORE_FORMAT);
}

/* Reads the header itself, because merely opening a database lets SQLite change it or the files beside it. */
static void check_header(sqlite_store *self)
{
    enum { USER_VERSION_AT = 60 / 4, APPLICATION_ID_AT = 68 / 4 };
    uint32_t header[25] = {0};
    ssize_t size = pread(self->lock, header, sizeof header, 0);
    if (size < 0)
        store_fail(&self->base, "cannot read the database %s: %s", self->path, strerror(errno));
    else if (size > 0 && ntohl(header[APPLICATION_ID_AT]) != APPLICATION_ID)
        store_fail(&self->base, "%s is not a weft job, and was left as it is; choose another --db", self->path);
    else
        check_version(self, ntohl(header[USER_VERSION_AT]));
}

/* SQLite gives its other files the mode of this one. They hold what was fetched, and any password in a URL. */
static void open_file(sqlite_store *self, store_mode mode)
{
    int flags = mode == STORE_READ ? O_RDONLY : mode == STORE_WRITE ? O_RDWR : O_RDWR | O_CREAT;
    self->lock = open(self->path, flags | O_CLOEXEC | O_NONBLOCK, 0600);
    if (self->lock < 0)
        store_fail(&self->base, "cannot open the database %s: %s", self->path, strerror(errno));
    else if (self->writes && flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        store_fail(&self->base,
                   "another weft process is already running the job %s; a SQLite job has one writer at a time (status "
                   "and export work meanwhile)",
                   self->path);
    else
        check_header(self);
}

/* A reader of a job without a log would make one. If it may not write there, it reads the file alone, and keeps writers
 * out meanwhile. */
static bool must_read_alone(const sqlite_store *self, const char *path)
{
    char *log = formatted("%s-wal", path);
    char *copy = copy_of(path);
    bool alone = !self->writes && (eaccess(path, W_OK) != 0 || eaccess(dirname(copy), W_OK) != 0) &&
                 access(log, F_OK) != 0 && flock(self->lock, LOCK_SH | LOCK_NB) == 0;
    free(copy);
    free(log);
    return alone;
}

static void connect_to_file(sqlite_store *self)
{
    char *real = realpath(self->path, NULL);
    const char *path = real ? real : self->path;
    strbuf uri = {0};
    strbuf_add_string(&uri, "file:");
    for (const char *at = path; *at; at++)
        strbuf_add_percent_encoded(&uri, *at);
    strbuf_add_string(&uri, must_read_alone(self, path) ? "?immutable=1" : "");
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int code =
        sqlite3_open_v2(uri.data, &self->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, NULL);
    if (code == SQLITE_OK)
        code = sql_define_arguments(self);
    if (code == SQLITE_OK)
        sql_watch(self);
    else
        store_fail(&self->base, "cannot open the database %s: %s", self->path, sqlite3_errstr(code));
    strbuf_free(&uri);
    free(real);
}

static void set_up(sqlite_store *self, store_mode mode)
{
    /* A cache of 12 MiB, and a checkpoint every 8,192 pages: few enough syncs, in bounded memory and disk space. */
    sql_script(self, "PRAGMA cache_size = -12288; PRAGMA wal_autocheckpoint = 8192; PRAGMA secure_delete = OFF;"
                     "PRAGMA journal_size_limit = 67108864; PRAGMA trusted_schema = OFF");
    int64_t version = SQL_RUN(self, "PRAGMA user_version", "");
    sql_script(self, "ROLLBACK");
    check_version(self, version);
    if (version == 0 && mode < STORE_CREATE)
        store_fail(&self->base, "%s holds no job yet; start one with weft fetch", self->path);
    /* An empty file has nothing to lose, so it is synced once, when it has become a job. */
    bool is_new = version == 0;
    sql_script(self, is_new ? "PRAGMA synchronous = OFF" : "PRAGMA synchronous = NORMAL");
    /* The schema comes before the log is switched on, so that the header in the file itself names its owner. */
    if (self->writes && version < STORE_FORMAT && !self->base.error)
        upgrade(self, version);
    if (self->writes)
        sql_script(self, "PRAGMA journal_mode = WAL");
    if (is_new && mode != STORE_SCRATCH && !self->base.error) {
        if (fdatasync(self->lock) != 0)
            store_fail(&self->base, "cannot write the database %s: %s", self->path, strerror(errno));
        sql_script(self, "PRAGMA synchronous = NORMAL");
    }
}

static void load(sqlite_store *self)
{
    self->base.pass_is_open = SQL_RUN(self, "SELECT pass_is_open FROM job", "");
    sql_load_tallies(self);
    if (!self->writes)
        return;
    sql_reset_hosts(self); /* the file's lock says that no earlier holder is alive */
    self->pass = SQL_RUN(self, "SELECT pass FROM job", "");
    self->positions = SQL_RUN(self, "SELECT positions FROM job", "");
    self->may_have_pages = SQL_RUN(self, "SELECT 1 FROM pages", "");
    self->may_refresh = SQL_RUN(self, "SELECT 1 FROM refreshes WHERE verdict IS NULL", "");
    self->may_have_redirects = SQL_RUN(self, "SELECT 1 FROM redirects", "");
    self->may_have_repeats = SQL_RUN(self, "SELECT 1 FROM entries WHERE repeats > 0", "");
    sql_commit(self);
}

static store *sqlite_open(weft_ctx *stop_ctx, const char *location, const char *name, store_mode mode)
{
    (void)name;
    sqlite_store *self = sql_enter(allocate(sizeof *self));
    self->base = (struct store){.backend = &sqlite_backend, .stop_ctx = stop_ctx};
    self->path = copy_of(location);
    self->writes = mode != STORE_READ;
    open_file(self, mode);
    if (!self->base.error)
        connect_to_file(self);
    set_up(self, mode);
    load(self);
    self->is_open = !self->base.error;
    bool syncs = self->is_open && self->writes && mode != STORE_SCRATCH;
    self->log = syncs ? open(sqlite3_filename_wal(sqlite3_db_filename(self->db, "main")), O_RDONLY | O_CLOEXEC) : -1;
    sql_exit(self);
    return &self->base;
}

static void remove_files(const char *path)
{
    static const char *const endings[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *name = formatted("%s%s", path, endings[i]);
        unlink(name);
        free(name);
    }
}

/* Closing would do this too, but could not be interrupted. A log that stays is read by the next process. */
static bool checkpoint(sqlite_store *self)
{
    sqlite3_exec(self->db, "ROLLBACK", NULL, NULL, NULL);
    return sqlite3_wal_checkpoint(self->db, NULL) == SQLITE_OK;
}

static void sqlite_close(store *store, bool destroy)
{
    sqlite_store *self = sql_enter(store);
    for (size_t slot = 0; slot < STATEMENT_SLOTS; slot++)
        sqlite3_finalize(self->statements[slot].prepared);
    bool keeps_log = destroy || !self->is_open || (self->writes && !checkpoint(self));
    sql_unwatch(self);
    if (self->db)
        sqlite3_db_config(self->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps_log, NULL);
    sqlite3_close(self->db);
    if (destroy)
        remove_files(self->path);
    if (self->log >= 0)
        close(self->log);
    if (self->lock >= 0)
        close(self->lock);
    sql_exit(self);
    FOR_EACH (each, self->tallies)
        free(each->cause);
    memo_free(&self->host_ids);
    memo_free(&self->recent_pages);
    free(self->tallies.items);
    free(self->refilled.items);
    free(self->path);
}

static void join(store *store, worker_options options)
{
    (void)store;
    (void)options;
}

static bool term_holds(const store *store)
{
    (void)store;
    return true;
}

const store_backend sqlite_backend = {
    .full_batch = 16384,
    .open = sqlite_open,
    .close = sqlite_close,
    .commit = sqlite_commit,
    .join = join,
    .leave = sqlite_leave,
    .term_holds = term_holds,
    .lease = sqlite_lease,
    .claim = sqlite_claim,
    .select = sqlite_select,
};
