#include "options/placeholders.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 256 };

typedef enum { IN_DATA, IN_HEADER, IN_HOST_HEADER, IN_USER_AGENT, IN_SAVE, NO_DATA } place;

static const struct {
    const char *option, *advice;
} places[] = {
    [IN_DATA] = {"--data", "every row is sent the same body; --json gives each its own"},
    [IN_HEADER] = {"--header", "every row is sent the same headers; --header-column gives each its own"},
    [IN_HOST_HEADER] = {"--host-header", "every row is sent the same headers"},
    [IN_USER_AGENT] = {"--user-agent", "every row is sent the same headers"},
    [IN_SAVE] = {"--save", "it is one directory, in which --name names the files"},
};

struct placeholders {
    json_t *names; /* each name in lower case, with its place */
};

/* Returns false if it is too long to be a column's name. */
static bool lower_case(strview name, char lowered[static MAX_NAME])
{
    if (name.length >= MAX_NAME)
        return false;
    for (size_t i = 0; i < name.length; i++)
        lowered[i] = (char)tolower((unsigned char)name.data[i]);
    lowered[name.length] = '\0';
    return true;
}

static void collect(json_t *names, const char *text, place where)
{
    while (text && (text = strchr(text, '{'))) {
        text += text[1] == '+' ? 2 : 1;
        strview name = {text, strcspn(text, "{}\"")};
        char lowered[MAX_NAME];
        if (name.length && text[name.length] == '}' && lower_case(name, lowered))
            json_object_set_new_nocheck(names, lowered, json_integer(where));
    }
}

static bool lacks_data(const settings *settings)
{
    static const char *const with_body[] = {"POST", "PUT", "PATCH", NULL};
    return !settings_has_body(settings) && strview_is_one_of(strview_of(settings_method(settings)), with_body);
}

placeholders *placeholders_new(const settings *settings)
{
    json_t *names = allocated(json_object());
    collect(names, settings->data.data, IN_DATA);
    collect(names, lacks_data(settings) ? "{body} {data} {json} {payload}" : NULL, NO_DATA);
    for (size_t i = 0; i < settings->headers.count; i++)
        collect(names, settings->headers.items[i], IN_HEADER);
    for (size_t i = 0; i < settings->host_headers.count; i++)
        collect(names, settings->host_headers.items[i], IN_HOST_HEADER);
    collect(names, settings->user_agent, IN_USER_AGENT);
    collect(names, settings->save, IN_SAVE);
    if (json_object_size(names) == 0) {
        json_decref(names);
        return NULL;
    }
    placeholders *found = allocate(sizeof *found);
    found->names = names;
    return found;
}

void placeholders_free(placeholders *found)
{
    if (found)
        json_decref(found->names);
    free(found);
}

bool placeholders_admit_column(const placeholders *found, strview column)
{
    char lowered[MAX_NAME];
    const json_t *where = found && lower_case(column, lowered) ? json_object_get(found->names, lowered) : NULL;
    if (where && json_integer_value(where) == NO_DATA)
        say("the column '%.*s' would not be sent: every row gets the same body, from --data. To send it, add "
            "--data-column %.*s; for an empty body, add -d ''",
            (int)column.length, column.data, (int)column.length, column.data);
    else if (where)
        say("%s names the column {%.*s}, but nothing fills it in there: %s. If the braces are meant as they stand, "
            "put a space inside them, or rename the column",
            places[json_integer_value(where)].option, (int)column.length, column.data,
            places[json_integer_value(where)].advice);
    return !where;
}

bool placeholders_admit_row(const placeholders *found, const input_row *row)
{
    const char *rest = row->columns;
    for (strview text; found && (text = next_json_string(&rest)).data;)
        if (*rest == ':' && !placeholders_admit_column(found, text))
            return false;
    return true;
}
