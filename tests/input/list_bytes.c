/* Encodings, line ends, gzip, limits, and files that are not lists. */
#include "support.h"

#include <jansson.h>
#include <string.h>

#define TWO_ROWS "1 https://a.test/%C3%A9\n2 https://b.test/\n"

SINGLE_TEST(line_ends_and_encodings_make_no_difference)
{
    const strview files[] = {
        BYTES("a.test/é\nb.test\n"),
        BYTES("a.test/é\r\nb.test"),
        BYTES("a.test/é\rb.test\r\x1A"),
        BYTES("\uFEFFa.test/é\n\uFEFFb.test\n"),
        BYTES("\xFF\xFE\x61\0.\0t\0e\0s\0t\0/\0\xE9\0\r\0\n\0b\0.\0t\0e\0s\0t\0"),
        BYTES("\xFE\xFF\0a\0.\0t\0e\0s\0t\0/\0\xE9\0\n\0b\0.\0t\0e\0s\0t"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        EXPECT_STR(read_bytes("a.txt", files[i], NULL), TWO_ROWS);
    EXPECT_STR(read_list("a.txt", "a.test/\xE9\nb.test", OPTIONS(.encoding = "windows-1252")), TWO_ROWS);
    EXPECT_STR(read_list("a.txt", "a.test/\xE9\nb.test", OPTIONS(.encoding = "windows-1258")), TWO_ROWS);
    EXPECT_STR(read_bytes("a.txt", files[3], OPTIONS(.encoding = "windows-1252")), TWO_ROWS);
}

SINGLE_TEST(undecodable_bytes_cost_their_row)
{
#define NOT_UTF8 "!the text is not valid UTF-8; name its encoding with --encoding, such as windows-1252\n"
    EXPECT_STR(
        read_bytes("a.txt", BYTES("# caf\xE9\na.test/\xE9\nb.test\nc.test/\xF4\x90\x80\x80\nd\0\ne.test/\xC3"), NULL),
        "2 " NOT_UTF8 "3 https://b.test/\n4 " NOT_UTF8 "5 !the line has a NUL byte in it\n6 " NOT_UTF8);
    EXPECT_CONTAINS(read_list("a.csv", "caf\xE9,url\n1,http://a.test\n", NULL),
                    "failed: a.csv: line 1: the text is not valid UTF-8; name its encoding with --encoding");
}

SINGLE_TEST(gzip_may_be_joined_padded_or_misnamed)
{
    strbuf file = {0};
    add_gzipped(&file, BYTES("a.test/é\nb.t"));
    add_gzipped(&file, BYTES(""));
    add_gzipped(&file, BYTES("est\n"));
    strbuf_add(&file, "\0\0\0", 3);
    EXPECT_STR(read_bytes("a.txt", (strview){file.data, file.length}, NULL), TWO_ROWS);
    strbuf_add_string(&file, "c.test\n");
    EXPECT_STR(read_bytes("a.gz", (strview){file.data, file.length}, NULL),
               TWO_ROWS "failed: a.gz: after line 2: the gzip data is damaged; get the file again");
    strbuf_resize(&file, 0);
    add_gzipped(&file, BYTES("1,http://a.test\n"));
    EXPECT_STR(read_bytes("A.CSV.GZ", (strview){file.data, file.length}, NULL),
               "1 http://a.test/ {\"column_1\":\"1\"}\n");
    strbuf_free(&file);
}

SINGLE_TEST(truncated_gzip_fails_and_yields_no_half_row)
{
    const char *rows = "2 http://a.test/1 {\"n\":\"x\\ny\"}\n4 http://b.test/2 {\"n\":\"z\"}\n";
    strbuf file = {0};
    add_gzipped(&file, BYTES("url,n\nhttp://a.test/1,\"x\ny\"\nhttp://b.test/2,z\n"));
    for (size_t length = 2; length < file.length; length++) {
        const char *text = read_bytes("a.csv.gz", (strview){file.data, length}, NULL);
        EXPECT_CONTAINS(text, "the gzip data is cut short");
        EXPECT_OK(strncmp(text, rows, (size_t)(strstr(text, "failed") - text)));
    }
    strbuf_free(&file);
}

SINGLE_TEST(what_is_not_a_list_is_named)
{
    EXPECT_CONTAINS(read_list("a", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", NULL), "save the sheet as .xlsx or CSV");
    EXPECT_CONTAINS(read_list("a b.parquet", "PAR1\x15\x04", NULL), "read_parquet('a b.parquet')) TO '/dev/stdout'");
    EXPECT_CONTAINS(read_list("$(a)", "PAR1\x15\x04", NULL), "read_parquet('FILE')");
    EXPECT_STR(read_list("a", "PAR1\n", OPTIONS(.url_template = "a.test/{id}")),
               "1 https://a.test/PAR1 {\"id\":\"PAR1\"}\n");
    EXPECT_CONTAINS(read_list("a.xls", "<html><table>\n", NULL), "HTML or XML");
    EXPECT_CONTAINS(read_list("a.txt", "\177ELF\2\1\1", NULL), "binary file");
    EXPECT_CONTAINS(read_bytes("a.txt", BYTES("a\0.\0t\0\n\0"), NULL), "--encoding UTF-16LE");
    EXPECT_CONTAINS(transcript(input_open("/dev/zero", NULL)), "binary file");
    EXPECT_STR(transcript(input_open("/", NULL)), "failed: /: this is a directory; name the lists in it");
    EXPECT_STR(transcript(input_open("/no/\x1B", NULL)), "failed: /no/\\x1b: No such file or directory");
}

SINGLE_TEST(an_empty_list_has_no_rows)
{
    static const char *const names[] = {"a.txt", "a.csv", "a.jsonl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        EXPECT_STR(read_list(names[i], "", NULL), "");
        EXPECT_STR(read_list(names[i], "\uFEFF\r\n \n", NULL), "");
    }
    EXPECT_STR(read_list("a.csv", "id,url\n", NULL), "");
}

SINGLE_TEST(a_line_past_the_limit_costs_only_itself)
{
    strbuf file = {0};
    strbuf_add_string(&file, "a.test # ");
    add_repeated(&file, "x", INPUT_MAX_ROW - file.length);
    strbuf_add_string(&file, "\r\n");
    add_repeated(&file, "x", INPUT_MAX_ROW + 1);
    strbuf_add_string(&file, "\r\n");
    add_repeated(&file, "€€€€", INPUT_MAX_ROW / 2);
    strbuf_add_string(&file, "\r\nb.test");
    EXPECT_STR(read_list("a.txt", file.data, NULL), "1 https://a.test/\n2 !the line is longer than 1 MiB\n"
                                                    "3 !the line is longer than 1 MiB\n4 https://b.test/\n");
    strbuf_free(&file);
}

static void expect_sound_rows(input *in)
{
    int64_t line = 0;
    for (input_row row; input_next(in, &row) == INPUT_ROW; line = row.line) {
        EXPECT_GT(row.line, line);
        json_t *texts = json_pack("[ss]", row.given, row.url ? row.url : row.problem);
        json_t *columns = json_loads(row.columns, JSON_REJECT_DUPLICATES, NULL);
        EXPECT(texts && json_is_object(columns));
        json_decref(texts);
        json_decref(columns);
    }
    input_close(in);
}

SINGLE_TEST(any_bytes_give_valid_text_in_line_order)
{
    static const char *const pieces[] = {"\n",      "\n",        "\r",       ",", ",",    ";",         "\t", "\"", "\"",
                                         "url",     "id",        "a.test",   "é", "\xC3", "http://a/", " ",  "# ", "1",
                                         "sep=;\n", "{\"url\":", "{\"id\":", "}", "\\",   "\uFEFF"};
    static const char *const names[] = {"a", "a.csv", "a.tsv", "a.jsonl"};
    const input_options options[] = {{0}, {.column = "1"}, {.url_template = "a.test/{id}"}, {.no_header = true}};
    uint64_t seed = 2;
    for (int round = 0; round < scaled(5000); round++) {
        strbuf file = {0};
        for (uint32_t count = 1 + random_below(&seed, 40); count > 0; count--)
            strbuf_add_string(&file, pieces[random_below(&seed, COUNT_OF(pieces))]);
        expect_sound_rows(open_list(names[round % 4], strview_of(file.data), &options[round / 4 % 4]));
        strbuf_free(&file);
    }
}
