#include "http/rate_headers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weft/http.h>

/* No quota lasts for 30 years, so a larger reset is a date: in seconds, or from the second limit on in milliseconds. */
#define MIN_DATE 1e9
#define MIN_DATE_MS 1e12

#define MAX_WAIT 1e9 /* seconds; it keeps sums of times from overflowing */

/* Returns what follows `prefix`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return text && strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Digits with an optional fraction, up to the end of the value or a separator. */
static bool read_number(const char *text, double *number)
{
    text = skip_blanks(text);
    const char *end = skip_blanks(text + strspn(text, "0123456789."));
    if (*text < '0' || *text > '9' || !strchr(",;\r\n", *end))
        return false;
    *number = strtod(text, NULL);
    return true;
}

static named_time read_time(const char *text)
{
    double seconds;
    if (read_number(text, &seconds))
        return (named_time){true, false, seconds};
    int64_t date;
    return weft_http_parse_date(text, &date) == 0 ? (named_time){true, true, (double)date} : (named_time){0};
}

static named_time read_reset(const char *text)
{
    named_time reset = read_time(text);
    if (reset.seconds >= MIN_DATE_MS)
        reset.seconds /= 1000;
    reset.is_date |= reset.seconds >= MIN_DATE;
    return reset;
}

/* Of several quotas, the one that is spent first counts. */
static void keep_tighter(rate_headers *seen, const rate_headers *other)
{
    bool tighter = !seen->has_remaining || other->remaining < seen->remaining ||
                   (other->remaining == seen->remaining && other->reset.seconds > seen->reset.seconds);
    if (other->has_remaining && other->reset.is_given && tighter) {
        seen->has_remaining = true;
        seen->remaining = other->remaining;
        seen->reset = other->reset;
    }
}

/* Either `limit=100, remaining=5, reset=30` or `"minute";r=5;t=30, "day";r=900;t=7200`. */
static void read_fields(rate_headers *seen, const char *text)
{
    rate_headers policy = {0};
    for (; *text; text += strcspn(text, ",;"), text += *text != '\0') {
        const char *field = skip_blanks(text);
        const char *value;
        if ((value = after(field, "r=")) || (value = after(field, "remaining="))) {
            policy.has_remaining = read_number(value, &policy.remaining);
        } else if ((value = after(field, "t=")) || (value = after(field, "reset="))) {
            policy.reset = read_reset(value);
        } else if (field[strcspn(field, "=,;")] != '=') { /* the name of the next policy */
            keep_tighter(seen, &policy);
            policy = (rate_headers){0};
        }
    }
    keep_tighter(seen, &policy);
}

static bool is_named(const char *name, const char *word)
{
    return name && strcasecmp(name, word) == 0;
}

void rate_headers_read(rate_headers *rate_headers, const char *name, const char *value)
{
    if (!strchr("RrXxDd", name[0]))
        return;
    const char *bare = after(name, "X-") ? name + strlen("X-") : name;
    const char *rest = after(bare, "RateLimit") ? after(bare, "RateLimit") : after(bare, "Rate-Limit");
    if (is_named(name, "Date"))
        rate_headers->date = value;
    else if (is_named(name, "Retry-After"))
        rate_headers->retry = read_time(value);
    else if (is_named(rest, ""))
        read_fields(rate_headers, value);
    else if (is_named(rest, "-Remaining"))
        rate_headers->has_remaining = read_number(value, &rate_headers->remaining);
    else if (is_named(rest, "-Reset") || is_named(rest, "-Reset-After"))
        rate_headers->reset = read_reset(value);
}

static weft_duration wait_until(const rate_headers *rate_headers, named_time moment, time_t now)
{
    double seconds = moment.seconds;
    if (moment.is_date) {
        int64_t date = now;
        if (rate_headers->date)
            weft_http_parse_date(rate_headers->date, &date);
        seconds -= (double)date;
    }
    return seconds > 0 ? (weft_duration)((seconds < MAX_WAIT ? seconds : MAX_WAIT) * WEFT_SECOND) : 0;
}

weft_duration rate_headers_retry_after(const rate_headers *rate_headers, time_t now)
{
    return wait_until(rate_headers, rate_headers->retry, now);
}

quota rate_headers_quota(const rate_headers *rate_headers, bool refused, time_t now)
{
    if (!rate_headers->reset.is_given || !(rate_headers->has_remaining || refused))
        return (quota){0};
    /* A reset that was rounded down to nothing is still to come. */
    weft_duration reset = wait_until(rate_headers, rate_headers->reset, now);
    return (quota){.remaining =
                       rate_headers->remaining < (double)UINT32_MAX ? (size_t)rate_headers->remaining : UINT32_MAX,
                   .reset = reset ? reset : WEFT_SECOND};
}
