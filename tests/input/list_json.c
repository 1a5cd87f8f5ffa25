/* JSON documents, nested keys, and the values that jansson alone would refuse. */
#include "support.h"

#include "input/json/row.h"

#include <string.h>

#define A "http://a.test/"
#define B "http://b.test/"
#define ROW_A "{\"id\":1,\"url\":\"" A "\"}"
#define ROW_B "{\"id\":2,\"url\":\"" B "\"}"
#define ON_ONE_LINE "1 " A " {\"id\":1}\n1 " B " {\"id\":2}\n"

static const char *read_json(const char *content, const char *column)
{
    return read_list("a.json", content, OPTIONS(.column = column));
}

SINGLE_TEST(an_array_gives_a_row_for_each_element)
{
    static const char *const names[] = {"a.json", "a.jsonl", "a.txt", "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_STR(read_list(names[i], "[" ROW_A "," ROW_B "]", NULL), ON_ONE_LINE);
    EXPECT_STR(read_json("[" ROW_A ",][" ROW_B "]", NULL), ON_ONE_LINE);
    EXPECT_STR(read_json("\uFEFF\r\n[\r\n {\r\n  \"url\": \"" A
                         "\",\r\n  \"n\": \"]}\\\"\\\\\"\r\n },\r \"b.test\"\n]\n",
                         NULL),
               "3 " A " {\"n\":\"]}\\\"\\\\\"}\n7 https://b.test/\n");
    EXPECT_STR(read_json("{\n \"url\": \"" A "\"\n}\n{\n \"url\": \"" B "\"\n}\n", NULL), "1 " A "\n4 " B "\n");
    EXPECT_STR(read_json(" [ ]\n", NULL), "");
    EXPECT_STR(read_list("a.json", "[{\"id\":7}]", OPTIONS(.url_template = A "{id}")), "1 " A "7 {\"id\":7}\n");
}

SINGLE_TEST(comments_and_fences_around_json_are_skipped)
{
    EXPECT_STR(read_json("```json\n[\n" ROW_A "]\n```", NULL), "3 " A " {\"id\":1}\n");
    EXPECT_STR(read_list("a", "```\r\n{\r\n\"items\":[" ROW_A "]}\r\n```\r\n", NULL), "3 " A " {\"id\":1}\n");
    EXPECT_STR(read_json("// exported\n# today\n[" ROW_A "] // all\n", NULL), "3 " A " {\"id\":1}\n");
    EXPECT_STR(read_list("a.jsonl", "// exported\n" ROW_A "\n", NULL), "2 " A " {\"id\":1}\n");
    EXPECT_CONTAINS(read_json("```[" ROW_A "]```", NULL), "1 !not valid JSON");
}

SINGLE_TEST(a_bad_element_costs_only_itself)
{
    strbuf file = {0};
    strbuf_add_string(&file, "[null,\n{\"url\":x},\n\"caf\xE9\",\n\"");
    add_repeated(&file, "x", 2 * INPUT_MAX_ROW);
    strbuf_add_string(&file, "\",\n" ROW_A "]");
    EXPECT_STR(read_json(file.data, NULL),
               "1 !the row is not a JSON object\n2 !not valid JSON: invalid token, at character 8\n"
               "3 !the text is not valid UTF-8; name its encoding with --encoding, such as windows-1252\n"
               "4 !the row is longer than 1 MiB\n5 " A " {\"id\":1}\n");
    strbuf_free(&file);
}

SINGLE_TEST(a_document_that_is_cut_or_damaged_fails)
{
    static const char *const files[] = {"[" ROW_A "," ROW_B "]", "{\n\"items\":[" ROW_A "," ROW_B "],\"n\":12}"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t length = 1; length < strlen(files[i]); length++)
            EXPECT_CONTAINS(read_bytes("a.json", (strview){files[i], length}, NULL), "the JSON is cut short");
    EXPECT_STR(read_json("[" ROW_A "\n" ROW_B "]", NULL),
               "1 " A " {\"id\":1}\nfailed: a.json: line 2: not valid JSON: a comma or a bracket is missing");
    EXPECT_CONTAINS(read_json("[\"" A ",\n\"" B "\"]", NULL), "line 1: not valid JSON: a string is not closed");
    EXPECT_CONTAINS(read_json("[" ROW_A "]," ROW_B "]", NULL), "other text follows");
    EXPECT_CONTAINS(read_json("[" ROW_A ",," ROW_B "]", NULL), "a value is missing");
}

SINGLE_TEST(a_long_array_on_one_line_is_read_whole)
{
    static const char *const wrappers[][2] = {{"[", "]"}, {"{\"data\":{\"items\":[", "]}}"}};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        strbuf file = {0};
        strbuf_add_string(&file, wrappers[i][0]);
        add_repeated(&file, ROW_A ",                                                  ", 49999);
        strbuf_printf(&file, ROW_B "%s", wrappers[i][1]);
        input *in = open_list("a.json", bytes_of(&file), NULL);
        int rows = 0;
        for (input_row row; input_next(in, &row) == INPUT_ROW;)
            rows += row.url != NULL;
        EXPECT_EQ(rows, 50000);
        EXPECT_STR(transcript(in), "");
        strbuf_free(&file);
    }
}

SINGLE_TEST(an_object_may_wrap_the_array)
{
    EXPECT_STR(read_json("{\"tags\":[\"x\"],\"data\":{\"items\":[" ROW_A "," ROW_B "]},\"next\":null}", NULL),
               ON_ONE_LINE);
    EXPECT_STR(read_json("{\"urls\":[\"" A "\"]}", NULL), "1 " A "\n");
    EXPECT_STR(read_json("{\"urls\":[\"a.test\"]}", "urls"), "1 https://a.test/\n");
    const char *two = "{\"old\":[" ROW_A "],\"new\":[{\"to\":\"" B "\"}]}";
    EXPECT_STR(read_json(two, NULL), "failed: a.json: both \"old\" and \"new\" hold URLs; choose one with --column");
    EXPECT_STR(read_json(two, "old"), "1 " A " {\"id\":1}\n");
    EXPECT_STR(read_json(two, "new.to"), "1 " B "\n");
    EXPECT_STR(read_json(two, "to"), "1 " B "\n");
    EXPECT_CONTAINS(read_json("{\"next\":\"" B "\",\"results\":[" ROW_A "]}", NULL), "both \"results\" and \"next\"");
}

SINGLE_TEST(a_row_may_have_an_array_of_urls_in_it)
{
#define IMAGES "\"images\":[\"" B "\"]"
    EXPECT_STR(read_json("{" IMAGES ",\"url\":\"" A "\"}", NULL), "1 " A " {" IMAGES "}\n");
    const char *two = "{\"to\":\"" A "\"," IMAGES "}\n{\"to\":\"" A "\"}\n";
    EXPECT_STR(read_json(two, NULL), "1 " A " {" IMAGES "}\n2 " A "\n");
    EXPECT_CONTAINS(read_json(two, "images.0"), "1 " B " {\"to\":");
    EXPECT_CONTAINS(read_json("{" IMAGES "}\n{" IMAGES "}\n", NULL), "no column seems to hold URLs");
}

SINGLE_TEST(a_path_reaches_a_nested_key)
{
    const char *file = "{\"id\":1,\"Image\":{\"big\":{\"src\":\"" A "\",\"w\":2}}}\n{\"id\":2,\"image\":null}\n";
    const char *rows = "1 " A " {\"id\":1,\"Image\":{\"big\":{\"w\":2}}}\n"
                       "2 !the row has no text under \"Image.big.src\" {\"id\":2,\"image\":null}\n";
    EXPECT_STR(read_json(file, "image.big.src"), rows);
    EXPECT_STR(read_json(file, NULL), rows);
    EXPECT_CONTAINS(read_json(file, "image.url"), "the columns are \"id\", \"Image\", \"image\", \"Image.big.src\"");
    EXPECT_CONTAINS(read_list("a.json", file, OPTIONS(.url_template = B "{image.big.w}")), "1 " B "2 ");
    EXPECT_STR(read_json("{\"a\":{\"b\":\"" B "\"},\"a.b\":\"" A "\"}", "a.b"), "1 " A " {\"a\":{\"b\":\"" B "\"}}\n");
    EXPECT_CONTAINS(read_json("{\"user\":{\"name\":\"ann.lee\"}}", NULL), "failed: ");
}

SINGLE_TEST(other_columns_do_not_spoil_a_row)
{
#define LARGE "\"a\":18446744073709551557,\"b\":[-9223372036854775809,9223372036854775807],\"c\":\"\\\\u0000 NaN\""
    EXPECT_STR(read_json("{\"url\":\"" A "\"," LARGE "}", NULL), "1 " A " {" LARGE "}\n");
    EXPECT_STR(read_json("[{\"url\":\"" A "\",\"n\":[NaN,Infinity,-Infinity,1e999,0.1]}]", NULL),
               "1 " A " {\"n\":[null,null,null,null,0.1]}\n");
    EXPECT_STR(read_json("{\"url\":\"" A "\",\"s\":\"\\u00001 \\ud83d \\ud83d\\ude00\"}", NULL),
               "1 " A " {\"s\":\"\uFFFD1 \uFFFD \U0001F600\"}\n");
    EXPECT_CONTAINS(read_json("{\"url\":\"" A "\\u0000\"}", NULL), "1 !the URL has \\u0000");
    EXPECT_CONTAINS(read_json("{\"url\":18446744073709551557}", NULL), "1 !the row has no text");
    EXPECT_CONTAINS(read_list("a.jsonl", "{" LARGE "}", OPTIONS(.url_template = A "{a}")), A "18446744073709551557 ");

    json_t *columns = input_parse_columns("{" LARGE "}");
    EXPECT_STR(json_string_value(json_object_get(columns, "a")), "18446744073709551557");
    json_decref(columns);
}

SINGLE_TEST(an_element_is_handed_over_as_soon_as_it_ends)
{
    EXPECT_STR(read_slowly(BYTES("[" ROW_A), NULL, false), "1 " A " {\"id\":1}\nstopped");
    EXPECT_STR(read_slowly(BYTES("[\n\"" A "\",\n\"http:"), NULL, false), "2 " A "\nstopped");
    EXPECT_STR(read_slowly(BYTES("{\"items\":[" ROW_A "," ROW_B "]}"), NULL, true), ON_ONE_LINE);
    EXPECT_STR(read_slowly(BYTES("{\"o\":{\"to\":\"" A "\"}}\n"), NULL, false), "1 " A " {\"o\":{}}\nstopped");
}
