#include "report/progress.h"

#include "base/console.h"
#include "report/summary.h"

#include <unistd.h>

#define SAMPLE_EVERY (500 * WEFT_MS)

enum { BAR_WIDTH = 10, HOSTS_NAMED = 2 };

static int64_t done_in(const totals *rows)
{
    return rows->rows - rows->by_outcome[OUTCOME_PENDING];
}

void progress_start(progress *bar, const totals *rows)
{
    *bar = (progress){.shown = console_is_live(STDERR_FILENO), .sampled = weft_now(), .done = done_in(rows)};
}

static void sample(progress *bar, int64_t done)
{
    weft_duration elapsed = weft_now() - bar->sampled;
    if (elapsed < SAMPLE_EVERY && bar->rate > 0)
        return;
    double recent = (double)(done - bar->done) * WEFT_SECOND / (double)(elapsed + 1);
    bar->rate = bar->rate > 0 ? 0.7 * bar->rate + 0.3 * recent : recent;
    if (elapsed >= SAMPLE_EVERY) {
        bar->sampled += elapsed;
        bar->done = done;
    }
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

void progress_show(progress *bar, const totals *rows, bool reading, weft_queue *queue)
{
    if (!bar->shown || rows->rows == 0)
        return;
    int64_t done = done_in(rows);
    sample(bar, done);
    int filled = (int)(done * BAR_WIDTH / rows->rows);
    strbuf line = {0};
    strbuf_printf(&line, "[%-*.*s] %lld/%lld%s %.*f/s", BAR_WIDTH, filled, "##########", (long long)done,
                  (long long)rows->rows, reading ? "+" : "", bar->rate < 10, bar->rate);
    add_eta(&line, reading || bar->rate <= 0 ? 1e9 : (double)(rows->rows - done) / bar->rate);
    totals finished = *rows;
    finished.by_outcome[OUTCOME_PENDING] = 0;
    strbuf_add_string(&line, " | ");
    describe_outcomes(&line, &finished);

    throttled_hosts hosts = {&line, 0};
    weft_queue_counters counters;
    weft_queue_each_throttled(queue, name_host, &hosts);
    weft_queue_get_counters(queue, &counters);
    if (counters.throttled_keys > HOSTS_NAMED)
        strbuf_printf(&line, " +%zu", counters.throttled_keys - HOSTS_NAMED);
    console_status(line.data);
    strbuf_free(&line);
}
