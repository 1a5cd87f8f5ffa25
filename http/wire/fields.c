#include "wire/fields.h"

#include "ascii.h"

#include <stdlib.h>
#include <string.h>
#include <weft/error.h>

enum { FIRST_CAPACITY = 1024 }; /* Enough for most heads, and small enough for malloc's per-thread cache. */

/* Offsets and not pointers, so that the block can move. */
typedef struct entry {
    uint32_t name, name_size, value, value_size;
} entry;

/* The first field's entry is the last in the block. */
static entry *entry_at(const weft__fields *fields, size_t index)
{
    return (entry *)(void *)(fields->block + fields->capacity) - 1 - index;
}

static int grow(weft__fields *fields, size_t more)
{
    size_t index_size = fields->count * sizeof(entry);
    if (more > INT32_MAX - fields->used - index_size)
        return -ENOMEM;
    size_t capacity = FIRST_CAPACITY;
    while (capacity < fields->used + index_size + more)
        capacity *= 2;

    char *block = realloc(fields->block, capacity);
    if (!block)
        return -ENOMEM;
    memmove(block + capacity - index_size, block + fields->capacity - index_size, index_size);
    fields->block = block;
    fields->capacity = (uint32_t)capacity;
    return 0;
}

static inline int reserve(weft__fields *fields, size_t more)
{
    return more < fields->capacity - fields->used - fields->count * sizeof(entry) ? 0 : grow(fields, more);
}

void weft__fields_free(weft__fields *fields)
{
    free(fields->block);
    *fields = (weft__fields){0};
}

void weft__fields_clear(weft__fields *fields)
{
    fields->used = fields->count = 0;
}

int weft__fields_append(weft__fields *fields, const char *text, size_t size)
{
    int error = reserve(fields, size);
    if (error)
        return error;
    memcpy(fields->block + fields->used, text, size);
    fields->used += (uint32_t)size;
    return 0;
}

int weft__fields_index(weft__fields *fields, size_t name, size_t name_size, size_t value, size_t value_size)
{
    int error = reserve(fields, sizeof(entry));
    if (error)
        return error;
    *entry_at(fields, fields->count++) =
        (entry){(uint32_t)name, (uint32_t)name_size, (uint32_t)value, (uint32_t)value_size};
    fields->block[name + name_size] = fields->block[value + value_size] = '\0';
    return 0;
}

void weft__fields_unfold(weft__fields *fields, size_t text, size_t size)
{
    entry *last = entry_at(fields, fields->count - 1);
    char *value = fields->block + last->value;
    if (last->value_size && size)
        value[last->value_size++] = ' ';
    memmove(value + last->value_size, fields->block + text, size);
    last->value_size += (uint32_t)size;
    value[last->value_size] = '\0';
}

int weft__fields_add(weft__fields *fields, const char *name, size_t name_size, const char *value, size_t value_size)
{
    int error = reserve(fields, name_size + value_size + 2 + sizeof(entry));
    if (error)
        return error;
    size_t name_at = fields->used, value_at = name_at + name_size + 1;
    memcpy(fields->block + name_at, name, name_size);
    memcpy(fields->block + value_at, value, value_size);
    fields->used = (uint32_t)(value_at + value_size + 1);
    return weft__fields_index(fields, name_at, name_size, value_at, value_size);
}

weft__field weft__fields_at(const weft__fields *fields, size_t index)
{
    const entry *at = entry_at(fields, index);
    return (weft__field){fields->block + at->name, fields->block + at->value, at->name_size, at->value_size};
}

static bool same_letters(const char *a, const char *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i] && ascii_lower(a[i]) != ascii_lower(b[i]))
            return false;
    return true;
}

bool weft__bytes_are(weft__bytes bytes, const char *word)
{
    return bytes.size == strlen(word) && same_letters(bytes.data, word, bytes.size);
}

const char *weft__fields_next(const weft__fields *fields, const char *name, size_t *index)
{
    size_t size = strlen(name);
    for (size_t i = *index; i < fields->count; i++) {
        const entry *at = entry_at(fields, i);
        if (at->name_size == size && same_letters(fields->block + at->name, name, size)) {
            *index = i + 1;
            return fields->block + at->value;
        }
    }
    return NULL;
}

const char *weft__fields_get(const weft__fields *fields, const char *name)
{
    size_t index = 0;
    return weft__fields_next(fields, name, &index);
}

static bool is_space(char c)
{
    return weft__is_blank(c) || c == '\v' || c == '\f';
}

bool weft__list_next(const char **list, weft__bytes *item)
{
    const char *start = *list;
    while (*start == ',' || is_space(*start))
        start++;
    const char *end = *list = strchrnul(start, ',');
    while (end > start && is_space(end[-1]))
        end--;
    *item = (weft__bytes){start, (size_t)(end - start)};
    return end > start;
}

bool weft__fields_list(const weft__fields *fields, const char *name, const char *item)
{
    size_t index = 0;
    for (const char *list; (list = weft__fields_next(fields, name, &index));)
        for (weft__bytes next; weft__list_next(&list, &next);)
            if (weft__bytes_are(next, item))
                return true;
    return false;
}

bool weft__is_token(const char *text, size_t size)
{
    static const char is_token[256] = "................................"
                                      ".y.yyyyy..yy.yy.yyyyyyyyyy......"  /*  !"#$%&'()*+,-./0123456789:;<=>? */
                                      ".yyyyyyyyyyyyyyyyyyyyyyyyyy...yy"  /* @ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_ */
                                      "yyyyyyyyyyyyyyyyyyyyyyyyyyy.y.y."; /* `abcdefghijklmnopqrstuvwxyz{|}~  */
    for (size_t i = 0; i < size; i++)
        if (is_token[(unsigned char)text[i]] != 'y')
            return false;
    return size > 0;
}

bool weft__is_field_value(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if ((c < ' ' && c != '\t') || c == 0x7f)
            return false;
    }
    return true;
}
