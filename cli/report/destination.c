#include "report/destination.h"

#include "base/console.h"
#include "base/file.h"
#include "base/memory.h"
#include "options/command_line.h"
#include "options/stored.h"
#include "report/export.h"
#include "report/output.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <weft/error.h>

/* Other extensions, such as .txt, .out or a date, suggest no format, and are allowed. */
/* clang-format off */
static const char *const other_formats[] = {
    ".json", ".json5", ".jsonc", ".geojson", ".har", ".xml", ".rss", ".atom", ".yaml", ".yml", ".toml", ".ini",
    ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers",
    ".xhtml", ".mhtml", ".md", ".markdown", ".rst", ".adoc", ".tex", ".rtf", ".pdf", ".doc", ".docx",
    ".odt", ".ppt", ".pptx", ".epub", ".ipynb", ".js", ".css", ".sarif", ".junit", ".dot",
    ".parquet", ".pq", ".arrow", ".feather", ".avro", ".orc", ".h5", ".hdf5", ".npy", ".npz", ".pkl", ".pickle", ".rds",
    ".dta", ".sav", ".bson", ".cbor", ".msgpack", ".pb", ".sql", ".db", ".sqlite", ".sqlite3", ".duckdb", ".dbf",
    ".warc", ".wacz", ".arc", ".cdx", ".gz", ".tgz", ".bz2", ".xz", ".lzma", ".zst", ".zstd", ".lz4", ".br", ".zip",
    ".7z", ".rar", ".tar", ".iso", ".deb", ".rpm", ".exe",
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".tif", ".tiff", ".bmp", ".ico", ".mp3", ".mp4", ".wav",
    ".webm", ".mov", ".mkv", NULL};
/* clang-format on */

typedef struct {
    const settings *settings;
    bool refused;
} output_check;

static void protect(output_check *check, const char *path, const char *what)
{
    const char *output = check->settings->output;
    bool by_option = !output_is_stdout(output) && same_file(output, path);
    if (check->refused || !(by_option || same_file("/dev/stdout", path)))
        return;
    say("cannot write %s: it is %s", by_option ? output : "to standard output", what);
    check->refused = true;
}

static void protect_input(void *check, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        protect(check, path, "a list or another input of the job");
}

static void protect_job(output_check *check, const char *db)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal"};
    char *target = realpath(db, NULL); /* SQLite keeps its side files next to a symbolic link's target */
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *path = formatted("%s%s", target ? target : db, suffixes[i]);
        protect(check, path, "the job's database");
        free(path);
    }
    free(target);
}

bool destination_check(const settings *settings)
{
    output_check check = {settings, false};
    if (settings->db)
        protect_job(&check, settings->db);
    for (size_t i = 0; i < settings->sources.count; i++)
        protect_input(&check, settings->sources.items[i]);
    for (size_t i = 0; i < settings->input_files.count; i++)
        protect_input(&check, settings->input_files.items[i]);
    if (settings->cacert)
        protect_input(&check, settings->cacert);
    if (settings->cookies)
        protect_input(&check, settings->cookies);
    if (check.refused || output_is_stdout(settings->output))
        return !check.refused;

    if (settings->format == FORMAT_DEFAULT && strview_is_one_of(output_extension(settings), other_formats)) {
        say("cannot write %s: weft writes .csv, .jsonl and .html; choose one of these, or keep the name and add "
            "--format",
            settings->output);
        return false;
    }
    int err = export_try(settings->output);
    if (err)
        say("cannot write %s: %s", settings->output, weft_strerror(err));
    return !err;
}

bool destination_check_job(const settings *settings, store *store)
{
    output_check check = {settings, false};
    job_each_input_file(store, protect_input, &check);
    store_each_list(store, protect_input, &check);
    return !check.refused;
}
