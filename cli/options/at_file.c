#include "options/at_file.h"

#include "base/console.h"
#include "base/file.h"
#include "options/text_file.h"

#include <stdlib.h>
#include <weft/error.h>

/* The message does not quote the line, which may be a secret. */
static bool add_header(option_list *list, const option_spec *spec, strview line, const char *path, size_t number)
{
    const strbuf *added = &option_list_add(list, spec, line.data, line.length)->value;
    text_list trial = {0};
    const char *expected = spec->parse(&trial, (strview){added->data, added->length});
    free(trial.items);
    if (expected)
        say("--%s: line %zu of %s needs %s", spec->name, number, path, expected);
    return !expected;
}

static bool add_headers(option_list *list, const option_spec *spec, const char *text, const char *path)
{
    size_t count_before = list->count;
    for (size_t number = 1; *text; number++) {
        strview line = text_file_next_line(&text);
        if (line.length && line.data[0] != '#' && !add_header(list, spec, line, path, number))
            return false;
    }
    if (list->count == count_before)
        say("--%s: %s holds no header", spec->name, path);
    return list->count > count_before;
}

/* The body of --data is sent byte for byte. A header may be in any encoding that the server expects. */
static const char *read_contents(strbuf *contents, const option_spec *spec, const char *path)
{
    if (spec != option_named("data"))
        return text_file_read(contents, path, !(spec->traits & OPTION_SECRET));
    int err = read_file(contents, path);
    return err ? weft_strerror(err) : NULL;
}

bool at_file_read(option_list *list, const option_spec *spec, const char *path)
{
    strbuf contents = {0};
    const char *problem = read_contents(&contents, spec, path);
    bool is_valid = !problem;
    if (problem)
        say("--%s: cannot read %s: %s", spec->name, path, problem);
    else if (spec->traits & OPTION_SECRET)
        is_valid = add_headers(list, spec, contents.data, path);
    else
        option_list_add(list, spec, contents.data, contents.length);
    strbuf_free(&contents);
    return is_valid;
}
