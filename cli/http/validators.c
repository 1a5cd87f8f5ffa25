#include "http/validators.h"

#include "base/strview.h"

#include <stdlib.h>
#include <string.h>
#include <weft/http.h>

/* Validators are stored, so they are bounded; 18 digits fit an int64_t. */
enum { MAX_VALIDATOR = 512, MAX_DIGITS = 18 };

bool validator_is_usable(const char *value)
{
    size_t length = 0;
    while (value && value[length] >= ' ' && value[length] <= '~')
        length++;
    return length && length <= MAX_VALIDATOR && !value[length];
}

const char *strong_validator(const char *etag, const char *last_modified, const char *date)
{
    if (etag)
        return validator_is_usable(etag) && etag[0] == '"' && etag[1] && etag[strlen(etag) - 1] == '"' ? etag : NULL;
    /* A file can change twice within the second that it is served in. */
    int64_t modified;
    int64_t served;
    bool is_strong = validator_is_usable(last_modified) && date &&
                     weft_http_parse_date(last_modified, &modified) == 0 && weft_http_parse_date(date, &served) == 0 &&
                     served > modified;
    return is_strong ? last_modified : NULL;
}

bool is_same_resource(const char *then, const char *now, bool has_etag)
{
    size_t length = strcspn(then, has_etag ? "?" : "");
    return length == strcspn(now, has_etag ? "?" : "") && memcmp(then, now, length) == 0;
}

/* Moves past the number, and the character that must follow it. */
static bool read_number(const char **text, char follower, int64_t *number)
{
    size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > MAX_DIGITS || (*text)[digits] != follower)
        return false;
    *number = strtoll(*text, NULL, 10);
    *text += digits + 1;
    return true;
}

bool parse_content_range(const char *header, byte_range *range)
{
    if (!header || !starts_with(header, "bytes "))
        return false;
    const char *rest = header + strlen("bytes ");
    if (!read_number(&rest, '-', &range->start) || !read_number(&rest, '/', &range->end) ||
        !read_number(&rest, '\0', &range->total))
        return false;
    range->end++;
    return range->start < range->end && range->end <= range->total;
}
