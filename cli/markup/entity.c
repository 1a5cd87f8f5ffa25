#include "markup/entity.h"

#include "base/memory.h"
#include "markup/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; /* with its ";"; some legacy names are also listed without it */
    uint32_t code, second_code;
} entity;

static const entity entities[] = {
#include "markup/entities.inc"
};

static int compare_name(const void *key, const void *item)
{
    const strview *name = key;
    const char *other = ((const entity *)item)->name;
    int order = strncmp(name->data, other, name->length);
    return order ? order : -(other[name->length] != '\0');
}

/* Both start after the "&". They add the reference and return what follows it, or else return NULL. */

static const char *add_named(strbuf *to, const char *name, const char *end, bool is_xml)
{
    const char *at = name;
    while (at < end && isalnum((unsigned char)*at))
        at++;
    if (at < end && *at == ';')
        at++;
    else if (is_xml || (at < end && *at == '='))
        return NULL;
    const entity *found =
        bsearch(&(strview){name, (size_t)(at - name)}, entities, COUNT_OF(entities), sizeof *entities, compare_name);
    if (found)
        add_code_point(to, found->code);
    if (found && found->second_code)
        add_code_point(to, found->second_code);
    return found ? at : NULL;
}

static const char *add_numeric(strbuf *to, const char *mark, const char *end, bool is_xml)
{
    bool is_hex = end - mark > 1 && tolower((unsigned char)mark[1]) == 'x';
    const char *digits = mark + 1 + is_hex;
    const char *at = digits;
    uint32_t code = 0;
    for (; at < end && (is_hex ? isxdigit((unsigned char)*at) : isdigit((unsigned char)*at)); at++)
        if (code <= 0x10FFFF)
            code = code * (is_hex ? 16 : 10) + (uint32_t)(*at <= '9' ? *at - '0' : (*at | ' ') - 'a' + 10);
    bool is_closed = at < end && *at == ';';
    if (at == digits || (is_xml && !is_closed))
        return NULL;
    if (code <= 0xFF)
        add_windows_1252(to, (unsigned char)code);
    else
        add_code_point(to, code);
    return at + is_closed;
}

strview entities_decode(strview text, bool is_xml, strbuf *scratch)
{
    if (!text.length || !memchr(text.data, '&', text.length))
        return text;
    strbuf_resize(scratch, 0);
    const char *at = text.data;
    const char *end = at + text.length;
    for (const char *sign; (sign = memchr(at, '&', (size_t)(end - at)));) {
        strbuf_add(scratch, at, (size_t)(sign - at));
        at = (sign + 1 < end && sign[1] == '#' ? add_numeric : add_named)(scratch, sign + 1, end, is_xml);
        if (!at) {
            strbuf_add_string(scratch, "&");
            at = sign + 1;
        }
    }
    strbuf_add(scratch, at, (size_t)(end - at));
    return (strview){scratch->data, scratch->length};
}
