#include "input/file_columns.h"

#include "base/memory.h"

#include <ctype.h>
#include <limits.h>

enum { MAX_PATH = 1024 };

static bool has_control_character(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (iscntrl(*at) || (at[0] == 0xC2 && at[1] < 0xA0)) /* the second kind is U+0080 to U+009F */
            return true;
    return false;
}

/* Drafts and partial files are hidden, and have these endings. */
static bool is_reserved(strview part)
{
    static const char *const endings[] = {".part", ".resume", NULL};
    const char *dot = memrchr(part.data, '.', part.length);
    return part.data[0] == '.' && strview_is_one_of((strview){dot, (size_t)(part.data + part.length - dot)}, endings);
}

const char *file_name_problem(const char *name)
{
    if (has_control_character(name))
        return "the file's --name has a control character in it";
    for (const char *at = name;; at++) {
        strview part = {at, strcspn(at, "/")};
        if (!part.length || strview_is(part, ".") || strview_is(part, ".."))
            return "the file's --name has a part that is empty, '.' or '..'";
        at += part.length;
        if (part.length > NAME_MAX || at - name > MAX_PATH)
            return "the file's --name is over 1024 bytes, or a part of it over 255";
        if (is_reserved(part))
            return "the file's --name is like that of a partial file";
        if (!*at)
            return NULL;
    }
}

bool add_checksum(strbuf *to, const char *cell)
{
    static const struct {
        size_t digits;
        const char *names[4];
    } kinds[] = {{32, {"", "md5"}},
                 {40, {"", "sha1", "sha-1"}},
                 {64, {"", "sha256", "sha-256"}},
                 {128, {"", "sha512", "sha-512"}}};
    const char *mark = strpbrk(cell, ":=");
    strview prefix = strview_trim((strview){cell, mark ? (size_t)(mark - cell) : 0});
    strview digits = strview_trim(strview_of(mark ? mark + 1 : cell));
    size_t start = to->length;
    for (size_t i = 0; i < digits.length; i++) {
        char digit = (char)tolower((unsigned char)digits.data[i]);
        if (isxdigit((unsigned char)digit))
            strbuf_add(to, &digit, 1);
        else if (digit != ' ')
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (to->length - start == kinds[i].digits)
            return strview_is_one_of(prefix, kinds[i].names);
    return false;
}
