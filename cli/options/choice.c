#include "options/choice.h"

#include "base/memory.h"
#include "base/secret.h"

#include <stdlib.h>
#include <string.h>

choice *choice_add(choice_list *list, const option_spec *spec, const char *value, size_t size)
{
    list->items = allocated(reallocarray(list->items, list->count + 1, sizeof *list->items));
    choice *added = &list->items[list->count++];
    *added = (choice){.spec = spec};
    strbuf_add(&added->value, value, size);
    return added;
}

choice *choice_find(const choice_list *list, const option_spec *spec)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].spec == spec)
            return &list->items[i];
    return NULL;
}

void choices_remove(choice_list *list, const option_spec *spec)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].spec == spec)
            strbuf_free(&list->items[i].value);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void choices_free(choice_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        strbuf_free(&list->items[i].value);
    free(list->items);
}

bool choice_is_header(const choice *made)
{
    return made->spec->parse == parse_header || made->spec->parse == parse_host_header;
}

strview choice_label(const choice *secret)
{
    const char *text = secret->value.data;
    size_t host = secret->spec->parse == parse_host_header ? strcspn(text, "=") : 0;
    return (strview){text, choice_is_header(secret) ? host + strcspn(text + host, ":") : 0};
}

void add_shell_word(strbuf *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,@%+=";
    strbuf scratch = {0};
    word = mask_passwords(word, &scratch);
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    strbuf_printf(text, " %s", quote);
    for (; *word; word++)
        strbuf_add(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    strbuf_add_string(text, quote);
    strbuf_free(&scratch);
}

void choice_write(strbuf *text, const choice *made)
{
    if (made->spec->letter && !made->off)
        strbuf_printf(text, " -%c", made->spec->letter);
    else
        strbuf_printf(text, " --%s%s", made->off ? "no-" : "", made->spec->name);
    if (made->off || !made->spec->value)
        return;
    if (!(made->spec->traits & OPTION_SECRET) || made->value.data[0] == '@' || !made->value.length) {
        add_shell_word(text, made->value.data);
        return;
    }
    strview label = choice_label(made);
    char *hidden = formatted("%.*s%s...", (int)label.length, label.data, label.length ? ": " : "");
    add_shell_word(text, hidden);
    free(hidden);
}

void choice_describe(strbuf *text, const choice *stored)
{
    strbuf_printf(text, " --%s", stored->spec->name);
    if (stored->spec->value)
        add_shell_word(text, stored->spec->parse == parse_bytes ? "..." : stored->value.data);
}
