/* A list of header fields, in the order of their arrival. It owns copies of them, all in one block of memory. */
#ifndef WEFT_WIRE_FIELDS_H
#define WEFT_WIRE_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that somebody else owns. */
typedef struct weft__bytes {
    const char *data;
    size_t size;
} weft__bytes;

/* Both strings end in a NUL, and are valid until the list is changed. The name has the case that it came in. */
typedef struct weft__field {
    const char *name, *value;
    size_t name_size, value_size;
} weft__field;

/* All zeros is the empty list. It may be moved by assignment. */
typedef struct weft__fields {
    char *block; /* The text grows from its start, and an index from its end. */
    uint32_t capacity, used, count;
} weft__fields;

void weft__fields_free(weft__fields *fields);  /* Leaves it empty. */
void weft__fields_clear(weft__fields *fields); /* Empties it, and keeps its memory. */

/* Copies the field without judging it. Returns 0 or -ENOMEM. */
int weft__fields_add(weft__fields *fields, const char *name, size_t name_size, const char *value, size_t value_size);

/* `index` is below `fields->count`. */
weft__field weft__fields_at(const weft__fields *fields, size_t index);

/* The value of the first field called `name`, in any case, or NULL. */
const char *weft__fields_get(const weft__fields *fields, const char *name);

/* Likewise, but starts at `*index` and leaves that after the match, so that a loop visits all of them. */
const char *weft__fields_next(const weft__fields *fields, const char *name, size_t *index);

/* Whether any field called `name` lists `item`, in any case, as "Connection: TE, close" lists "close". */
bool weft__fields_list(const weft__fields *fields, const char *name, const char *item);

/* Takes the next item from the comma-separated `*list`, without the blanks around it. Empty items are skipped, and
 * quotes mean nothing. Returns false at the end. */
bool weft__list_next(const char **list, weft__bytes *item);

/* Whether `bytes` is `word`, ignoring the case of ASCII letters whatever the locale. */
bool weft__bytes_are(weft__bytes bytes, const char *word);

/* Whether this may be sent as a field's name or as a method: one or more of RFC 9110's token characters. */
bool weft__is_token(const char *text, size_t size);

/* Whether this may be sent as a field's value: it has no control character but the tab. */
bool weft__is_field_value(const char *text, size_t size);

static inline bool weft__is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The rest is for the head parser, which assembles its lines within the list's text, and refers to them by offsets. */

/* Appends to the text, and adds no field. Returns 0 or -ENOMEM. */
int weft__fields_append(weft__fields *fields, const char *text, size_t size);

/* Adds a field that is in the text already, and puts a NUL after its name and its value. Returns 0 or -ENOMEM. */
int weft__fields_index(weft__fields *fields, size_t name, size_t name_size, size_t value, size_t value_size);

/* Joins a later part of the text to the last field's value, with a space between them. */
void weft__fields_unfold(weft__fields *fields, size_t text, size_t size);

#endif
