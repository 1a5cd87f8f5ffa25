/* The regular expressions of --include and --exclude. */
#include "support/test.h"

#include "base/strbuf.h"
#include "options/pattern.h"

#include <regex.h>
#include <string.h>

enum { REFUSED = -1 };

static int search(const char *text, const char *url)
{
    const char *expected;
    pattern *compiled = pattern_new(text, &expected);
    EXPECT(!compiled == (expected != NULL));
    int found = compiled ? (int)pattern_search(compiled, url) : REFUSED;
    pattern_free(compiled);
    return found;
}

SINGLE_TEST(what_perl_adds_is_understood)
{
    static const char *const texts[] = {"/\\d+$",   "/[\\d]{2}",   "^/[\\w\\-]+\\/",   "(?i)/PAGE",
                                        "/(?:p|q)", "^/(?!d).*?2", "^/[^\\/\\.]{4}/4", "(.)\\1|/4"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        EXPECT_EQ(search(texts[i], "/page/42"), MATCH_YES);
        EXPECT_EQ(search(texts[i], "/d.d"), MATCH_NO);
    }
}

SINGLE_TEST(a_space_or_an_accent_matches_its_encoded_form)
{
    static const char *const texts[] = {"/café/", "é+/my docs$", "\\é/my\\ d", "^/caf(é|è)/", "%20docs"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        EXPECT_EQ(search(texts[i], "/caf%C3%A9/my%20docs"), MATCH_YES);
        EXPECT_EQ(search(texts[i], "/caf%c3%a9/my%20docs"), MATCH_YES);
        EXPECT_EQ(search(texts[i], "/cafe/mydocs"), MATCH_NO);
    }
    EXPECT_EQ(search("^/aé?$", "/a"), MATCH_YES);
    EXPECT_EQ(search("(?x) ^/a $", "/a"), MATCH_YES);
    EXPECT_EQ(search("/a(?# é)", "/a"), MATCH_YES);
}

SINGLE_TEST(what_could_mean_two_things_is_refused)
{
    static const char *const texts[] = {"",       "(",       "*.pdf",  "c++",     "a+?",
                                        "\\news", "[a\\]b]", "[\\-_]", "(a)\\10", "a\\"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        EXPECT_EQ(search(texts[i], ""), REFUSED);
}

SINGLE_TEST(a_posix_expression_keeps_its_meaning_or_is_refused)
{
    static const char *const parts[] = {"a",   "a",    "b",   "/",   "1",   ".",    "*",   "+",           "?",
                                        "{2}", "{,1}", "{,}", "(",   ")",   "(a|)", "|",   "^",           "$",
                                        "[",   "[^",   "]",   "-",   "\\<", "\\>",  "\\b", "[[:digit:]]", "\\.",
                                        "\\/", "\\`",  "\\'", "\\a", "}",   ":",    "\\-", "[ab]"};
    uint64_t seed = 1;
    int rounds = scaled(20000);
    int compared = 0;
    for (int round = 0; round < rounds; round++) {
        strbuf text = {0};
        for (uint32_t count = 1 + random_below(&seed, 5); count > 0; count--)
            strbuf_add_string(&text, parts[random_below(&seed, COUNT_OF(parts))]);
        char url[8] = "";
        for (size_t i = 0; i + 1 < sizeof url; i++)
            url[i] = "aab/1.-]"[random_below(&seed, 8)];
        regex_t posix;
        int found = search(text.data, url);
        if (found != REFUSED && regcomp(&posix, text.data, REG_EXTENDED | REG_NOSUB) == 0) {
            if ((regexec(&posix, url, 0, NULL, 0) == 0) != (found == MATCH_YES))
                FAIL("%s has another meaning for %s", text.data, url);
            regfree(&posix);
            compared++;
        }
        strbuf_free(&text);
    }
    EXPECT_LT(rounds / 4, compared);
}

/* Matching that only backtracks would never finish these. */
SINGLE_TEST(nested_repeats_are_decided_or_given_up)
{
    const char *url = "http://site.test/a_rather_long_name_for_a_page_of_this_site/and_another_one.pdf.html";
    EXPECT_EQ(search("(\\w+/?)+\\.pdf$", url), MATCH_NO);
    EXPECT_EQ(search("(\\w+/?)+\\.pdf$|html", url), MATCH_YES);
    EXPECT_EQ(search("(\\w+/?)+\\1\\.pdf$", url), MATCH_UNDECIDED);
}
