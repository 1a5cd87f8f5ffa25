/* The csv-spectrum suite (github.com/max-mapper/csv-spectrum), from the folder that WEFT_TEST_DATA names. */
#include "support.h"

#include "base/memory.h"

#include <glob.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Git can strip the CRs from the suite's *_crlf.csv files, though their JSON expects them. */
static strbuf load_table(const char *path)
{
    strbuf content = {0};
    FILE *file = allocated(fopen(path, "r"));
    for (int byte, previous = 0; (byte = fgetc(file)) != EOF; previous = byte) {
        if (byte == '\n' && previous != '\r' && strstr(path, "_crlf.csv"))
            strbuf_add_string(&content, "\r");
        strbuf_add(&content, (char[]){(char)byte}, 1);
    }
    EXPECT_OK(fclose(file));
    return content;
}

/* The tables have no URLs, so one is built from the first column, and then every column comes back. */
static void expect_rows(const char *csv_path, const json_t *expected)
{
    strbuf pattern = {0};
    strbuf_printf(&pattern, "a.test/{%s}", json_object_iter_key(json_object_iter(json_array_get(expected, 0))));
    strbuf content = load_table(csv_path);
    input *in = open_list("a.csv", strview_of(strbuf_string(&content)), OPTIONS(.url_template = pattern.data));
    strbuf_free(&content);
    size_t count = 0;
    for (input_row row; input_next(in, &row) == INPUT_ROW; count++) {
        json_t *columns = json_loads(row.columns, 0, NULL);
        if (!row.url || !json_equal(columns, json_array_get(expected, count)))
            FAIL("%s, line %lld: %s", csv_path, (long long)row.line, row.columns);
        json_decref(columns);
    }
    EXPECT(!input_error(in));
    EXPECT_EQ(count, json_array_size(expected));
    input_close(in);
    strbuf_free(&pattern);
}

SINGLE_TEST(every_table_matches_its_json)
{
    const char *folder = getenv("WEFT_TEST_DATA");
    char data[PATH_MAX];
    if (!folder || !realpath(folder, data))
        skip_test("WEFT_TEST_DATA does not name a folder with csv-spectrum in it");
    strbuf path = {0};
    strbuf_printf(&path, "%s/csv-spectrum/*.csv", data);
    glob_t tables;
    EXPECT_OK(glob(path.data, 0, NULL, &tables));
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        const char *csv_path = tables.gl_pathv[i];
        strbuf_set(&path, (strview){csv_path, strlen(csv_path) - strlen("csv")});
        strbuf_add_string(&path, "json");
        json_t *expected = json_load_file(path.data, 0, NULL);
        EXPECT_GT(json_array_size(expected), 0);
        expect_rows(csv_path, expected);
        json_decref(expected);
    }
    globfree(&tables);
    strbuf_free(&path);
}
