/* robots.txt, and the cases of github.com/google/robotstxt-spec-test from the folder that WEFT_TEST_DATA names. */
#include "support/test.h"

#include "crawl/robots.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool allows(const char *text, const char *path)
{
    robots *rules = robots_parse(strview_of(text), "weft/1.0", NULL);
    strbuf url = {0};
    strbuf_printf(&url, "http://site.test%s", path);
    bool allowed = robots_allow(rules, url.data);
    strbuf_free(&url);
    robots_free(rules);
    return allowed;
}

static int delay_in_ms(const char *text)
{
    robots *rules = robots_parse(strview_of(text), "weft", NULL);
    int delay = (int)(robots_delay(rules) * 1000);
    robots_free(rules);
    return delay;
}

#define ALL "User-agent: *\n"

SINGLE_TEST(our_groups_are_merged_and_replace_the_general_one)
{
    const char *text = "User-agent: WEFT/2\rDisallow: /a\r\n" ALL "Disallow: /b\nUser-agent: weft\nSitemap: /s\n"
                       "User-agent: x\nDisallow: /c # remark\nUser-agent: wefty\nDisallow: /d";
    EXPECT(!allows(text, "/a") && allows(text, "/b") && !allows(text, "/c") && allows(text, "/d"));
    EXPECT(allows(ALL "Disallow: /\nUser-agent: weft\nDisallow:", "/a"));
    EXPECT(!allows("\xef\xbb\xbf" ALL "Disallow: /", "/a"));
    EXPECT(allows("Disallow: /", "/a") && allows("", "/a") && allows(ALL "Disallow: /", "/robots.txt"));
}

SINGLE_TEST(the_longest_rule_wins_and_allow_wins_a_tie)
{
    const char *text = ALL "Allow: /a/b\nDisallow: /a\nDisallow: /a/b/c\nDisallow: /t\nAllow: /t\nDisallow: /*?q=";
    EXPECT(!allows(text, "/a/x") && allows(text, "/a/b") && !allows(text, "/a/b/c"));
    EXPECT(allows(text, "/t") && !allows(text, "/x?q=1") && allows(text, "/A"));
}

SINGLE_TEST(escapes_are_compared_by_their_meaning)
{
    EXPECT(!allows(ALL "Disallow: /é", "/%c3%a9") && !allows(ALL "Disallow: /a b", "/a%20b"));
    EXPECT(!allows(ALL "Disallow: /~a", "/%7Ea") && !allows(ALL "Disallow: /%7ea", "/~a"));
    EXPECT(allows(ALL "Disallow: /a%2Fb", "/a/b") && allows(ALL "Disallow: /a/b", "/a%2Fb"));
    EXPECT(!allows(ALL "Disallow: /%2A%24", "/*$") && allows(ALL "Disallow: /%2A", "/a"));
    EXPECT(!allows(ALL "Disallow: /a$b", "/a$b"));
    EXPECT(!allows(ALL "Disallow: /100%$", "/100%") && !allows(ALL "Disallow: /100%25", "/100%"));
    EXPECT(!allows(ALL "Disallow: /*?q=it's", "/?q=it%27s") && !allows(ALL "Disallow: /{^`}", "/%7B%5E%60%7D"));
    EXPECT(allows(ALL "Disallow: /\nAllow: /{a}", "/%7Ba%7D") && !allows(ALL "Disallow: /*%7B", "/?{"));
}

SINGLE_TEST(misspelt_keys_mean_what_they_were_meant_to)
{
    static const char *const agents[] = {"Useragent:", "User agent :", "user_agent", "User-agnet:", "User-agents："};
    static const char *const rules[] = {"Dissallow:", "Dissalow:",  "Disalow:",
                                        "Diasllow:",  "Disallaw:",  "Disallowed:",
                                        "Dis-allow:", "Dis allow:", "\u00a0Disallow\u00a0:",
                                        "Disallow;",  "Disllow"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        strbuf text = {0};
        strbuf_printf(&text, "%s *\n%s /a\nAlow: /a/b\nCrawl delay: 2", agents[i % COUNT_OF(agents)], rules[i]);
        EXPECT(!allows(text.data, "/a") && allows(text.data, "/a/b") && allows(text.data, "/b"));
        EXPECT_EQ(delay_in_ms(text.data), 2000);
        strbuf_free(&text);
    }
    EXPECT(!allows(ALL "Disallow: /\nSlow: /a\nFollow: /a\nAllow-from: /a", "/a"));
    EXPECT(allows(ALL "Noindex: /a\nDisplay: /a", "/a"));
}

SINGLE_TEST(utf16_is_read_with_or_without_its_mark)
{
    static const uint16_t little[] = u"\ufeffUser-agent: *\r\nDisallow: /é\r\n";
    char big[sizeof little];
    for (size_t i = 0; i < sizeof big; i++)
        big[i] = ((const char *)little)[i ^ 1];
    for (size_t variant = 0; variant < 4; variant++) {
        size_t skipped = variant & 2;
        const char *bytes = variant & 1 ? big : (const char *)little;
        robots *rules = robots_parse((strview){bytes + skipped, sizeof big - 2 - skipped}, "weft", NULL);
        EXPECT(!robots_allow(rules, "http://site.test/%C3%A9") && robots_allow(rules, "http://site.test/e"));
        robots_free(rules);
    }
}

SINGLE_TEST(the_parsed_form_is_smaller_than_the_rules_that_apply)
{
    strbuf text = {0};
    strbuf_add_string(&text, ALL);
    for (int i = 0; i < 5000; i++)
        strbuf_printf(&text, "Disallow: /страница/%d\n", i);
    robots *rules = robots_parse(strview_of(text.data), "weft", NULL);
    EXPECT_LT(text.length / 2, robots_size(rules));
    EXPECT_LT(robots_size(rules), text.length);
    robots_free(rules);
    strbuf_add_string(&text, "User-agent: weft\nDisallow: /a");
    rules = robots_parse(strview_of(text.data), "weft", NULL);
    EXPECT_LT(robots_size(rules), 32);
    robots_free(rules);
    strbuf_free(&text);
}

static void add_random(strbuf *to, uint64_t *seed, const char *letters)
{
    for (uint32_t count = random_below(seed, 7); count > 0; count--)
        strbuf_add(to, &letters[random_below(seed, 3)], 1);
}

SINGLE_TEST(wildcards_match_as_those_of_fnmatch)
{
    uint64_t seed = 1;
    for (int round = 0; round < scaled(20000); round++) {
        strbuf text = {0};
        strbuf path = {0};
        strbuf_add_string(&text, ALL "Disallow: /");
        strbuf_add_string(&path, "/");
        add_random(&text, &seed, "ab*");
        add_random(&path, &seed, "aab");
        bool anchored = random_below(&seed, 2);
        strbuf_add_string(&text, anchored ? "" : "*");
        bool matches = fnmatch(strchr(text.data, '/'), path.data, 0) == 0;
        strbuf_resize(&text, text.length - !anchored);
        strbuf_add_string(&text, anchored ? "$" : "");
        EXPECT_EQ(allows(text.data, path.data), !matches);
        strbuf_free(&text);
        strbuf_free(&path);
    }
}

/* Matching that backtracks would never finish this. */
SINGLE_TEST(many_wildcards_cost_little)
{
    strbuf text = {0};
    strbuf path = {0};
    strbuf_add_string(&text, ALL "Disallow: /");
    strbuf_add_string(&path, "/");
    for (int i = 0; i < 500; i++) {
        strbuf_add_string(&text, "*a");
        strbuf_add_string(&path, "aaaa");
    }
    strbuf_add_string(&text, "b$");
    EXPECT(allows(text.data, path.data));
    strbuf_free(&text);
    strbuf_free(&path);
}

SINGLE_TEST(a_line_that_the_size_limit_cuts_is_dropped)
{
    strbuf text = {0};
    strbuf_printf(&text, ALL "Disallow: /a\n%*s\n", (int)MAX_ROBOTS_SIZE - 39, "");
    EXPECT_EQ(text.length + strlen("Disallow: /"), MAX_ROBOTS_SIZE);
    strbuf_add_string(&text, "Disallow: /b\n");
    EXPECT(!allows(text.data, "/a") && allows(text.data, "/c"));
    strbuf_free(&text);
}

SINGLE_TEST(crawl_delay_belongs_to_the_agents_above_it)
{
    EXPECT_EQ(delay_in_ms(ALL "Crawl-delay: 0.5\nUser-agent: slow\nCrawl-delay: 100"), 500);
    EXPECT_EQ(delay_in_ms("User-agent: slow\nCrawl-delay: 100\n" ALL "Disallow: /a"), 0);
    EXPECT_EQ(delay_in_ms(ALL "Crawl-delay: 9\nUser-agent: weft\nUser-agent: x\nAllow: /\ncrawl-delay: 2"), 2000);
    EXPECT_EQ(delay_in_ms(ALL "Crawl-delay: soon\nCrawl-delay: -1\nCrawl-delay: nan"), 0);
}

/* The suite is in the text format of Protocol Buffers, with each key and string on one line. */

enum { TEXT, URL, AGENT, OTHER, FIELDS };

typedef struct {
    strbuf fields[FIELDS];
    int field;
    bool expects, allowed, is_extension;
    int standard_cases;
} suite;

static void add_string_literal(strbuf *to, const char *at)
{
    for (char byte; (byte = *++at) != '"'; strbuf_add(to, &byte, 1)) {
        if (byte != '\\')
            continue;
        byte = *++at;
        if (byte == 'x') {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (strchr("nrt", byte)) {
            byte = "\n\r\t"[(byte != 'n') + (byte == 't')];
        }
    }
}

static void run_case(suite *read)
{
    const char *text = strbuf_string(&read->fields[TEXT]);
    const char *url = strbuf_string(&read->fields[URL]);
    const char *agent = strbuf_string(&read->fields[AGENT]);
    robots *rules = robots_parse(strview_of(text), agent, NULL);
    if (robots_allow(rules, url) != read->allowed)
        FAIL("%s should be %s for '%s' by\n%s", url, read->allowed ? "allowed" : "disallowed", agent, text);
    robots_free(rules);
    read->standard_cases++;
}

static void read_line(suite *read, const char *line)
{
    static const char *const keys[FIELDS] = {"robotstxt:", "testurl:", "useragent:", "additional_explanation:"};
    line += strspn(line, " \t");
    for (int field = 0; field < FIELDS; field++) {
        if (starts_with(line, keys[field])) {
            read->field = field;
            strbuf_resize(&read->fields[field], 0);
        }
    }
    if (*line != '#' && strchr(line, '"'))
        add_string_literal(&read->fields[read->field], strchr(line, '"'));
    if (starts_with(line, "expected_outcome:")) {
        read->expects = true;
        read->allowed = !strstr(line, "DISALLOWED");
    }
    read->is_extension |= starts_with(line, "test_type: GOOGLE_SPECIFIC");
    if (*line == '}' && read->expects && !read->is_extension)
        run_case(read);
    if (*line == '}')
        read->expects = read->is_extension = false;
}

SINGLE_TEST(the_standard_cases_of_the_public_suite_pass)
{
    const char *folder = getenv("WEFT_TEST_DATA");
    char line[4096];
    glob_t files;
    snprintf(line, sizeof line, "%s/robotstxt-spec-test/*.textproto", folder ? folder : "");
    if (!folder || glob(line, 0, NULL, &files) != 0)
        skip_test("WEFT_TEST_DATA does not name a folder with robotstxt-spec-test in it");
    suite read = {0};
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "re");
        EXPECT(file);
        while (fgets(line, sizeof line, file))
            read_line(&read, line);
        fclose(file);
    }
    EXPECT_EQ(read.standard_cases, 124);
    for (int field = 0; field < FIELDS; field++)
        strbuf_free(&read.fields[field]);
    globfree(&files);
}
