#include "support.h"

#include <string.h>

#define A "http://a.test/"
#define B "http://b.test/"
#define UNCLOSED "!a quote opens on this line, and does not close at the end of a cell within 1 MiB\n"

static const char *read_csv(const char *content)
{
    return read_list("a.csv", content, NULL);
}

SINGLE_TEST(dialects_give_the_same_rows)
{
    static const char *const files[] = {
        "n,url\n\"1,5\"," A "\n2," B,
        "n;URL\r\n1,5;" A "\r\n2;" B "\r\n;\r\n",
        "n\tPage URL\r1,5\t" A "\r2\t" B "\r",
        "n|target\n1,5|" A "\n2|" B "\n",
        "\"n\";\"to\"\n\"1,5\";\"" A "\"\n\"2\";\"" B "\"\n",
        " n , url \n \"1,5\" , " A " \n 2 , " B " \n",
        "url,n,,\n" A ",\"1,5\",,\n" B ",2,,\n",
        "url,n\n" A ",\"1,5\",,\n" B ",2,\nurl,n\n# the end\n",
        "to;n\n" A ";1,5\n" B ";2\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        EXPECT_STR(read_csv(files[i]), "2 " A " {\"n\":\"1,5\"}\n3 " B " {\"n\":\"2\"}\n");
}

SINGLE_TEST(titles_above_the_header_are_skipped)
{
    static const char *const files[] = {
        "Broken links\n\nid,to\n1," A,      "Links, March,\n,,\nid,url,\n1," A ",",
        "Report,\nAll of it,\nid,to\n1," A, "Made by; me\nsee " B "\nid,to\n1," A,
        "Site," B "\n\nid,url\n1," A,       B "\nDate,today\nid,link\n1," A,
        "# one\n# two, three\nid;to\n1;" A, "sep=:\nReport\nid:to\n1:\"" A "\"",
        "\"Draft\nURL\nid,url\n1," A,
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        EXPECT_STR(read_csv(files[i]), "4 " A " {\"id\":\"1\"}\n");
    EXPECT_STR(read_list("a.csv", "a,b\nid,to\n1," A, OPTIONS(.header_line = 2)), "3 " A " {\"id\":\"1\"}\n");
    EXPECT_CONTAINS(read_list("a.csv", "id,to\n1," A, OPTIONS(.header_line = 9)), "no row starts on line 9");
}

SINGLE_TEST(bad_first_rows_are_reported_and_not_taken_for_a_header)
{
    EXPECT_STR(read_csv("n,to\nhome page,\ny,none\nz," A),
               "2 !the URL is empty {\"n\":\"home page\"}\n3 !not a URL: it has no scheme and does not start with a "
               "host name {\"n\":\"y\"}\n4 " A " {\"n\":\"z\"}\n");
    EXPECT_STR(read_csv("1,\n2," A), "1 !the URL is empty {\"column_1\":\"1\"}\n2 " A " {\"column_1\":\"2\"}\n");
    EXPECT_CONTAINS(read_csv("Ann,\nBob," A), "1 !the URL is empty");
    EXPECT_STR(read_csv("ftp://a.test\n" A), "1 !the scheme is not http or https\n2 " A "\n");
    EXPECT_STR(read_csv(A "\nurl\n" B), "1 " A "\n2 " NOT_A_URL "3 " B "\n");
}

SINGLE_TEST(a_table_may_lack_a_header_or_have_one_column)
{
    EXPECT_STR(read_csv(A "\n" B "\n"), "1 " A "\n2 " B "\n");
    EXPECT_STR(read_csv("a.test\n" B "\n"), "1 https://a.test/\n2 " B "\n");
    EXPECT_STR(read_csv("1,a.test\n"), "1 https://a.test/ {\"column_1\":\"1\"}\n");
    EXPECT_STR(read_csv("Links\n" A ";x\n"), "2 " A " {\"column_2\":\"x\"}\n");
    EXPECT_STR(read_csv(A ";v=1\n" B "\n" B "2\n"), "1 " A ";v=1\n2 " B "\n3 " B "2\n");
    EXPECT_STR(read_csv("Pages\n" A "\n"), "2 " A "\n");
    EXPECT_STR(read_csv("url\n" A "1,2\n\"" B "3,4\"\n"), "2 " A "1,2\n3 " B "3,4\n");
    EXPECT_STR(read_csv("url\n" A ";v=1\n"), "2 " A ";v=1\n");
    EXPECT_STR(read_csv("url\n" A ",\n"), "2 " A "\n");
    EXPECT_STR(read_list("a.csv", "oops\n" A, OPTIONS(.no_header = true)), "1 " NOT_A_URL "2 " A "\n");
}

SINGLE_TEST(the_url_column_is_found_or_asked_for)
{
    EXPECT_STR(read_csv("referrer,url\n" B "," A), "2 " A " {\"referrer\":\"" B "\"}\n");
    EXPECT_STR(read_csv("file.name,to\nx.pdf," A), "2 " A " {\"file.name\":\"x.pdf\"}\n");
    EXPECT_STR(read_csv("user,domain\nann.lee,a.test"), "2 https://a.test/ {\"user\":\"ann.lee\"}\n");
    EXPECT_STR(read_csv("n,page.url\n1," A), "2 " A " {\"n\":\"1\"}\n");
    EXPECT_STR(read_csv("id,from,to\n1," A "," B),
               "failed: a.csv: several columns could hold the URLs: \"from\", \"to\"; choose one with --column");
    EXPECT_CONTAINS(read_csv("from;to\n" A ";" B), "several columns");
    EXPECT_CONTAINS(read_csv("website,logo\na.test," B), "several columns");
    EXPECT_CONTAINS(read_csv("url,url\n" A "," B), "--column");
    EXPECT_CONTAINS(read_csv("id,name\n1,Ann"), "no column seems to hold URLs; the columns are \"id\", \"name\"");
    EXPECT_STR(read_list("a.csv", "From,To\n" A "," B, OPTIONS(.column = "to")), "2 " B " {\"From\":\"" A "\"}\n");
    EXPECT_STR(read_list("a.csv", "url,url\n" A "," B, OPTIONS(.column = "2")), "2 " B " {\"url\":\"" A "\"}\n");
}

SINGLE_TEST(two_delimiters_that_fit_need_an_option)
{
    EXPECT_CONTAINS(read_csv(A ";1,5\n"), "by ',' or by ';'; choose one with --delimiter");
    EXPECT_STR(read_list("a.csv", A ";1,5\n", OPTIONS(.delimiter = ";")), "1 " A " {\"column_2\":\"1,5\"}\n");
}

SINGLE_TEST(every_column_gets_a_name_of_its_own)
{
    input *in = open_list("a.csv", BYTES(",n,url,n,\n0,1," A ",2,\n0,1," B ",2,3\n0,," B "\n"), NULL);
    input_row row;
    EXPECT_EQ(input_next(in, &row), INPUT_ROW);
    EXPECT_STR(row.columns, "{\"column_1\":\"0\",\"n\":\"1\",\"n_4\":\"2\"}");
    EXPECT_EQ(input_column_count(in), 3);
    EXPECT_EQ(input_next(in, &row), INPUT_ROW);
    EXPECT_STR(input_column_name(in, 3), "column_5");
    EXPECT_STR(transcript(in), "4 " B " {\"column_1\":\"0\",\"n\":\"\",\"n_4\":\"\"}\n");
}

SINGLE_TEST(an_unquoted_delimiter_does_not_shorten_a_url)
{
    EXPECT_STR(read_csv("url,n\n" A "1,2,x\n" B ",y"),
               "2 !the row has 3 cells and the table 2; quote any cell that holds the delimiter {\"n\":\"2\"}\n"
               "3 " B " {\"n\":\"y\"}\n");
}

SINGLE_TEST(quotes_hold_line_breaks_and_broken_ones_cost_one_line)
{
    EXPECT_STR(read_csv("url,n\r\n" A ",\"a\r\n\r\n\"\"b\"\"\nc\"\r\n" B ",5\" disk"),
               "2 " A " {\"n\":\"a\\r\\n\\r\\n\\\"b\\\"\\nc\"}\n6 " B " {\"n\":\"5\\\" disk\"}\n");
    EXPECT_STR(read_csv("url,n\n" A ",\"oops\n" B ",x\n"), "2 " UNCLOSED "3 " B " {\"n\":\"x\"}\n");
    EXPECT_STR(read_csv("url,n\n" A ",\"oops\n" B ",\"x\ny\"\n"), "2 " UNCLOSED "3 " B " {\"n\":\"x\\ny\"}\n");
    EXPECT_CONTAINS(read_csv("url,n\n" A ",\"a\" b\n"), "2 !text follows a closing quote");
    EXPECT_STR(read_list("a.tsv", "n\tm\turl\n\"a\" b\t\t" A "\n\t\"c\t" B "\n", NULL),
               "2 " A " {\"n\":\"\\\"a\\\" b\",\"m\":\"\"}\n3 " B " {\"n\":\"\",\"m\":\"\\\"c\"}\n");
}

static void expect_counts(const char *second_line, const char *row_text, int valid, int invalid)
{
    strbuf file = {0};
    strbuf_printf(&file, "url,n\n%s", second_line);
    add_repeated(&file, row_text, (size_t)(valid + invalid - 1));
    input *in = open_list("a.csv", strview_of(file.data), NULL);
    for (input_row row; input_next(in, &row) == INPUT_ROW;)
        (*(row.url ? &valid : &invalid))--;
    EXPECT(!input_error(in));
    EXPECT_EQ(valid, 0);
    EXPECT_EQ(invalid, 0);
    input_close(in);
    strbuf_free(&file);
}

SINGLE_TEST(an_unclosed_quote_in_a_long_table_loses_no_row)
{
    expect_counts(A ",\"oops\n", B ",a note that is long enough for these rows to pass the limit\n", 30000, 1);
    /* Each of these opens a quote that no later one closes, which must not cost a search for each. */
    expect_counts(A ",x\n", "a\",\"b\n", 1, 200000);
}
