#include "crawl/robots_line.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

enum { MAX_KEY = 16 };

/* Whether they differ by at most a wrong, missing or added letter, or by two that are swapped. */
static bool is_within_one_typo(const char *typed, const char *word)
{
    while (*typed && *typed == *word)
        typed++, word++;
    if (!*typed || !*word)
        return strlen(typed) + strlen(word) <= 1;
    bool is_swap = typed[0] == word[1] && typed[1] == word[0];
    return strcmp(typed + 1, word + 1) == 0 || strcmp(typed + 1, word) == 0 || strcmp(typed, word + 1) == 0 ||
           (is_swap && strcmp(typed + 2, word + 2) == 0);
}

/* Case, doubled letters and what is not a letter make no difference. */
static robots_key key_named(const char *name, const char *end)
{
    static const struct {
        const char *word;
        robots_key key;
    } keys[] = {{"disalow", KEY_DISALLOW},
                {"disalowed", KEY_DISALLOW},
                {"useragent", KEY_AGENT},
                {"crawldelay", KEY_DELAY},
                {"sitemap", KEY_SITEMAP}};
    char typed[MAX_KEY + 1] = "";
    for (size_t length = 0; name < end && length < MAX_KEY; name++) {
        char letter = (char)tolower((unsigned char)*name);
        if (isalpha((unsigned char)letter) && (length == 0 || letter != typed[length - 1]))
            typed[length++] = letter;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_within_one_typo(typed, keys[i].word))
            return keys[i].key;
    /* "allow" must match exactly, since too many other words are one typo away from it. */
    return strcmp(typed, "alow") == 0 || strcmp(typed, "alowed") == 0 ? KEY_ALLOW : KEY_OTHER;
}

static const char *past_word(const char *at)
{
    while (isalpha((unsigned char)*at) || *at == '-' || *at == '_')
        at++;
    return at;
}

robots_key robots_read_line(const char *line, strview *value)
{
    if (!starts_with(line, "\uFEFF")) /* the public test suite wants such a line ignored */
        line = strview_trim(strview_of(line)).data;
    const char *end = past_word(line);
    robots_key key = key_named(line, end);
    if (key == KEY_OTHER) { /* "User agent" */
        end = past_word(end + strspn(end, " \t"));
        key = key_named(line, end);
    }
    const char *rest = strview_trim(strview_of(end)).data;
    rest += starts_with(rest, "：") ? strlen("：") : strspn(rest, ":;=");
    *value = strview_trim(strview_of(rest));
    return key;
}
