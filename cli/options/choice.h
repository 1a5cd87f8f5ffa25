/* An option with its value, and how to write it for a shell. */
#ifndef WEFT_CLI_OPTIONS_CHOICE_H
#define WEFT_CLI_OPTIONS_CHOICE_H

#include "options/table.h"

typedef struct {
    const option_spec *spec;
    strbuf value;
    bool off; /**< It was given as --no-NAME. */
} choice;

typedef struct {
    choice *items;
    size_t count;
} choice_list;

choice *choice_add(choice_list *list, const option_spec *spec, const char *value, size_t size);

/** The first entry for that option, or NULL. */
choice *choice_find(const choice_list *list, const option_spec *spec);

void choices_remove(choice_list *list, const option_spec *spec);
void choices_free(choice_list *list);

bool choice_is_header(const choice *made);

/** The part of a secret value that is safe to store and show: a header up to its colon, and nothing of a proxy. */
strview choice_label(const choice *secret);

/* Each adds a space, and then words for a shell. Secrets and passwords are masked. */

void add_shell_word(strbuf *text, const char *word);
void choice_write(strbuf *text, const choice *made);

/** For a stored option. It leaves out a request body, which may be long, binary or secret. */
void choice_describe(strbuf *text, const choice *stored);

#endif
