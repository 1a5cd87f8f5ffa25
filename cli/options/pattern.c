#include "options/pattern.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <ctype.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 1000000, /* for each of the two matchers */
    WORKSPACE = 1500,    /* in ints: room for 250 states at once */
};

#define EXPECTED "a regular expression"

struct pattern {
    pcre2_code *code;
};

/* Returns what follows a bracket expression, or NULL if POSIX and Perl could read it differently. */
static const char *past_brackets(const char *at)
{
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        if (at[0] == '[' && at[1] == ':' && strstr(at, ":]"))
            at = strstr(at, ":]") + 1;
        else if (*at == '\\' && (!at[1] || !strchr("dDwWsS./?*+()|{}$&=#%:,_~", at[1])) && !starts_with(at, "\\-]"))
            return NULL;
    }
    return at + (*at == ']');
}

/* The length of the quantifier at `at`, or 0. */
static size_t quantifier_length(const char *at)
{
    size_t inside = *at == '{' ? strspn(at + 1, "0123456789,") : 0;
    if (inside && at[1 + inside] == '}')
        return inside + 2;
    return *at && strchr("*+?", *at);
}

/* A URL has a space or a character past ASCII only percent-encoded, so that is what one in a pattern must match. The
 * group lets a repeat apply to all its bytes, and accepts hex digits in either case. Returns what follows it. */
static const char *add_encoded_character(const char *at, strbuf *out)
{
    strbuf_add_string(out, "(?i:");
    do
        strbuf_add_percent_encoded(out, *at++);
    while ((*at & 0xC0) == 0x80);
    strbuf_add_string(out, ")");
    return at;
}

/* Whether it has a (?#...) or sets the flag x. Its spaces and accents may then belong to comments or to the layout. */
static bool has_comments(const char *at)
{
    while ((at = strstr(at, "(?"))) {
        at += strlen("(?");
        if (*at == '#' || memchr(at, 'x', strspn(at, "imnsxJU^")))
            return true;
    }
    return false;
}

/* Spells the forms of POSIX and GNU as PCRE2 does. Returns NULL, or what is expected in place of a form to which the
 * two give different meanings. */
static const char *translate(const char *at, strbuf *out)
{
    static const char signs[] = "<>`'";
    static const char *const anchors[] = {"\\b(?=\\w)", "\\b(?<=\\w)", "\\A", "\\z"};
    bool encodes = !has_comments(at);
    for (const char *next; *at; at = next) {
        size_t repeat = quantifier_length(at);
        bool is_escape = *at == '\\' && at[1];
        next = *at == '[' ? past_brackets(at) : at + (repeat ? repeat : 1U + is_escape);
        if (!next)
            return EXPECTED " without that \\ in brackets: write [a-z_-], with a - last and a ] first";
        if (repeat && quantifier_length(next) && !(*next == '?' && strchr("*?", *at)))
            return EXPECTED " without one repeat after another, as in +? or ++: write + alone, or \\+ for a plus sign";
        bool is_reference = is_escape && at[1] >= '1' && at[1] <= '9' && !isdigit((unsigned char)*next);
        if (is_escape && isalnum((unsigned char)at[1]) && !strchr("dDwWsSbB", at[1]) && !is_reference)
            return EXPECTED
                " with no letter or digit after \\ but those of \\d, \\w, \\s, \\b, their capitals, and \\1 to \\9";
        if (is_escape && strchr(signs, at[1]))
            strbuf_add_string(out, anchors[strchr(signs, at[1]) - signs]);
        else if (encodes && (at[is_escape] == ' ' || at[is_escape] & 0x80))
            next = add_encoded_character(at + is_escape, out);
        else if (repeat && starts_with(at, "{,"))
            strbuf_printf(out, "{0%.*s", (int)repeat - 1, at + 1);
        else
            strbuf_add(out, at, (size_t)(next - at));
    }
    return NULL;
}

pattern *pattern_new(const char *text, const char **expected)
{
    strbuf translated = {0};
    *expected = translate(text, &translated);
    pcre2_code *code = NULL;
    if (*text && !*expected)
        code = pcre2_compile((PCRE2_SPTR)translated.data, translated.length, PCRE2_AUTO_CALLOUT | PCRE2_NEVER_UTF,
                             &(int){0}, &(PCRE2_SIZE){0}, NULL);
    strbuf_free(&translated);
    if (!code) {
        *expected = *expected ? *expected : EXPECTED ", such as '/docs/' or '\\.pdf$'";
        return NULL;
    }
    pattern *compiled = allocate(sizeof *compiled);
    compiled->code = code;
    return compiled;
}

void pattern_free(pattern *compiled)
{
    if (compiled)
        pcre2_code_free(compiled->code);
    free(compiled);
}

/* PCRE2's own limit starts again at each place in the text. */
static int count_step(pcre2_callout_block *place, void *steps)
{
    (void)place;
    return ++*(int *)steps > MAX_STEPS ? PCRE2_ERROR_CALLOUT : 0;
}

match pattern_search(const pattern *compiled, const char *text)
{
    int steps = 0;
    pcre2_match_data *data = allocated(pcre2_match_data_create(1, NULL));
    pcre2_match_context *context = allocated(pcre2_match_context_create(NULL));
    pcre2_set_callout(context, count_step, &steps);
    int code = pcre2_match(compiled->code, (PCRE2_SPTR)text, strlen(text), 0, 0, data, context);
    if (code < PCRE2_ERROR_NOMATCH) {
        /* This matcher is slower and knows no back-references, but nested repeats do not make it exponential. */
        int *workspace = allocate(WORKSPACE * sizeof *workspace);
        steps = 0;
        code = pcre2_dfa_match(compiled->code, (PCRE2_SPTR)text, strlen(text), 0, PCRE2_DFA_SHORTEST, data, context,
                               workspace, WORKSPACE);
        free(workspace);
    }
    pcre2_match_context_free(context);
    pcre2_match_data_free(data);
    if (code >= 0)
        return MATCH_YES;
    return code == PCRE2_ERROR_NOMATCH ? MATCH_NO : MATCH_UNDECIDED;
}

pattern_list patterns_new(const char *const *texts, size_t count)
{
    pattern_list option = {allocate((count + 1) * sizeof(pattern *)), count};
    for (size_t i = 0; i < count; i++)
        option.items[i] = allocated(pattern_new(texts[i], &(const char *){NULL}));
    return option;
}

void patterns_free(pattern_list *old)
{
    for (size_t i = 0; i < old->count; i++)
        pattern_free(old->items[i]);
    free(old->items);
}

match patterns_search(const pattern_list *tried, const char *text)
{
    match best = MATCH_NO;
    for (size_t i = 0; i < tried->count && best != MATCH_YES; i++) {
        match found = pattern_search(tried->items[i], text);
        best = found > best ? found : best;
    }
    return best;
}
