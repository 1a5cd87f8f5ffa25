/* The file, its schema, and the job's settings. */
#include "store/sqlite.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <weft/weft.h>

#define APPLICATION_ID 1464157780 /* "WEFT" */
#define SCHEMA_VERSION 1

static const char schema[] =
    "CREATE TABLE job (pass INTEGER NOT NULL, pass_is_open INTEGER NOT NULL, pages INTEGER NOT NULL);"
    "INSERT INTO job VALUES (0, 1, 0);"
    "CREATE TABLE settings (name TEXT NOT NULL, value BLOB NOT NULL);"
    "CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT UNIQUE);"
    "CREATE TABLE hosts (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, state INTEGER NOT NULL,"
    " answered INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX hosts_by_state ON hosts (state) WHERE state > 0;"
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, url TEXT UNIQUE, host INTEGER, given TEXT, list INTEGER NOT NULL,"
    " line INTEGER NOT NULL, input TEXT NOT NULL, referrer TEXT, repeats INTEGER, problem TEXT, digest INTEGER,"
    " occurrence INTEGER NOT NULL DEFAULT 1, pass INTEGER NOT NULL DEFAULT 0, met INTEGER NOT NULL DEFAULT 1);"
    "CREATE INDEX entries_by_content ON entries (repeats, digest, occurrence) WHERE repeats IS NOT NULL;"
    "CREATE TABLE pending (host INTEGER, request INTEGER, PRIMARY KEY (host, request)) WITHOUT ROWID;"
    "CREATE TABLE answers (request INTEGER PRIMARY KEY, outcome TEXT NOT NULL, status INTEGER,"
    " attempts INTEGER NOT NULL, bytes INTEGER NOT NULL, elapsed_ms INTEGER NOT NULL, final_url TEXT,"
    " content_type TEXT, cause TEXT, error TEXT, path TEXT, sha256 TEXT, body BLOB);"
    "CREATE TABLE tally (outcome TEXT, cause TEXT, count INTEGER NOT NULL, PRIMARY KEY (outcome, cause))"
    " WITHOUT ROWID;"
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, host TEXT NOT NULL, depth INTEGER NOT NULL,"
    " hops INTEGER NOT NULL, referrer INTEGER NOT NULL, verdict TEXT NOT NULL, cause TEXT, request INTEGER);"
    "CREATE UNIQUE INDEX pages_by_request ON pages (request) WHERE request IS NOT NULL;"
    "CREATE INDEX pages_to_admit ON pages (depth) WHERE request IS NULL;"
    "CREATE TABLE links (source INTEGER, target INTEGER, steps INTEGER NOT NULL, PRIMARY KEY (source, target))"
    " WITHOUT ROWID;"
    "CREATE TABLE redirects (request INTEGER PRIMARY KEY, target INTEGER NOT NULL);"
    "CREATE INDEX redirects_by_target ON redirects (target);"
    "CREATE TABLE robots (origin TEXT PRIMARY KEY, saved INTEGER NOT NULL, text BLOB NOT NULL);"
    "CREATE VIEW results AS SELECT lists.name AS list, entry.line AS line, coalesce(entry.given, entry.url) AS url,"
    " hosts.name AS host, iif(entry.problem IS NULL, coalesce(outcome, 'pending'), 'invalid') AS outcome, status,"
    " iif(final_url = '', request.url, final_url) AS final_url,"
    " iif(entry.problem IS NULL, cause, '" INVALID_CAUSE "') AS cause, coalesce(entry.problem, error) AS error,"
    " coalesce(attempts, 0) AS attempts, bytes, content_type, elapsed_ms, entry.input AS input, path, sha256, body,"
    " nullif(entry.referrer, '') AS referrer FROM entries AS entry LEFT JOIN lists ON lists.id = entry.list"
    " LEFT JOIN entries AS request ON request.id = coalesce(entry.repeats, entry.id)"
    " LEFT JOIN hosts ON hosts.id = request.host LEFT JOIN answers ON answers.request = request.id;";

static void create_schema(sqlite_store *job)
{
    char *script = formatted("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", schema,
                             APPLICATION_ID, SCHEMA_VERSION);
    sql_script(job, script);
    free(script);
}

static void check_version(sqlite_store *job, int64_t version)
{
    if (version > SCHEMA_VERSION)
        sql_fail(job, formatted("%s was made by a newer release of weft (format %lld; this one knows %d)", job->path,
                                (long long)version, SCHEMA_VERSION));
}

/* Reads the header itself, because merely opening a database lets SQLite change it or the files beside it. */
static void check_header(sqlite_store *job, int fd)
{
    enum { USER_VERSION_AT = 60 / 4, APPLICATION_ID_AT = 68 / 4 };
    uint32_t header[25] = {0};
    ssize_t size = pread(fd, header, sizeof header, 0);
    if (size < 0)
        sql_fail(job, formatted("cannot read the database %s: %s", job->path, strerror(errno)));
    else if (size > 0 && ntohl(header[APPLICATION_ID_AT]) != APPLICATION_ID)
        sql_fail(job, formatted("%s is not a weft job, and was left as it is; choose another --db", job->path));
    else
        check_version(job, ntohl(header[USER_VERSION_AT]));
}

static void open_file(sqlite_store *job, store_mode mode)
{
    int flags = mode == STORE_READ ? O_RDONLY : mode == STORE_WRITE ? O_RDWR : O_RDWR | O_CREAT;
    int fd = open(job->path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd < 0) {
        sql_fail(job, formatted("cannot open the database %s: %s", job->path, strerror(errno)));
        return;
    }
    if (mode != STORE_READ && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        sql_fail(job, formatted("another weft process is already running the job %s; a SQLite job has one writer at a "
                                "time (status and export work meanwhile)",
                                job->path));
    check_header(job, fd);
    if (mode == STORE_READ)
        close(fd);
    else
        job->lock = fd;
}

static void connect_to_file(sqlite_store *job, store_mode mode)
{
    /* A bare name could be taken for a URI or for ":memory:". */
    char *path = formatted("%s%s", job->path[0] == '/' ? "" : "./", job->path);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int code = sqlite3_open_v2(path, &job->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    free(path);
    if (code != SQLITE_OK) {
        sql_fail(job, formatted("cannot open the database %s: %s", job->path, sqlite3_errstr(code)));
        return;
    }
    sqlite3_busy_timeout(job->db, 10000);
    sql_script(job, mode == STORE_SCRATCH ? "PRAGMA synchronous = OFF" : "PRAGMA synchronous = NORMAL");
    sql_script(job, "PRAGMA cache_size = -12288; PRAGMA wal_autocheckpoint = 8192; PRAGMA secure_delete = OFF;"
                    "PRAGMA journal_size_limit = 67108864; PRAGMA trusted_schema = OFF");

    int64_t version = sql_run(job, sql_query(job, "PRAGMA user_version", ""));
    sql_script(job, "ROLLBACK");
    check_version(job, version);
    sqlite3_db_config(job->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, job->error != NULL, NULL);
    if (version == 0 && mode < STORE_CREATE)
        sql_fail(job, formatted("%s holds no job yet; start one with weft fetch", job->path));
    /* The schema comes before the log is switched on, so that the header in the file itself names its owner. */
    if (version == 0)
        create_schema(job);
    if (mode != STORE_READ)
        sql_script(job, "PRAGMA journal_mode = WAL");
}

static void load(sqlite_store *job, store_mode mode)
{
    if (mode != STORE_READ) /* the file's lock says that no earlier holder is alive */
        sql_run(job, sql_query(job, "UPDATE hosts SET state = 1 WHERE state > 0 AND state > 1", ""));
    job->pass = sql_run(job, sql_query(job, "SELECT pass FROM job", ""));
    job->pass_is_open = sql_run(job, sql_query(job, "SELECT pass_is_open FROM job", ""));
    job->may_have_redirects = sql_run(job, sql_query(job, "SELECT 1 FROM redirects", ""));
    tally_load(job);
}

sqlite_store *sqlite_open(const char *location, store_mode mode)
{
    sqlite_store *job = allocate(sizeof *job);
    job->path = copy_of(location);
    job->lock = -1;
    weft_blocking_begin();
    open_file(job, mode);
    if (!job->error)
        connect_to_file(job, mode);
    load(job, mode);
    weft_blocking_end();
    return job;
}

const char *sqlite_error(const sqlite_store *job)
{
    return job->error;
}

bool sqlite_commit(sqlite_store *job)
{
    tally_save(job);
    if (!job->error && !sqlite3_get_autocommit(job->db)) {
        weft_blocking_begin();
        sql_script(job, "COMMIT");
        weft_blocking_end();
    }
    return !job->error;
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

void sqlite_close(sqlite_store *job, bool destroy)
{
    weft_blocking_begin();
    for (size_t slot = 0; slot < STATEMENT_SLOTS; slot++)
        sqlite3_finalize(job->statements[slot].prepared);
    if (destroy && job->db)
        sqlite3_db_config(job->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(job->db);
    if (destroy)
        remove_files(job->path);
    if (job->lock >= 0)
        close(job->lock);
    weft_blocking_end();
    tally_free(job);
    for (size_t i = 0; i < RECENT_PAGES; i++)
        free(job->recent[i].url);
    free(job->ready_name);
    free(job->error);
    free(job->path);
    free(job);
}

void sqlite_clear_settings(sqlite_store *job)
{
    sql_run(job, sql_query(job, "DELETE FROM settings", ""));
}

void sqlite_add_setting(sqlite_store *job, const char *name, const char *value, size_t size)
{
    sql_run(job, sql_query(job, "INSERT INTO settings VALUES (?, ?)", "tb", name, value, size));
}

void sqlite_each_setting(sqlite_store *job, void (*visit)(void *arg, const char *name, const char *value, size_t size),
                         void *arg)
{
    sqlite3_stmt *settings = sql_query(job, "SELECT name, value FROM settings ORDER BY rowid", "");
    while (sql_next(job, settings)) {
        const char *value = sql_text(settings, 1);
        visit(arg, sql_text(settings, 0), value ? value : "", (size_t)sqlite3_column_bytes(settings, 1));
    }
}
