#include "options/pattern_file.h"

#include "base/console.h"
#include "options/pattern.h"
#include "options/text_file.h"

#include <ctype.h>

/* No URL has a space, so a "#" after one starts a comment too. */
static strview without_comment(strview line)
{
    size_t length = 0;
    while (length < line.length &&
           !(line.data[length] == '#' && (!length || isblank((unsigned char)line.data[length - 1]))))
        length++;
    return strview_trim((strview){line.data, length});
}

static bool add_pattern(option_list *list, strview text, const char *path, size_t number)
{
    const char *added = option_list_add(list, option_named("exclude"), text.data, text.length)->value.data;
    const char *expected;
    pattern_free(pattern_new(added, &expected));
    if (expected)
        say("--exclude-from: line %zu of %s needs %s, not '%s'", number, path, expected, added);
    return !expected;
}

bool pattern_file_read(option_list *list, const char *path)
{
    strbuf contents = {0};
    const char *problem = text_file_read(&contents, path, true);
    if (problem)
        say("--exclude-from: cannot read %s: %s", path, problem);
    bool is_valid = !problem;
    const char *at = contents.data;
    for (size_t number = 1; is_valid && *at; number++) {
        strview text = without_comment(text_file_next_line(&at));
        is_valid = !text.length || add_pattern(list, text, path, number);
    }
    strbuf_free(&contents);
    return is_valid;
}
