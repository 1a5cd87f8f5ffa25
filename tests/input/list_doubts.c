/* Lists that could be read in two ways. */
#include "support.h"

#define A "http://a.test/"
#define B "http://b.test/"
#define C "http://c.test/"
#define FILE_NAMES "file names, not URLs"
#define WITH_NAMES "most lines look like a URL, a space and a name"
#define STRAY                                                                                                       \
    "!a quote opens on this line, and would swallow rows with their URLs; write a quote that is part of a cell as " \
    "\"\", inside quotes\n"

static const char *read_csv(const char *content)
{
    return read_list("a.csv", content, NULL);
}

SINGLE_TEST(file_names_are_not_taken_for_hosts)
{
    static const char *const tables[] = {
        "id,name\n1,backup.zip\n",         "1,report.PDF\n2,cat.jpg\n3,odd.one\n", "id,name\n1,README.md\n2,run.sh\n",
        "id,file_name\n1,main.rs\n2,b.ai", "page\nindex.html\nmy notes.txt\n",     "url\ndata.tar.gz\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        EXPECT_CONTAINS(read_csv(tables[i]), FILE_NAMES);
    EXPECT_CONTAINS(read_list("a", "clip.mov\nbackup.zip\n", NULL), FILE_NAMES);
    EXPECT_CONTAINS(read_list("a", "{\"name\":\"backup.zip\"}\n", NULL), FILE_NAMES);
    EXPECT_CONTAINS(read_list("a", "[\"backup.zip\"]", NULL), FILE_NAMES);

    EXPECT_STR(read_list("a.csv", "name\nb.zip\n", OPTIONS(.url_template = A "{name}")),
               "2 " A "b.zip {\"name\":\"b.zip\"}\n");
    EXPECT_STR(read_list("a.csv", "name\nb.zip\n", OPTIONS(.column = "name")), "2 https://b.zip/\n");
    EXPECT_STR(read_list("a", "b.zip\n", OPTIONS(.format = "text")), "1 https://b.zip/\n");
    EXPECT_STR(read_csv("domain\nb.zip\n"), "2 https://b.zip/\n");
    EXPECT_STR(read_list("a", "b.md\nb.zip\na.test/c.pdf\n", NULL),
               "1 https://b.md/\n2 https://b.zip/\n3 https://a.test/c.pdf\n");
}

SINGLE_TEST(a_url_and_a_name_are_not_taken_for_one_url)
{
    const char *named = A "1 cat.jpg\n" B "\n" A "2 dog.jpg\n";
    EXPECT_CONTAINS(read_list("a", named, NULL), "failed: a: " WITH_NAMES);
    EXPECT_CONTAINS(read_csv(named), "failed: a.csv: " WITH_NAMES);
    EXPECT_STR(read_list("a", named, OPTIONS(.delimiter = " ")),
               "1 " A "1 {\"column_2\":\"cat.jpg\"}\n2 " B "\n3 " A "2 {\"column_2\":\"dog.jpg\"}\n");
    EXPECT_STR(read_list("a", named, OPTIONS(.format = "text")), "1 " A "1%20cat.jpg\n2 " B "\n3 " A "2%20dog.jpg\n");

    EXPECT_STR(read_list("a", A "my cat\n", NULL), "1 " A "my%20cat\n");
    EXPECT_CONTAINS(read_list("a", A "a b\n" A "c d\n" B "\n" C "\n", NULL), "2 " A "c%20d\n");
    EXPECT_STR(read_list("a", A " # one\n" B " # two\n", NULL), "1 " A "\n2 " B "\n");
    EXPECT_STR(read_list("a", "<" A "a b>\n\"" B "c d\"\n", NULL), "1 " A "a%20b\n2 " B "c%20d\n");
    EXPECT_STR(read_csv("url\n" A "a b\n" B "c d\n"), "2 " A "a%20b\n3 " B "c%20d\n");
}

SINGLE_TEST(on_a_slow_pipe_a_doubt_holds_no_row_back)
{
    EXPECT_STR(read_slowly(BYTES(A "my cat\n"), NULL, false), "1 " A "my%20cat\nstopped");
    EXPECT_CONTAINS(read_slowly(BYTES(B "\n" A "1 cat\n" A "2 dog\n"), NULL, false), "after line 2: " WITH_NAMES);
}

SINGLE_TEST(rows_of_a_table_are_not_taken_for_urls)
{
    EXPECT_CONTAINS(read_list("a", A "1.jpg,cat\n" A "2.jpg,dog\n", NULL), "--input-format csv");
    EXPECT_CONTAINS(read_list("a", A ";" B "\n" B ";" C "\n", NULL), "--input-format csv");
    EXPECT_STR(read_list("a", A "1,2\n" A "a.php?b.js,c.js\n" A "a.jsp;id=1\n" A "b.jsp;id=2\n", NULL),
               "1 " A "1,2\n2 " A "a.php?b.js,c.js\n3 " A "a.jsp;id=1\n4 " A "b.jsp;id=2\n");
}

SINGLE_TEST(stray_quotes_swallow_no_row)
{
    EXPECT_STR(read_csv("url,n\n" A ",\"best\n" B ",x\n" C ",5\"\n"),
               "2 " STRAY "3 " B " {\"n\":\"x\"}\n4 " C " {\"n\":\"5\\\"\"}\n");
    EXPECT_STR(read_csv("n,url\r\n\"best," A "\r\n5\"," B "\r\n"), "2 " STRAY "3 " B " {\"n\":\"5\\\"\"}\n");
    EXPECT_CONTAINS(read_csv("url,n,m\n" A ",x,\"y\n" B ",5\",z\n"), "2 " STRAY "3 " B);
    EXPECT_CONTAINS(read_csv("url, n\n" A ", \"best\n" B ", 5\"\n"), "2 " STRAY "3 " B);
    EXPECT_CONTAINS(read_csv("site,n\na.test,\"best\nb.test,5\"\n"), "2 " STRAY "3 https://b.test/");
    EXPECT_STR(read_list("a.tsv", "\"best\t" A "\nx\t" B "\n5\"\t" C "\n", NULL),
               "1 " A " {\"column_1\":\"\\\"best\"}\n2 " B " {\"column_1\":\"x\"}\n3 " C " {\"column_1\":\"5\\\"\"}\n");
}

SINGLE_TEST(a_cell_may_have_lines_with_urls_in_it)
{
    EXPECT_STR(read_csv("url,n\n" A ",\"see\n" B "\n" C ", or ask\nx.pdf,y\"\n"),
               "2 " A " {\"n\":\"see\\n" B "\\n" C ", or ask\\nx.pdf,y\"}\n");
    EXPECT_STR(read_csv("n,url\n\"\none,\ntwo\"," A "\n"), "2 " A " {\"n\":\"\\none,\\ntwo\"}\n");
}

SINGLE_TEST(a_first_row_whose_url_is_missing_is_not_taken_for_a_header)
{
    EXPECT_STR(read_csv("Ann,n/a\nBob," A),
               "1 !not a URL: it has no scheme and does not start with a host name {\"column_1\":\"Ann\"}\n2 " A
               " {\"column_1\":\"Bob\"}\n");
    EXPECT_STR(read_csv("http//b.test/x\n" A), "1 " NOT_A_URL "2 " A "\n");
    EXPECT_STR(read_csv("n,Link/Source\n1," A), "2 " A " {\"n\":\"1\"}\n");
}
