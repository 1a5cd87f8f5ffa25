#include "http/dns_pace.h"

#define MIN_RATE 10.0        /* look-ups a second, so that a job always makes progress */
#define DOUBLING_SECONDS 3.0 /* this and the next shape the curve that dns_pace.h describes */
#define UNLIMITED_SECONDS 15.0
#define CUT 0.8 /* each further overload keeps at most this part of the rate, so that it converges */

static double seconds_since(weft_time then, weft_time now)
{
    return (double)(now - then) / WEFT_SECOND;
}

/* 0 is no limit. */
static double rate_at(const dns_pace *pace, weft_time now)
{
    double seconds = seconds_since(pace->cut, now);
    double progress = seconds / DOUBLING_SECONDS;
    return seconds < UNLIMITED_SECONDS ? pace->rate * (1 + progress * progress * progress) : 0;
}

weft_duration dns_pace_interval(const dns_pace *pace, weft_time now)
{
    double rate = rate_at(pace, now);
    return rate > 0 ? (weft_duration)(WEFT_SECOND / rate) : 0;
}

static double answers_at(const dns_pace *pace, weft_time now)
{
    return pace->answers / (1 + seconds_since(pace->counted, now));
}

void dns_pace_answered(dns_pace *pace, weft_time now)
{
    pace->answers = answers_at(pace, now) + 1;
    pace->counted = now;
}

bool dns_pace_is_overloaded(const dns_pace *pace, weft_time now)
{
    return pace->rate > 0 && now - pace->cut < WEFT_SECOND;
}

void dns_pace_cut(dns_pace *pace, weft_time now)
{
    if (dns_pace_is_overloaded(pace, now))
        return;
    double allowed = CUT * rate_at(pace, now);
    double answered = answers_at(pace, now);
    double rate = allowed > 0 && allowed < answered ? allowed : answered;
    pace->rate = rate > MIN_RATE ? rate : MIN_RATE;
    pace->cut = now;
}
