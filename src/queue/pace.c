#include "queue/pace.h"

#include <math.h>

/* These values, and the factors below, are checked against the modelled servers of tests/queue/queue_adaptation.c. */
enum {
    FIRST_PROBE = 16,    /* served items before the concurrency is raised again, */
    LAST_PROBE = 2048,   /* doubling up to this */
    MIN_SAMPLE = 4,      /* served items from which a rate can be estimated */
    MIN_CYCLE = 16,      /* intervals, so that a cycle has enough starts to estimate from */
    MAX_FUTILE_CUTS = 6, /* then slowing down is taken not to help, and refusals are ignored... */
    IGNORE_FOR = 2048,   /* ...for this many served items... */
    MAX_CREDIT = 16,     /* ...unless they outnumber those by this many, as in an outage */
};

#define MAX_INTERVAL (4.0 * WEFT_SECOND) /* a key that serves nothing is still asked this often */
#define SHORT_CYCLE (0.5 * WEFT_SECOND)  /* the first, so that a needless cut is soon undone */
#define LONG_CYCLE (20.0 * WEFT_SECOND)  /* the longest, so that a real limit causes few refusals */
#define GUESSED_LATENCY (50.0 * WEFT_MS) /* until an item has been served */
#define MAX_SPREAD (100.0 * WEFT_MS)     /* bounds the gap that keeps starts out of lockstep */
#define MARGIN 1.03                      /* keeps the interval above the estimate */

static double clamp(double value, double low, double high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

weft__pace weft__pace_new(size_t concurrency, weft_duration interval)
{
    return (weft__pace){.max_concurrency = concurrency, .min_interval = interval, .concurrency = concurrency};
}

weft_duration weft__pace_interval(const weft__pace *pace)
{
    if (!pace->cuts) /* it has learnt nothing */
        return pace->min_interval;
    double interval = clamp(pace->interval, pace->stall_interval, INFINITY);
    /* Starts in lockstep would look like a burst. The concurrency would then be blamed for refusals that the rate
     * caused. */
    if (pace->concurrency > 1 && pace->concurrency < pace->max_concurrency)
        interval = clamp(0.8 * clamp(pace->latency / (double)pace->concurrency, 0, MAX_SPREAD), interval, INFINITY);
    weft_duration learnt = (weft_duration)interval;
    return learnt > pace->min_interval ? learnt : pace->min_interval;
}

bool weft__pace_slowed(const weft__pace *pace)
{
    return pace->concurrency < pace->max_concurrency || weft__pace_interval(pace) > pace->min_interval;
}

/* Two rounds without a refusal show that the server accepts this many at once. */
static bool concurrency_proved(const weft__pace *pace)
{
    return pace->streak >= 4 && pace->streak / 2 >= pace->concurrency;
}

static void raise_concurrency(weft__pace *pace)
{
    pace->streak++;
    if (!concurrency_proved(pace))
        return;
    if (pace->probing) {
        pace->probing = false;
        pace->probe_after = FIRST_PROBE;
    }
    size_t room = pace->max_concurrency - pace->concurrency;
    if (room == 0 || pace->streak < pace->probe_after)
        return;
    size_t step = 1 + pace->concurrency / 4;
    pace->concurrency += step < room ? step : room;
    pace->streak = 0;
    pace->probing = true;
}

/* The rate follows exp((t / cycle)^3 / 10): a tenth up after one cycle, twofold after two, fifteenfold after three. */
static void raise_rate(weft__pace *pace)
{
    pace->climbed += pace->interval;
    double progress = pace->climbed / pace->cycle;
    pace->interval /= 1 + clamp(0.3 * progress * progress * pace->interval / pace->cycle, 0, 1);

    double unpaced = pace->latency / (double)pace->max_concurrency;
    if (progress > 2 && (pace->interval < unpaced / 2 || pace->interval <= (double)pace->min_interval))
        pace->interval = 0;
    if (progress > 5)
        pace->interval = 0;
}

static void probe_upwards(weft__pace *pace, const weft__start_info *started)
{
    pace->stall_interval = 0;
    if (started->running >= pace->concurrency)
        raise_concurrency(pace);
    /* The first item served may have profited from the wait before it. */
    if (pace->interval > 0 && pace->served_since_cut != 1)
        raise_rate(pace);
}

void weft__pace_served(weft__pace *pace, const weft__start_info *started, weft_time now)
{
    double took = (double)(now - started->start) + WEFT_US; /* never 0, even on a virtual clock */
    pace->latency += pace->latency > 0 ? (took - pace->latency) / 8 : took;
    pace->sample++;
    if (pace->ignore_for) {
        pace->ignore_for--;
        pace->credit += pace->credit < MAX_CREDIT;
    }
    if (started->cuts == pace->cuts) {
        pace->served_since_cut++;
        probe_upwards(pace, started);
    }
}

void weft__pace_excused(weft__pace *pace, const weft__start_info *started)
{
    pace->sample++;
    if (started->cuts == pace->cuts)
        probe_upwards(pace, started);
}

static void lower_concurrency(weft__pace *pace, size_t others)
{
    if (others < pace->concurrency)
        pace->concurrency = others ? others : 1;
}

static void cut_concurrency(weft__pace *pace, size_t others)
{
    if (!pace->probing || pace->probe_after < FIRST_PROBE)
        pace->probe_after = FIRST_PROBE;
    else if (pace->probe_after < LAST_PROBE)
        pace->probe_after *= 2;
    pace->futile_cuts += !pace->probing && pace->served_since_cut >= MIN_SAMPLE;
    pace->probing = false;
    lower_concurrency(pace, others);
}

static void start_sample(weft__pace *pace, weft_time now)
{
    pace->sample_start = now;
    pace->sample = 0;
}

/* The interval at which items were in fact starting. */
static double actual_interval(const weft__pace *pace, const weft__start_info *started)
{
    double unpaced = (pace->latency > 0 ? pace->latency : GUESSED_LATENCY) / (double)started->running;
    double paced = (double)weft__pace_interval(pace);
    return paced > unpaced ? paced : unpaced;
}

static void cut_rate(weft__pace *pace, const weft__start_info *started, bool probe_failed, weft_time now)
{
    double actual = actual_interval(pace, started);
    bool first = pace->interval == 0; /* the sample then includes whatever burst the server allows */
    if (!first && pace->sample >= MIN_SAMPLE) {
        double estimate = (double)(now - pace->sample_start) / pace->sample;
        pace->interval = clamp(estimate * MARGIN, actual * MARGIN, actual * 2);
        if (!probe_failed || estimate > pace->estimate * 1.1)
            pace->futile_cuts++;
        else if (pace->futile_cuts)
            pace->futile_cuts--;
        /* Under a real quota, as many items would have been served as before the last cut. */
        pace->futile_cuts += pace->estimate > 0 && estimate > pace->estimate * 1.2;
        pace->estimate = estimate;
        if (probe_failed)
            pace->cycle = clamp(pace->cycle * 2, SHORT_CYCLE, LONG_CYCLE);
        if (pace->cycle < MIN_CYCLE * pace->interval)
            pace->cycle = MIN_CYCLE * pace->interval;
        start_sample(pace, now);
    } else if (!first && pace->served_since_cut == 0 && pace->estimate > 0) {
        /* An outage, or a window of time whose allowance is spent. What is known of the rate holds again after it. */
        pace->stall_interval = clamp(actual * 2, WEFT_MS, MAX_INTERVAL);
    } else if (first || pace->served_since_cut <= 1) {
        pace->interval = clamp(actual * 2, WEFT_MS, MAX_INTERVAL);
        pace->cycle = SHORT_CYCLE;
        if (first)
            start_sample(pace, now);
    }
    pace->climbed = 0;
}

void weft__pace_forget(weft__pace *pace)
{
    weft__pace fresh = weft__pace_new(pace->max_concurrency, pace->min_interval);
    fresh.latency = pace->latency;
    fresh.cuts = pace->cuts + 1;
    *pace = fresh;
}

static void ignore_refusals(weft__pace *pace)
{
    weft__pace_forget(pace);
    pace->futile_cuts = MAX_FUTILE_CUTS - 2;
    pace->ignore_for = IGNORE_FOR;
    pace->credit = MAX_CREDIT;
}

void weft__pace_refused(weft__pace *pace, const weft__start_info *started, size_t others, weft_time now)
{
    if (pace->ignore_for && pace->credit) {
        pace->credit--;
        return;
    }
    pace->ignore_for = 0;
    if (started->cuts != pace->cuts) {
        if (!pace->cut_for_rate)
            lower_concurrency(pace, others);
        return;
    }

    bool climbed_back = pace->interval > 0 && pace->climbed > 0.6 * pace->cycle && pace->served_since_cut >= MIN_SAMPLE;
    pace->cut_for_rate =
        (started->running == 1 && !others) || concurrency_proved(pace) || (climbed_back && !pace->probing);
    if (pace->cut_for_rate)
        cut_rate(pace, started, climbed_back, now);
    else
        cut_concurrency(pace, others);
    pace->cuts++;
    pace->served_since_cut = 0;
    pace->streak = 0;
    if (pace->futile_cuts >= MAX_FUTILE_CUTS)
        ignore_refusals(pace);
}
