/* The wait callback plays the writer, so what has arrived at each moment is exact. */
#include "support.h"

SINGLE_TEST(a_row_is_handed_over_as_soon_as_it_ends)
{
    const char *second_row = "2 http://a.test/ {\"n\":\"1\"}\nstopped";
    EXPECT_STR(read_slowly(BYTES("a.test\n"), NULL, false), "1 https://a.test/\nstopped");
    EXPECT_STR(read_slowly(BYTES("a.test\rb.test/half"), NULL, false), "1 https://a.test/\nstopped");
    EXPECT_STR(read_slowly(BYTES("n;to\r\n1;http://a.test\r\n"), "csv", false), second_row);
    EXPECT_STR(read_slowly(BYTES("n,url\n1,http://a.test\n\"2\nhttp://b.test\n"), NULL, false), second_row);
    EXPECT_STR(read_slowly(BYTES("\n{\"n\":\"1\",\"to\":\"http://a.test\"}\n"), NULL, false), second_row);
    EXPECT_STR(read_slowly(BYTES(""), NULL, false), "stopped");
}

SINGLE_TEST(gzip_is_unpacked_as_it_arrives)
{
    strbuf file = {0};
    add_gzipped(&file, BYTES("a.test\n"));
    EXPECT_STR(read_slowly((strview){file.data, file.length - 8}, NULL, false), "1 https://a.test/\nstopped");
    add_gzipped(&file, BYTES("b.test"));
    EXPECT_STR(read_slowly((strview){file.data, file.length}, NULL, true), "1 https://a.test/\n2 https://b.test/\n");
    strbuf_free(&file);
}

SINGLE_TEST(a_slow_pipe_reads_like_a_file)
{
    const strview files[] = {
        BYTES("\uFEFFReport, March\r\n\r\nid,url,n\r\n1,,\r\n2,http://a.test/€,\"x\r\ny\"\r\n3,b.test,\"z"),
        BYTES("Links\nname;target\nAnn;none\nBob;http://a.test/1,2\n"),
        BYTES("1,http://a.test\n2,http://b.test\n"),
        BYTES("\xFF\xFEu\0r\0l\0\r\0\n\0a\0.\0t\0e\0/\0\x3D\xD8\x00\xDE\r\0\n\0"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        strbuf expected = {0};
        strbuf_add_string(&expected, read_bytes("a.csv", files[i], NULL));
        EXPECT_CONTAINS(expected.data, "://a.te");
        EXPECT_STR(read_slowly(files[i], "csv", true), expected.data);
        strbuf_free(&expected);
    }
}
