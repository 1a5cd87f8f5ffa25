/* Dates by the algorithm of RFC 6265: each word is tried as whichever of the four parts is still missing. */
#include "ascii.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <weft/http.h>

enum { MISSING = -1 };

static bool is_in_word(char c)
{
    return is_digit(c) || c == ':' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (unsigned char)c >= 0x7F;
}

/* Returns where the digits end, or NULL if there are too few or too many. */
static const char *read_number(const char *at, size_t least, size_t most, int *number)
{
    size_t count = strspn(at, "0123456789");
    if (count < least || count > most)
        return NULL;
    for (*number = 0; is_digit(*at); at++)
        *number = *number * 10 + *at - '0';
    return at;
}

static bool read_time(const char *at, struct tm *date)
{
    int parts[3];
    for (int i = 0; i < 3; i++)
        if (!(at = read_number(at, 1, 2, &parts[i])) || (i < 2 && *at++ != ':'))
            return false;
    date->tm_hour = parts[0];
    date->tm_min = parts[1];
    date->tm_sec = parts[2];
    return true;
}

static bool read_month(const char *at, int *month)
{
    static const char names[][4] = {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"};
    for (int i = 0; i < 12; i++) {
        if (strncasecmp(at, names[i], 3) == 0) {
            *month = i;
            return true;
        }
    }
    return false;
}

static bool read_part(const char *word, struct tm *date)
{
    return (date->tm_hour == MISSING && read_time(word, date)) ||
           (date->tm_mday == MISSING && read_number(word, 1, 2, &date->tm_mday)) ||
           (date->tm_mon == MISSING && read_month(word, &date->tm_mon)) ||
           (date->tm_year == MISSING && read_number(word, 2, 4, &date->tm_year));
}

static bool is_complete(const struct tm *date)
{
    return date->tm_hour != MISSING && date->tm_mday != MISSING && date->tm_mon != MISSING && date->tm_year != MISSING;
}

/* Seconds east of Greenwich, from the "+0100" or "GMT+0100" that some servers write. */
static int read_offset(const char *rest)
{
    const char *sign = strpbrk(rest, "+-");
    int zone;
    if (!sign || !read_number(sign + 1, 4, 4, &zone))
        return 0;
    return (*sign == '-' ? -60 : 60) * (zone / 100 * 60 + zone % 100);
}

int weft_http_parse_date(const char *text, int64_t *seconds)
{
    struct tm date = {.tm_hour = MISSING, .tm_mday = MISSING, .tm_mon = MISSING, .tm_year = MISSING};
    while (*text && !is_complete(&date)) {
        read_part(text, &date);
        if (!is_in_word(*text))
            text++;
        else
            while (is_in_word(*text))
                text++;
    }
    if (!is_complete(&date))
        return -EINVAL;
    date.tm_year += date.tm_year < 70 ? 2000 : date.tm_year < 100 ? 1900 : 0;
    if (date.tm_year < 1601 || date.tm_hour > 23 || date.tm_min > 59 || date.tm_sec > 59)
        return -EINVAL;
    date.tm_year -= 1900;
    int day = date.tm_mday;
    int64_t time = timegm(&date);
    if (date.tm_mday != day) /* the month has no such day */
        return -EINVAL;
    *seconds = time - read_offset(text);
    return 0;
}
