#include "input/json/keys.h"

#include "base/memory.h"
#include "input/json/row.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Nobody types a longer path or a higher index, and a long array would crowd out the other columns. */
#define MAX_PATH_LENGTH 256
#define MAX_ARRAY_INDEX 32

static json_place find_in_array(json_t *array, const char *name)
{
    char *rest = NULL;
    json_t *element = json_array_get(array, strtoul(name, &rest, 10));
    if (!isdigit((unsigned char)*name) || (*rest && *rest != '.'))
        return (json_place){0};
    return *rest ? json_find_key(element, rest + 1) : (json_place){.value = element};
}

json_place json_find_key(json_t *row, const char *name)
{
    if (json_is_array(row))
        return find_in_array(row, name);
    json_place found = {json_object_get(row, name), row, name};
    for (void *at = json_object_iter(row); at && !found.value; at = json_object_iter_next(row, at))
        if (name_matches(json_object_iter_key(at), name))
            found = (json_place){json_object_iter_value(at), row, json_object_iter_key(at)};
    for (void *at = json_object_iter(row); at && !found.value; at = json_object_iter_next(row, at)) {
        const char *key = json_object_iter_key(at);
        if (starts_with(name, key) && name[strlen(key)] == '.')
            found = json_find_key(json_object_iter_value(at), name + strlen(key) + 1);
    }
    return found;
}

static void sample_key(json_columns *sample, const char *name, const json_t *value)
{
    if (!sample->indexes)
        sample->indexes = allocated(json_object());
    if (!json_object_get(sample->indexes, name) && sample->count < INPUT_MAX_COLUMNS) {
        json_object_set_new_nocheck(sample->indexes, name, allocated(json_integer((json_int_t)sample->count)));
        sample->columns[sample->count++] =
            (column_evidence){.name = json_object_iter_key(json_object_iter_at(sample->indexes, name))};
    }
    const json_t *index = json_object_get(sample->indexes, name);
    if (index && json_row_string(value))
        sample_value(&sample->columns[json_integer_value(index)], json_row_string(value));
}

void sample_keys(json_columns *sample, json_t *row)
{
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
        sample_key(sample, json_object_iter_key(at), json_object_iter_value(at));
}

static void sample_within(json_columns *sample, strbuf *path, json_t *value, bool through_arrays)
{
    size_t length = path->length;
    if (length > MAX_PATH_LENGTH)
        return;
    if (!json_is_object(value) && !json_is_array(value))
        sample_key(sample, path->data, value);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        strbuf_printf(path, ".%s", json_object_iter_key(at));
        sample_within(sample, path, json_object_iter_value(at), through_arrays);
        strbuf_resize(path, length);
    }
    for (size_t i = 0; through_arrays && i < json_array_size(value) && i < MAX_ARRAY_INDEX; i++) {
        strbuf_printf(path, ".%zu", i);
        sample_within(sample, path, json_array_get(value, i), through_arrays);
        strbuf_resize(path, length);
    }
}

void sample_nested_keys(json_columns *sample, json_t *row, bool through_arrays)
{
    strbuf path = {0};
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        json_t *value = json_object_iter_value(at);
        strbuf_set(&path, strview_of(json_object_iter_key(at)));
        if (json_is_object(value) || json_is_array(value))
            sample_within(sample, &path, value, through_arrays);
    }
    strbuf_free(&path);
}

void json_columns_clear(json_columns *sample)
{
    json_decref(sample->indexes);
    sample->indexes = NULL;
    sample->count = 0;
}
