/* The headers that name a pause or a quota. */
#include "http/rate_headers.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum { NOW = 1700000000 }; /* Tue, 14 Nov 2023 22:13:20 GMT */

/* The result lasts until the next call. */
static rate_headers read_head(const char *head)
{
    static char copy[256];
    snprintf(copy, sizeof copy, "%s", head);
    rate_headers seen = {0};
    char *rest;
    for (char *line = strtok_r(copy, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        const char *name = strsep(&line, ":");
        rate_headers_read(&seen, name, line);
    }
    return seen;
}

SINGLE_TEST(retry_after_is_seconds_or_a_date)
{
    const struct {
        const char *head;
        int64_t milliseconds;
    } cases[] = {
        {"Retry-After: 7\r\n", 7000},
        {"retry-after:\t1.5 \r\n", 1500},
        {"Retry-After: 7, 7\r\n", 7000},
        {"Retry-After: Tue, 14 Nov 2023 22:14:20 GMT\r\n", 60000},
        {"Retry-After: Tuesday, 14-Nov-23 22:14:20 GMT\r\n", 60000},
        {"Retry-After: Tue, 14 Nov 2023 23:14:20 +0100\r\n", 60000},
        {"Retry-After: Tue Nov 14 22:14:20 2023\r\n", 60000},
        {"Retry-After: Mon, 01 Jan 2001 00:00:30 GMT\r\nDate: Mon, 01 Jan 2001 00:00:00 GMT\r\n", 30000},
        {"Retry-After: 99999999999999999999999999\r\n", 1000000000000},
        {"Retry-After: Mon, 01 Jan 2001 00:00:30 GMT\r\n", 0},
        {"Retry-After: -5\r\n", 0},
        {"Retry-After: soon\r\n", 0},
        {"Retry-After: 1e9\r\n", 0},
        {"Retry-After:\r\n", 0},
        {"X-Retry-After: 7\r\n", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rate_headers seen = read_head(cases[i].head);
        if (rate_headers_retry_after(&seen, NOW) != cases[i].milliseconds * WEFT_MS)
            FAIL("misread: %s", cases[i].head);
    }
}

SINGLE_TEST(a_quota_is_read_in_each_usual_form)
{
    const struct {
        const char *head;
        size_t remaining;
        int seconds;
    } cases[] = {
        {"RateLimit-Remaining: 5\r\nRateLimit-Reset: 30\r\n", 5, 30},
        {"x-ratelimit-reset: 1700000060\r\nx-ratelimit-remaining: 0\r\n", 0, 60},
        {"X-Rate-Limit-Remaining: 2\r\nX-Rate-Limit-Reset: 1700000060000\r\n", 2, 60},
        {"X-RateLimit-Remaining: 598.0\r\nX-RateLimit-Reset-After: 4\r\n", 598, 4},
        {"X-RateLimit-Remaining: 1\r\nX-RateLimit-Reset: 1600000009\r\nDate: Sun, 13 Sep 2020 12:26:40 GMT\r\n", 1, 9},
        {"X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: Tue, 14 Nov 2023 22:14:20 GMT\r\n", 0, 60},
        {"X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 0\r\n", 0, 1},
        {"RateLimit: limit=100, remaining=5, reset=30\r\n", 5, 30},
        {"RateLimit: \"minute\";r=5;t=30, \"day\";r=900;t=7200\r\n", 5, 30},
        {"RateLimit: \"minute\";r=0;t=30\r\nRateLimit: \"day\";r=0;t=7200\r\n", 0, 7200},
        {"RateLimit-Policy: \"minute\";q=100;w=60\r\nRateLimit-Limit: 100\r\n", 0, 0},
        {"X-RateLimit-Remaining: 0\r\n", 0, 0},
        {"X-RateLimit-Reset: 30\r\n", 0, 0},
        {"X-RateLimit-Remaining: -1\r\nX-RateLimit-Reset: 30\r\n", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rate_headers seen = read_head(cases[i].head);
        quota left = rate_headers_quota(&seen, false, NOW);
        if (left.remaining != cases[i].remaining || left.reset != cases[i].seconds * WEFT_SECOND)
            FAIL("misread: %s", cases[i].head);
    }
}

SINGLE_TEST(a_429_spends_a_quota_that_names_only_its_reset)
{
    rate_headers seen = read_head("X-RateLimit-Reset: 30\r\n");
    quota left = rate_headers_quota(&seen, true, NOW);
    EXPECT_EQ(left.remaining, 0);
    EXPECT_EQ(left.reset, 30 * WEFT_SECOND);
}
