/* Workbooks, made of the XML that spreadsheets and libraries write. */
#include "support.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define A "http://a.test/"
#define B "http://b.test/"

#define RELATION(id, type, target) "<Relationship Id='" id "' Type='http://x.test/" type "' Target='" target "'/>"
#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(style, value) "<c s='" #style "'><v>" value "</v></c>"
#define FORMULA(formula, value) "<c t='str'><f>" formula "</f><v>" value "</v></c>"
#define ROW(cells) "<row>" cells "</row>"
#define HEADER ROW(TEXT("n") TEXT("url"))

/* What is NULL has a default. */
typedef struct {
    const char *rows, *hyperlinks, *targets, *strings, *workbook;
    const char *without; /* the name of a part to leave out */
} book;

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static void add_book(strbuf *out, book parts)
{
    char *made[] = {
        formatted("<x:worksheet xmlns:x='x'><x:sheetData>%s</x:sheetData><hyperlinks>%s</hyperlinks></x:worksheet>",
                  or_else(parts.rows, ""), or_else(parts.hyperlinks, "")),
        formatted("<Relationships>%s</Relationships>", or_else(parts.targets, "")),
        formatted("<sst>%s</sst>", or_else(parts.strings, "")),
        formatted("<workbook>%s</workbook>", or_else(parts.workbook, "<sheets><sheet name='S' r:id='r2'/></sheets>")),
    };
    archive_file files[] = {
        {"xl/worksheets/sheet1.xml", BYTES("<worksheet><sheetData>" ROW(TEXT(B)) "</sheetData></worksheet>")},
        {"xl/worksheets/sheet2.xml", strview_of(made[0])},
        {"xl/worksheets/_rels/sheet2.xml.rels", strview_of(made[1])},
        {"xl/text.xml", strview_of(made[2])},
        {"xl/workbook.xml", strview_of(made[3])},
        {"xl/styles.xml",
         BYTES("<styleSheet><numFmts><numFmt numFmtId='164' formatCode='dd\\.mm\\.yyyy\\ hh:mm'/>"
               "<numFmt numFmtId='165' formatCode='00000'/><numFmt numFmtId='166' formatCode='[Red]0.0 \"days\"'/>"
               "</numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
               "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/><xf numFmtId='21'/>"
               "<xf numFmtId='46'/></cellXfs></styleSheet>")},
        {"xl/_rels/workbook.xml.rels",
         BYTES("<Relationships>" RELATION("r1", "worksheet", "worksheets/sheet1.xml")
                   RELATION("r2", "worksheet", "/xl/worksheets/sheet2.xml") RELATION("r3", "sharedStrings", "text.xml")
                       RELATION("r4", "styles", "styles.xml")
                           RELATION("r5", "chartsheet", "chartsheets/sheet1.xml") "</Relationships>")},
        {"_rels/.rels",
         BYTES("<Relationships>" RELATION("r1", "officeDocument", "xl/workbook.xml") "</Relationships>")},
        {"[Content_Types].xml", BYTES("<Types/>")},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(files[i].name, or_else(parts.without, "")) == 0)
            files[i].name = "other";
    add_archive(out, "zip", NULL, files, COUNT_OF(files));
    for (size_t i = 0; i < COUNT_OF(made); i++)
        free(made[i]);
}

static const char *read_book_with(book parts, const input_options *options)
{
    strbuf file = {0};
    add_book(&file, parts);
    const char *text = read_bytes("a.xlsx", bytes_of(&file), options);
    strbuf_free(&file);
    return text;
}

#define READ_BOOK(...) read_book_with((book){__VA_ARGS__}, NULL)

SINGLE_TEST(a_sheet_is_read_by_the_rules_for_tables)
{
    book parts = {.strings = "<si><t>URL</t></si><si/><si><r><t>http://a.</t></r><r><rPr><b/></rPr><t>test/</t></r>"
                             "<rPh><t>e-</t></rPh></si><si><t>\"é\",_x000D_\n_x005F_x000D_&amp;_x0001_</t></si>",
                  .rows = "<row r='2'>" TEXT("Report") "</row><row r='4'><c r='B4' t='s'><v>0</v></c>" TEXT(
                      "n") "</row>"
                           "<row r='5'><c r='B5' t='s'><v>2</v></c><c t='s'><v>3</v></c></row>"
                           "<row r='6'><c r='A6' s='1'/><c r='XFD6' t='s'><v>1</v></c></row>"
                           "<row r='900'><c/>" TEXT(B) "<c r='D900' t='b'><v>1</v></c></row>"};
    const char *rows = "5 " A " {\"column_1\":\"\",\"n\":\"\\\"é\\\",\\r\\n_x000D_&_x0001_\"}\n"
                       "900 " B " {\"column_1\":\"\",\"n\":\"\",\"column_4\":\"TRUE\"}\n";
    EXPECT_STR(read_book_with(parts, NULL), rows);
    EXPECT_STR(read_book_with(parts, OPTIONS(.encoding = "windows-1252", .delimiter = ";", .header_line = 4)), rows);
    strbuf file = {0};
    add_book(&file, parts);
    EXPECT_STR(read_slowly(bytes_of(&file), NULL, true), rows);
    strbuf_free(&file);
}

SINGLE_TEST(the_first_sheet_is_the_first_that_is_shown)
{
    const char *order = "<sheets><sheet name='Chart' r:id='r5'/><sheet name='Old' state='hidden' r:id='r1'/>"
                        "<sheet name='New' r:id='r2'/><sheet name='Last' r:id='r1'/></sheets>";
    EXPECT_STR(READ_BOOK(.rows = ROW(TEXT(A)), .workbook = order), "1 " A "\n");
    EXPECT_CONTAINS(READ_BOOK(.workbook = order), "failed: a.xlsx: sheet \"New\", the first of 2, is empty");
    EXPECT_CONTAINS(READ_BOOK(.rows = ROW(TEXT("Notes") TEXT("By")) ROW(TEXT("none") TEXT("Ann")), .workbook = order),
                    "a.xlsx, sheet \"New\", the first of 2: no column seems to hold URLs");
    EXPECT_STR(READ_BOOK(.rows = ""), "");
}

SINGLE_TEST(numbers_and_dates_are_written_out)
{
    static const char *const cases[][2] = {
        {NUMBER(0, "12.0"), "12"},
        {NUMBER(0, "1.23456789012E+11"), "123456789012"},
        {NUMBER(0, "9007199254740993"), "9007199254740993"},
        {NUMBER(0, "-1.1000000000000001"), "-1.1"},
        {NUMBER(1, "45292"), "2024-01-01"},
        {NUMBER(1, "1"), "1900-01-01"},
        {NUMBER(2, "45292.604166666664"), "2024-01-01 14:30:00"},
        {NUMBER(3, "501"), "00501"},
        {NUMBER(4, "1.5"), "1.5"},
        {NUMBER(5, "0.5"), "12:00:00"},
        {NUMBER(6, "1.5"), "36:00:00"},
        {"<c t='e'><f>1/0</f><v>#DIV/0!</v></c>", "#DIV/0!"},
        {"<c><f>1-1</f><v>0</v></c>", "0"},
        {FORMULA("IF(1,\"\")", ""), ""},
        {"<c><f>SUM(C:C)</f><v/></c>", "=SUM(C:C)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *rows = formatted(HEADER ROW("%s" TEXT(A)), cases[i][0]);
        char *expected = formatted("2 " A " {\"n\":\"%s\"}\n", cases[i][1]);
        EXPECT_STR(READ_BOOK(.rows = rows), expected);
        free(rows);
        free(expected);
    }
    EXPECT_CONTAINS(READ_BOOK(.rows = HEADER ROW(NUMBER(1, "43830") TEXT(A)),
                              .workbook = "<workbookPr date1904='true'/><sheet r:id='r2'/>"),
                    "2024-01-01");
}

SINGLE_TEST(a_hyperlink_gives_its_target)
{
    const char *targets = RELATION("r1", "hyperlink", A "?x&amp;y") RELATION("r2", "hyperlink", B)
        RELATION("r3", "hyperlink", "mailto:ann@a.test");
    EXPECT_STR(
        READ_BOOK(.rows = HEADER ROW(TEXT("Ann") TEXT("Home")) ROW(TEXT("Bob") TEXT("cat.jpg")) ROW(TEXT("Cy") TEXT(
                      "Also")) ROW(TEXT("Di") TEXT("https://www.b.test")) ROW(TEXT("Ed") TEXT(A)) ROW("<c/><c s='1'/>"),
                  .hyperlinks = "<hyperlink ref='B3:B7' r:id='r2'/><hyperlink ref='B2' r:id='r1'/>"
                                "<hyperlink ref='A2' r:id='r2'/><hyperlink ref='A3' r:id='r3'/>"
                                "<hyperlink ref='B1' r:id='r2'/><hyperlink ref='A4' location='S!A1'/>",
                  .targets = targets),
        "2 " A "?x&y {\"n\":\"Ann\"}\n3 " B " {\"n\":\"Bob\"}\n4 " B " {\"n\":\"Cy\"}\n5 " B " {\"n\":\"Di\"}\n"
        "6 !the cell shows one URL and links to another; remove the hyperlink, or correct the text {\"n\":\"Ed\"}\n");
    EXPECT_STR(READ_BOOK(.rows = ROW(TEXT("Shop") TEXT("n")) ROW(TEXT("Ann's") TEXT("x")),
                         .hyperlinks = "<hyperlink ref='A2' r:id='r2'/>", .targets = targets),
               "2 " B " {\"n\":\"x\"}\n");
}

SINGLE_TEST(formulas_that_join_text_are_worked_out)
{
    static const char *const cases[][2] = {
        {FORMULA("HYPERLINK(\"" A "\"\"\",\"Open\")", "Open"), A "%22"},
        {FORMULA("HYPERLINK(\"" A "\" &amp; $A2, UPPER(A2))", "7"), A "7"},
        {"<c><f>hyperlink(CONCATENATE(\"" A "\",A2,1))</f><v>0</v></c>", A "71"},
        {"<c><f>\"" A "\"&amp;A2&amp;Z9</f><v/></c>", A "7"},
        {FORMULA("HYPERLINK(Other!A1)", B), B},
        {FORMULA("LOWER(Other!A1)", B), B},
        {FORMULA("HYPERLINK(Other!A1,\"a.test\")", "a.test"), "!a formula computes the link"},
        {FORMULA("IF(A2,HYPERLINK(\"" A "\",\"a.test\"))", "a.test"), "!a formula computes the link"},
        {"<c><f>B2&amp;B2</f></c>", "!not a URL"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *rows = formatted(HEADER ROW(NUMBER(0, "7") "%s"), cases[i][0]);
        char *expected = formatted("2 %s%s", cases[i][1], *cases[i][1] == '!' ? "" : " {");
        EXPECT_CONTAINS(READ_BOOK(.rows = rows), expected);
        free(rows);
        free(expected);
    }
    EXPECT_STR(READ_BOOK(.rows = HEADER ROW(TEXT("x") "<c t='str'><f t='shared' ref='B2:B3' si='0'>HYPERLINK(\"" A
                                                      "\"&amp;A$1&amp;A2,\"Go\")</f><v>Go</v></c>")
                             ROW(TEXT("y") "<c t='str'><f t='shared' si='0'/><v>Go</v></c>")),
               "2 " A "nx {\"n\":\"x\"}\n3 " A "ny {\"n\":\"y\"}\n");
}

SINGLE_TEST(a_damaged_workbook_gives_no_row)
{
#define FIRST ROW(TEXT(A))
    const book books[] = {
        {.rows = FIRST "<row>"},
        {.rows = FIRST ROW("<c t='s'><v>0</v></c>")},
        {.rows = FIRST "<row r='1048577'/>"},
        {.rows = FIRST ROW("<c r='XFE2'/>")},
        {.rows = FIRST "<row r='1'>" TEXT(B) "</row>"},
        {.rows = FIRST, .hyperlinks = "<hyperlink ref='A1' r:id='r1'/>"},
        {.rows = FIRST, .without = "xl/worksheets/sheet2.xml"},
        {.rows = FIRST, .without = "xl/workbook.xml"},
        {.rows = FIRST, .without = "xl/styles.xml"},
        {.rows = FIRST, .workbook = "<sheet r:id='lost'/><sheet r:id='r2'/>"},
    };
    for (size_t i = 0; i < COUNT_OF(books); i++)
        EXPECT(starts_with(read_book_with(books[i], NULL), "failed: a.xlsx: the workbook is damaged: "));
}

SINGLE_TEST(a_workbook_past_a_limit_is_refused)
{
    strbuf rows = {0};
    add_repeated(&rows, "<a>", 100);
    EXPECT_CONTAINS(READ_BOOK(.rows = rows.data), "nested too deep");
    strbuf_set(&rows, strview_of("<row a='"));
    add_repeated(&rows, "0123456789", INPUT_MAX_ROW / 2);
    EXPECT_CONTAINS(READ_BOOK(.rows = rows.data), "a tag is longer than 4 MiB");

    strbuf links = {0};
    strbuf_resize(&rows, 0);
    add_repeated(&rows, FIRST, 1000);
    add_repeated(&links, "<hyperlink ref='A1:XFD1048576' r:id='r1'/>", 1000);
    EXPECT_CONTAINS(READ_BOOK(.rows = rows.data, .hyperlinks = links.data, .targets = RELATION("r1", "hyperlink", A)),
                    "too many hyperlinks overlap");
    strbuf_free(&links);
    strbuf_free(&rows);
}
