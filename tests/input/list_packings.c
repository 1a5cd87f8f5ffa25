/* xz, zstd, bzip2 and ZIP. */
#include "support.h"

#include <string.h>

#define LIST "id,url\n1,http://a.test/\n2,http://b.test/\n"
#define ROWS "2 http://a.test/ {\"id\":\"1\"}\n3 http://b.test/ {\"id\":\"2\"}\n"

static const struct {
    const char *name, *format, *filter;
} packings[] = {
    {"a.csv.xz", "raw", "xz"}, {"a.csv.bz2", "raw", "bzip2"}, {"a.csv.zst", "raw", "zstd"}, {"a.zip", "zip", NULL}};
enum { STREAMS = 3, WITH_CHECKSUM = 2 }; /* how many of the first; libarchive writes zstd without one */

static void add_packed(strbuf *out, size_t packing, strview content)
{
    add_archive(out, packings[packing].format, packings[packing].filter, &(archive_file){"in/a.csv", content}, 1);
}

SINGLE_TEST(each_packing_is_read_from_a_file_or_a_pipe)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        strbuf file = {0};
        add_packed(&file, i, BYTES(LIST));
        EXPECT_STR(read_bytes(packings[i].name, bytes_of(&file), NULL), ROWS);
        EXPECT_STR(read_bytes("misnamed", bytes_of(&file), NULL), ROWS);
        EXPECT_STR(read_slowly(bytes_of(&file), NULL, true), ROWS);
        EXPECT_STR(read_slowly((strview){file.data, file.length / 2}, NULL, false), "stopped");

        strbuf_resize(&file, 0);
        add_packed(&file, i, BYTES("1,http://a.test\n"));
        EXPECT_STR(read_bytes(packings[i].name, bytes_of(&file), NULL), "1 http://a.test/ {\"column_1\":\"1\"}\n");
        strbuf_resize(&file, 0);
        add_packed(&file, i, BYTES(""));
        EXPECT_STR(read_bytes(packings[i].name, bytes_of(&file), NULL), "");
        strbuf_free(&file);
    }
}

SINGLE_TEST(a_packed_file_that_is_cut_anywhere_fails)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        strbuf file = {0};
        add_packed(&file, i, BYTES(LIST));
        for (size_t length = 0; length < file.length; length++)
            EXPECT_CONTAINS(read_bytes(packings[i].name, (strview){file.data, length}, NULL), "cut short");
        strbuf_free(&file);
    }
    EXPECT_CONTAINS(read_list("a.txt.gz", "", NULL), "cut short");
    EXPECT_CONTAINS(read_list("a.xlsx", "", NULL), "cut short");
}

SINGLE_TEST(a_changed_byte_fails_or_makes_no_difference)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        strbuf file = {0};
        add_packed(&file, i, BYTES(LIST));
        for (size_t at = 0; at < file.length && (i < WITH_CHECKSUM || i >= STREAMS); at++) {
            file.data[at] ^= 0x10;
            const char *text = read_bytes(packings[i].name, bytes_of(&file), NULL);
            if (!strstr(text, "failed: "))
                EXPECT_STR(text, ROWS);
            file.data[at] ^= 0x10;
        }
        strbuf_free(&file);
    }
}

SINGLE_TEST(joined_streams_are_read_to_the_very_end)
{
    for (size_t i = 0; i < STREAMS; i++) {
        strbuf file = {0};
        add_packed(&file, i, BYTES("id,url\n1,http://a.test/\n2,http:"));
        size_t first = file.length;
        add_packed(&file, i, BYTES("//b.test/\n"));
        EXPECT_STR(read_bytes(packings[i].name, bytes_of(&file), NULL), ROWS);
        for (size_t length = first + 1; length < file.length; length++)
            EXPECT_CONTAINS(read_bytes(packings[i].name, (strview){file.data, length}, NULL), "cut short");
        file.data[first] = 'X';
        EXPECT_CONTAINS(read_bytes(packings[i].name, bytes_of(&file), NULL), "damaged");
        strbuf_free(&file);
    }
}

static const char *read_archive(const char *format, const archive_file *files, size_t count)
{
    strbuf file = {0};
    add_archive(&file, format, NULL, files, count);
    const char *text = read_bytes("a", bytes_of(&file), NULL);
    strbuf_free(&file);
    return text;
}

SINGLE_TEST(an_archive_must_hold_one_file)
{
    const archive_file files[] = {{"lists/", {0}},
                                  {"__MACOSX/lists/._a.csv", BYTES("\0\5")},
                                  {"lists/.DS_Store", BYTES("\0")},
                                  {"lists/a.csv", BYTES(LIST)},
                                  {"b\x1B.txt", BYTES("b.test")}};
    EXPECT_STR(read_archive("zip", files, 4), ROWS);
    EXPECT_CONTAINS(read_archive("zip", files, 5),
                    "failed: a: the ZIP archive holds several files (lists/a.csv, b\\x1b");
    EXPECT_CONTAINS(read_archive("zip", files, 3), "holds no file");
    EXPECT_CONTAINS(read_archive("ustar", files + 3, 1), "this is a tar archive");
    EXPECT_CONTAINS(read_archive("zip", &(archive_file){"META-INF/manifest.xml", BYTES("<a/>")}, 1), "(.ods)");
}

SINGLE_TEST(packings_may_be_nested_a_few_deep)
{
    strbuf file = {0};
    add_gzipped(&file, BYTES(LIST));
    for (size_t i = COUNT_OF(packings); i-- > 0;) {
        EXPECT_STR(read_bytes("a", bytes_of(&file), NULL), ROWS);
        strbuf outer = {0};
        add_packed(&outer, i, bytes_of(&file));
        strbuf_free(&file);
        file = outer;
    }
    EXPECT_CONTAINS(read_bytes("a", bytes_of(&file), NULL), "packed more than 4 times");
    strbuf_free(&file);
}
