#include "options/conflicts.h"

#include "store/postgres/url.h"
#include "store/store.h"

#include <string.h>

/* Whether --db looks like a mistyped server address. That may hold a password, which must not end up in a file's name
 * or in a message. */
static bool is_meant_for_a_server(const char *db)
{
    return strstr(db, "://") || strstr(db, "password=") || starts_with(db, "postgres:") ||
           starts_with(db, "postgresql:");
}

const char *find_conflict(command which, const settings *settings)
{
    if (settings->sources.count && which != COMMAND_FETCH)
        return "only weft fetch and weft crawl take URLs; name a job with --db";
    if (which == COMMAND_CRAWL && !settings_is_crawl(settings))
        return "name a URL to start from; see weft crawl --help";
    if (!settings->db && !(which & (COMMANDS_THAT_START | COMMAND_PROCS)))
        return "name the job with --db";
    bool on_server = settings->db && is_postgres_url(settings->db);
    if (settings->db && !on_server && is_meant_for_a_server(settings->db))
        return "--db takes the path of a SQLite file, or a URL that starts with postgresql://";
    if (on_server && !store_has_postgres())
        return "this build cannot keep a job on PostgreSQL; install libpq (libpq-dev on Debian), and run make";
    if (settings->job && !on_server)
        return "--job needs a postgresql:// URL as --db; a SQLite file holds one job";
    if (settings->lease < 500 * WEFT_MS || settings->lease > 3600 * WEFT_SECOND)
        return "--lease needs a time from 500ms to 1h";
    if (settings->skip_body && (settings->keep_body || settings->save))
        return "--skip-body cannot go with --body or --save";
    bool is_head = strcmp(settings_method(settings), "HEAD") == 0;
    if (settings_has_body(settings) && is_head)
        return settings->data.data ? "--data cannot go with -X HEAD" : "a body cannot go with -X HEAD";
    if (!!settings->data.data + !!settings->input.json.data + !!settings->input.data_column > 1)
        return "give only one of --data, --json and --data-column";
    bool reads_pages = settings->next && settings->next[0] == '/';
    if (reads_pages && (is_head || settings->skip_body))
        return "--next with a JSON pointer needs the body, so it cannot go with --skip-body or -X HEAD";
    if (settings->next && (settings->input.file_name || settings->input.checksum))
        return "--name and --checksum are about one file, so they cannot go with --next";
    if (settings->cursor && !reads_pages)
        return "--cursor needs --next with a JSON pointer to the cursor, such as /meta/next_cursor";
    if (settings->cursor && settings->cursor[0] == '/' && !settings_has_body(settings))
        return "--cursor with a JSON pointer needs a JSON body, such as that of --json";
    return NULL;
}
