/* The regular expressions of --include and --exclude: POSIX extended ones, with what Perl adds where that is clear. */
#ifndef WEFT_CLI_OPTIONS_PATTERN_H
#define WEFT_CLI_OPTIONS_PATTERN_H

#include <stddef.h>

typedef struct pattern pattern;

/** Returns NULL if `text` is refused. `*expected` is then a static phrase that says what it should be. */
pattern *pattern_new(const char *text, const char **expected);

/** Accepts NULL. */
void pattern_free(pattern *compiled);

typedef enum { MATCH_NO, MATCH_UNDECIDED, MATCH_YES } match;

/** Searches all of `text`. It is undecided after a fixed number of steps. Safe on any fiber. */
match pattern_search(const pattern *compiled, const char *text);

typedef struct {
    pattern **items;
    size_t count;
} pattern_list;

/** Compiles texts that pattern_new() is known to accept. */
pattern_list patterns_new(const char *const *texts, size_t count);
void patterns_free(pattern_list *old);

/** Whether any of them matches. */
match patterns_search(const pattern_list *tried, const char *text);

#endif
