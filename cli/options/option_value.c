#include "options/option_value.h"

#include "base/memory.h"
#include "base/secret.h"

#include <stdlib.h>
#include <string.h>

option_value *option_list_add(option_list *list, const option_spec *spec, const char *value, size_t size)
{
    list->items = allocated(reallocarray(list->items, list->count + 1, sizeof *list->items));
    option_value *added = &list->items[list->count++];
    *added = (option_value){.spec = spec};
    strbuf_add(&added->value, value, size);
    return added;
}

option_value *option_list_find(const option_list *list, const option_spec *spec)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].spec == spec)
            return &list->items[i];
    return NULL;
}

void option_list_remove(option_list *list, const option_spec *spec)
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

void option_list_free(option_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        strbuf_free(&list->items[i].value);
    free(list->items);
}

bool option_is_header(const option_value *option)
{
    return option->spec->parse == parse_header || option->spec->parse == parse_host_header;
}

strview option_label(const option_value *secret)
{
    const char *text = secret->value.data;
    size_t host = secret->spec->parse == parse_host_header ? strcspn(text, "=") : 0;
    return (strview){text, option_is_header(secret) ? host + strcspn(text + host, ":") : 0};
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

void option_write(strbuf *text, const option_value *option)
{
    if (option->spec->letter && !option->off)
        strbuf_printf(text, " -%c", option->spec->letter);
    else
        strbuf_printf(text, " --%s%s", option->off ? "no-" : "", option->spec->name);
    if (option->off || !option->spec->value)
        return;
    if (!(option->spec->traits & OPTION_SECRET) || option->value.data[0] == '@' || !option->value.length) {
        add_shell_word(text, option->value.data);
        return;
    }
    strview label = option_label(option);
    char *hidden = formatted("%.*s%s...", (int)label.length, label.data, label.length ? ": " : "");
    add_shell_word(text, hidden);
    free(hidden);
}

void option_describe(strbuf *text, const option_value *stored)
{
    strbuf_printf(text, " --%s", stored->spec->name);
    if (stored->spec->value)
        add_shell_word(text, stored->spec->parse == parse_bytes ? "..." : stored->value.data);
}
