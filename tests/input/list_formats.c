/* Text, JSON Lines, the choice of format, --url and --dry-run. */
#include "support.h"

#include "base/memory.h"

#include <stdlib.h>

SINGLE_TEST(text_has_comments_and_no_columns)
{
    EXPECT_STR(read_list("a", "# mine\n\n  http://a.test/a,b;c  \nb.test/#x # note\n###\nword\nc.test/1,2\n", NULL),
               "3 http://a.test/a,b;c\n4 https://b.test/\n6 " NOT_A_URL "7 https://c.test/1,2\n");
    EXPECT_STR(read_list("a", "Broken links, home page\na.test/1,2\n", NULL), "1 " NOT_A_URL "2 https://a.test/1,2\n");
    EXPECT_STR(read_list("a", "a.test/x,url\n", NULL), "1 https://a.test/x,url\n");
    EXPECT_STR(read_list("a", "```text\n[::1]:81\n```\n", NULL), "2 https://[::1]:81/\n");
    EXPECT_STR(read_list("a", "URL\na.test\nurl\n", NULL), "2 https://a.test/\n3 " NOT_A_URL);
    EXPECT_CONTAINS(read_list("a", "a.test/x\tnote\n", NULL), "1 !the line has a tab in it");
}

SINGLE_TEST(a_backslash_is_read_as_in_a_link)
{
    EXPECT_STR(read_list("a", "http:\\\\a.test\\x\\..\\y?q=\\\nhttp://a.test\\@b.test/\nb.test\\z\n", NULL),
               "1 http://a.test/y?q=\\\n2 http://a.test/@b.test/\n3 https://b.test/z\n");
}

SINGLE_TEST(a_row_keeps_the_url_as_given)
{
    input *in = open_list("a", BYTES(" HTTP://A.test:81/é#x \n"), NULL);
    input_row row;
    EXPECT_EQ(input_next(in, &row), INPUT_ROW);
    EXPECT_STR(row.given, "HTTP://A.test:81/é#x");
    EXPECT_STR(row.host, "a.test:81");
    input_close(in);
}

SINGLE_TEST(without_an_extension_a_header_or_an_option_makes_a_table)
{
    const char *row = "2 http://a.test/ {\"id\":\"1\"}\n";
    EXPECT_STR(read_list("a", "id,url\n1,http://a.test\n", NULL), row);
    EXPECT_STR(read_list("a.txt", "id\turl\n1\thttp://a.test\n", NULL), row);
    EXPECT_STR(read_list("a", "id,to\n1,http://a.test\n", OPTIONS(.column = "to")), row);
    EXPECT_STR(read_list("a.txt", "id,to\n1,http://a.test\n", OPTIONS(.format = "CSV")), row);
    EXPECT_STR(read_list("a", "\n{\"id\":\"1\",\"url\":\"http://a.test\"}", NULL), row);
    EXPECT_CONTAINS(read_list("a.txt", "id,url\n1,http://a.test\n", NULL), "--input-format csv");
    EXPECT_STR(read_list("a.csv", "a.test/1,2\n", OPTIONS(.format = "text")), "1 https://a.test/1,2\n");
}

SINGLE_TEST(json_lines_keep_their_values)
{
    EXPECT_STR(read_list("a.jsonl",
                         "{\"n\":0.1,\"link\":\"a.test\",\"id\":9007199254740993,\"o\":{\"é\":[null,true]}}\n"
                         "{\"link\":\"http://b.test\",\"n\":0.30000000000000004}\n\"c.test\"\n",
                         NULL),
               "1 https://a.test/ {\"n\":0.1,\"id\":9007199254740993,\"o\":{\"é\":[null,true]}}\n"
               "2 http://b.test/ {\"n\":0.30000000000000004}\n3 https://c.test/\n");
}

SINGLE_TEST(a_bad_json_line_stops_nothing)
{
    strbuf file = {0};
    strbuf_add_string(&file, "{\"url\":\n{\"id\":1}\n{\"url\":7}\n12\n{\"url\":\"a.test\",\"url\":\"b.test\"}\n");
    add_repeated(&file, "[", 3000);
    strbuf_add_string(&file, "\n{\"url\":\"a.test\"}\n");
    EXPECT_STR(read_list("a.jsonl", file.data, NULL),
               "1 !not valid JSON: unexpected token, at character 7\n"
               "2 !the row has no text under \"url\" {\"id\":1}\n3 !the row has no text under \"url\" {\"url\":7}\n"
               "4 !the line is not a JSON object\n5 !not valid JSON: duplicate object key, at character 21\n"
               "6 !the JSON is nested more than 64 deep\n7 https://a.test/\n");
    strbuf_free(&file);
}

SINGLE_TEST(json_keys_can_be_ambiguous)
{
    const char *file = "{\"from\":\"http://a.test\",\"to\":\"http://b.test\"}\n";
    EXPECT_STR(read_list("a.jsonl", file, NULL),
               "failed: a.jsonl: several columns could hold the URLs: \"from\", \"to\"; choose one with --column");
    EXPECT_STR(read_list("a.jsonl", file, OPTIONS(.column = "to")), "1 http://b.test/ {\"from\":\"http://a.test\"}\n");
    EXPECT_CONTAINS(read_list("a.jsonl", file, OPTIONS(.column = "too")),
                    "no column \"too\"; the columns are \"from\"");
}

SINGLE_TEST(a_template_escapes_its_values)
{
    const input_options *by_id = OPTIONS(.url_template = "https://a.test/o/{id}?v=1");
    EXPECT_STR(read_list("a.csv", "Orders\nID,n.n\n007,x\na/b?é &%41,x\n,x\n..,x\n", by_id),
               "3 https://a.test/o/007?v=1 {\"ID\":\"007\",\"n.n\":\"x\"}\n"
               "4 https://a.test/o/a%2Fb%3F%C3%A9%20%26%2541?v=1 {\"ID\":\"a/b?é &%41\",\"n.n\":\"x\"}\n"
               "5 !there is no value for {id} {\"ID\":\"\",\"n.n\":\"x\"}\n"
               "6 !the value for {id} would lead to another path {\"ID\":\"..\",\"n.n\":\"x\"}\n");
    EXPECT_STR(read_list("a.jsonl", "{\"id\":12}\n{\"id\":null}\n", by_id),
               "1 https://a.test/o/12?v=1 {\"id\":12}\n2 !there is no value for {id} {\"id\":null}\n");
    EXPECT_STR(read_list("a.txt", "id\n#1,2\n", by_id), "2 https://a.test/o/%231%2C2?v=1 {\"id\":\"#1,2\"}\n");
    EXPECT_STR(read_list("a", "id,n\n1,2\n", by_id), "2 https://a.test/o/1?v=1 {\"id\":\"1\",\"n\":\"2\"}\n");
    EXPECT_CONTAINS(read_list("a.csv", "key,n\n1,2\n", by_id), "no column \"id\"; the columns are \"key\", \"n\"");
    EXPECT_CONTAINS(read_list("a.csv", "h,p\nb.test:81,x/y z\n", OPTIONS(.url_template = "http://{h}/{+p}")),
                    "2 http://b.test:81/x/y%20z ");
    EXPECT_CONTAINS(read_list("a.csv", "h\nb.test/\n", OPTIONS(.url_template = "http://{h}.a.test/")), "2 !the host");
    EXPECT_CONTAINS(read_list("a.csv", "x\ny\n", OPTIONS(.url_template = "a.test/{1}")), "--no-header");
    EXPECT_STR(read_list("a.csv", "x\n", OPTIONS(.url_template = "a.test/{1}", .no_header = true)),
               "1 https://a.test/x {\"column_1\":\"x\"}\n");
}

SINGLE_TEST(wrong_options_fail_at_once)
{
    const struct {
        input_options options;
        const char *message;
    } cases[] = {
        {{.format = "xlsx"}, "--input-format"},
        {{.encoding = "klingon"}, "--encoding"},
        {{.delimiter = ";;"}, "--delimiter"},
        {{.url_template = "a.test/{id"}, "brace"},
        {{.url_template = "a.test/{}"}, "no column name"},
        {{.url_template = "a.test/"}, "names no column"},
        {{.url_template = "a.test/{id}", .column = "id"}, "either"},
        {{.header_line = 1, .no_header = true}, "either"},
        {{.column = "\xE9"}, "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        input *in = open_list("a.csv", BYTES("url\n"), &cases[i].options);
        EXPECT_CONTAINS(input_error(in), cases[i].message);
        input_close(in);
    }
}

SINGLE_TEST(the_dry_run_is_safe_on_a_terminal)
{
    input *in = open_list("a.csv", BYTES("Report\nid\x1B;URL\n1;a.test\n2;no\xC2\x9B\n"), NULL);
    char *text = NULL;
    size_t size = 0;
    FILE *out = allocated(open_memstream(&text, &size));
    int64_t invalid = 0;
    EXPECT_EQ(input_describe(in, out, &invalid, NULL, NULL), INPUT_END);
    EXPECT_OK(fclose(out));
    EXPECT_EQ(invalid, 1);
    EXPECT_STR(text, "list: a.csv\nencoding: UTF-8\nformat: table, separated by ';'\nheader: line 2\n"
                     "title rows skipped: 1\nURL column: URL\nother columns: id\\x1b\n"
                     "valid rows: 1\n  line 3: https://a.test/  {\"id\\u001B\":\"1\"}\n"
                     "invalid rows: 1\n  line 4: not a URL: it has no scheme and does not start with a host name: "
                     "no\\x9b  {\"id\\u001B\":\"2\"}\n");
    free(text);
    input_close(in);
}
