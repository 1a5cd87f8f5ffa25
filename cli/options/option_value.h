/* An option with its value, and how to write it for a shell. */
#ifndef WEFT_CLI_OPTIONS_OPTION_VALUE_H
#define WEFT_CLI_OPTIONS_OPTION_VALUE_H

#include "options/table.h"

typedef struct {
    const option_spec *spec;
    strbuf value;
    bool off; /**< It was given as --no-NAME. */
} option_value;

typedef struct {
    option_value *items;
    size_t count;
} option_list;

option_value *option_list_add(option_list *list, const option_spec *spec, const char *value, size_t size);

/** The first entry for that option, or NULL. */
option_value *option_list_find(const option_list *list, const option_spec *spec);

void option_list_remove(option_list *list, const option_spec *spec);
void option_list_free(option_list *list);

bool option_is_header(const option_value *option);

/** The part of a secret value that is safe to store and show: a header up to its colon, and nothing of a proxy. */
strview option_label(const option_value *secret);

/* Each adds a space, and then words for a shell. Secrets and passwords are masked. */

void add_shell_word(strbuf *text, const char *word);
void option_write(strbuf *text, const option_value *option);

/** For a stored option. It leaves out a request body, which may be long, binary or secret. */
void option_describe(strbuf *text, const option_value *stored);

#endif
