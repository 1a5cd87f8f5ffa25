#include "report/progress.h"

#include "base/console.h"
#include "base/memory.h"
#include "report/summary.h"

#include <sys/stat.h>
#include <unistd.h>

#define SAMPLE_EVERY (500 * WEFT_MS) /* over a shorter time, the rates would flicker */

enum { BAR_WIDTH = 10, HOSTS_NAMED = 2 };

/* The parts of the line, from left to right. Each but the first two begins with a space. */
typedef enum { BAR, COUNT, ROW_RATE, ETA, BYTES, FAILED, OUTCOMES, THROTTLED, PARTS } part;

static int64_t done_in(const totals *rows)
{
    return rows->rows - rows->by_outcome[OUTCOME_PENDING];
}

/* The other end of a pipe may write to the same terminal at any moment, and would not erase the bar first. */
static bool is_piped(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

void progress_start(progress *bar, const totals *rows, bool prints_records)
{
    *bar = (progress){.has_bar = console_is_live(STDERR_FILENO) && !(prints_records && is_piped()),
                      .sampled = weft_now(),
                      .rows.count = done_in(rows)};
}

/* `weight` is the weight of the earlier rate. Before the first sample, the rate is that since the start. */
static void measure(meter *self, int64_t count, weft_duration elapsed, double weight)
{
    if (elapsed < SAMPLE_EVERY && self->rate > 0)
        return;
    double recent = count > self->count ? (double)(count - self->count) * WEFT_SECOND / (double)(elapsed + 1) : 0;
    self->rate = self->rate > 0 ? weight * self->rate + (1 - weight) * recent : recent;
    if (elapsed >= SAMPLE_EVERY)
        self->count = count;
}

static void add_eta(strbuf *line, double seconds)
{
    long whole = seconds < 100 * 3600 ? (long)seconds : -1;
    if (whole < 0)
        strbuf_add_string(line, " ETA ?");
    else if (whole >= 3600)
        strbuf_printf(line, " ETA %ldh%02ldm", whole / 3600, whole / 60 % 60);
    else
        strbuf_printf(line, " ETA %ld:%02ld", whole / 60, whole % 60);
}

static void add_size(strbuf *line, double bytes, const char *suffix)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    strbuf_printf(line, " %.*f%s%s", unit && bytes < 9.95, bytes, units[unit], suffix);
}

typedef struct {
    strbuf *line;
    size_t named;
} throttled_hosts;

static bool name_host(const char *key, const weft_key_state *state, void *arg)
{
    (void)state;
    throttled_hosts *hosts = arg;
    strbuf_printf(hosts->line, "%s %s", hosts->named ? "," : " | throttled:", key);
    return ++hosts->named < HOSTS_NAMED;
}

static void add_throttled(strbuf *line, weft_queue *queue)
{
    weft_queue_counters counters;
    weft_queue_each_throttled(queue, name_host, &(throttled_hosts){line, 0});
    weft_queue_get_counters(queue, &counters);
    if (counters.throttled_keys > HOSTS_NAMED)
        strbuf_printf(line, " +%zu", counters.throttled_keys - HOSTS_NAMED);
}

static void write_parts(strbuf *parts, const progress *bar, const standing *now)
{
    int64_t all = now->rows.rows;
    int64_t done = done_in(&now->rows);
    double rate = bar->rows.rate;
    strbuf_printf(&parts[BAR], "[%-*.*s] ", BAR_WIDTH, all ? (int)(done * BAR_WIDTH / all) : 0, "##########");
    strbuf_printf(&parts[COUNT], "%lld/%lld%s", (long long)done, (long long)all, now->is_reading ? "+" : "");
    strbuf_printf(&parts[ROW_RATE], " %.*f/s", rate < 10, rate);
    add_eta(&parts[ETA], now->is_reading || rate <= 0 ? 1e9 : (double)(all - done) / rate);
    add_size(&parts[BYTES], (double)now->bytes, "");
    add_size(&parts[BYTES], bar->bytes.rate, "/s");
    totals finished = now->rows;
    finished.by_outcome[OUTCOME_PENDING] = 0;
    int64_t failed = done - finished.by_outcome[OUTCOME_OK] - finished.by_outcome[OUTCOME_SKIPPED];
    if (failed)
        strbuf_printf(&parts[FAILED], " %lld failed", (long long)failed);
    strbuf_add_string(&parts[OUTCOMES], " | ");
    describe_outcomes(&parts[OUTCOMES], &finished);
}

/* Leaves out whole parts, since a number that is cut off would mislead. The outcomes take the place of the failures. */
static void fit(strbuf *parts, size_t width)
{
    static const part by_priority[PARTS] = {COUNT, FAILED, BYTES, ETA, THROTTLED, OUTCOMES, ROW_RATE, BAR};
    for (size_t i = 0; i < PARTS; i++) {
        strbuf *next = &parts[by_priority[i]];
        if (by_priority[i] == OUTCOMES && next->length <= width + parts[FAILED].length) {
            width += parts[FAILED].length;
            strbuf_free(&parts[FAILED]);
        }
        if (next->length <= width)
            width -= next->length;
        else
            strbuf_free(next);
    }
}

void progress_show(progress *bar, const standing *now, weft_queue *queue)
{
    weft_duration elapsed = weft_now() - bar->sampled;
    if (bar->has_bar ? now->rows.rows == 0 : elapsed < PROGRESS_LINE_EVERY)
        return;
    measure(&bar->rows, done_in(&now->rows), elapsed, bar->has_bar ? 0.7 : 0);
    measure(&bar->bytes, now->bytes, elapsed, bar->has_bar ? 0.7 : 0);
    bar->sampled += elapsed >= SAMPLE_EVERY ? elapsed : 0;

    strbuf parts[PARTS] = {0};
    write_parts(parts, bar, now);
    add_throttled(&parts[THROTTLED], queue);
    fit(parts, bar->has_bar ? console_status_width() : SIZE_MAX / 2);
    strbuf line = {0};
    for (part each = BAR; each < PARTS; each++) {
        if (each != BAR || bar->has_bar)
            strbuf_add_string(&line, strbuf_string(&parts[each]));
        strbuf_free(&parts[each]);
    }
    if (bar->has_bar)
        console_status(line.data);
    else
        say("%s", line.data);
    strbuf_free(&line);
}
