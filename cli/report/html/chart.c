#include "report/html/chart.h"

#include "base/memory.h"
#include "report/html/text.h"

#include <stdlib.h>
#include <time.h>

enum { WIDTH = 960, HEIGHT = 220, LEFT = 84, TOP = 10, BELOW = 28, RIGHT = 36 }; /* of the plot, and its margins */

enum {
    MAX_POINTS = 2 * WIDTH,
    LONGEST_GAP = 15 * 60 * 1000, /* in ms; a longer one is taken for the time between two runs, and left out */
};

/* Its points are at least `spacing` apart, which doubles whenever they fill the array. */
typedef struct {
    milestone points[MAX_POINTS + 1]; /* with times since the first, without the gaps */
    size_t count;
    int64_t spacing, began, latest, gaps;
    milestone last;
} timeline;

static void thin_out(timeline *line)
{
    size_t kept = 1;
    line->spacing = 2 * line->spacing + 1;
    for (size_t i = 1; i < line->count; i++)
        if (line->points[i].time - line->points[kept - 1].time >= line->spacing)
            line->points[kept++] = line->points[i];
    line->count = kept;
}

static void add_point(void *arg, milestone reached)
{
    timeline *line = arg;
    int64_t step = line->count ? reached.time - line->latest : 0;
    line->began = line->count ? line->began : reached.time;
    line->latest = reached.time;
    line->gaps += step > LONGEST_GAP;
    reached.time = line->last.time + (step > LONGEST_GAP ? 0 : step);
    line->last = reached;
    while (line->count == MAX_POINTS)
        thin_out(line);
    if (!line->count || reached.time - line->points[line->count - 1].time >= line->spacing)
        line->points[line->count++] = reached;
}

/* The step of an axis: the least of 1, 2, 5, 10 and so on that covers `span` in six steps. */
static int64_t step_for(int64_t span)
{
    for (int64_t power = 1;; power *= 10)
        for (const char *digit = "\1\2\5"; *digit; digit++)
            if (6 * power * *digit >= span)
                return power * *digit;
}

static void add_axes(strbuf *to, int64_t duration, int64_t rows)
{
    static const struct {
        int64_t ms;
        const char *name;
    } units[] = {{3600000, "h"}, {60000, "min"}, {1000, "s"}, {1, "ms"}};
    size_t unit = 0;
    while (units[unit].ms > 1 && duration < 3 * units[unit].ms)
        unit++;
    int64_t ms = units[unit].ms;
    for (int64_t at = 0; at * ms <= duration; at += step_for(duration / ms))
        strbuf_printf(to, "<text x=%lld y=%d text-anchor=middle>%lld %s</text>",
                      (long long)(at * ms * WIDTH / duration), HEIGHT + BELOW - 8, (long long)at, units[unit].name);
    for (int64_t at = 0; at <= rows; at += step_for(rows)) {
        long long y = HEIGHT - at * HEIGHT / rows;
        strbuf_printf(to, "<path class=grid d=\"M0 %lldH%d\"/><text x=-8 y=%lld text-anchor=end>", y, WIDTH, y + 4);
        html_number(to, at);
        strbuf_add_string(to, "</text>");
    }
}

/* In steps, since the counts stand still between two commits. */
static void add_area(strbuf *to, const timeline *line, bool of_failed, int64_t duration, int64_t rows)
{
    strbuf_printf(to, "<path class=%s d=\"M0 %d", of_failed ? "broken" : "ok", HEIGHT);
    for (const milestone *each = line->points; each < line->points + line->count; each++)
        strbuf_printf(to, "H%.1fV%.1f", (double)each->time * WIDTH / (double)duration,
                      HEIGHT - (double)(of_failed ? each->failed : each->finished) * HEIGHT / (double)rows);
    strbuf_printf(to, "H%dV%dZ\"/>", WIDTH, HEIGHT);
}

static void add_date(strbuf *to, const char *before, int64_t ms)
{
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&(time_t){ms / 1000}, &parts))
        strftime(text, sizeof text, "%F %T", &parts);
    strbuf_printf(to, "%s %s", before, text);
}

void html_chart(strbuf *to, store *store)
{
    timeline *line = allocate(sizeof *line);
    store_each_milestone(store, add_point, line);
    strbuf_add_string(to, "<h2>Progress</h2>");
    if (!line->count) {
        strbuf_add_string(to, "<p class=note>The job has no record of its progress.</p>");
        free(line);
        return;
    }
    line->points[line->count++] = line->last;
    int64_t duration = line->last.time + line->last.time / 100 + 1; /* so that the last step shows */
    int64_t rows = store_totals(store).rows;
    rows = rows ? rows : 1;
    strbuf_printf(to, "<svg viewBox=\"%d %d %d %d\" role=img aria-label=\"Finished and failed rows over time\">", -LEFT,
                  -TOP, LEFT + WIDTH + RIGHT, TOP + HEIGHT + BELOW);
    add_axes(to, duration, rows);
    add_area(to, line, false, duration, rows);
    add_area(to, line, true, duration, rows);
    strbuf_add_string(to,
                      "</svg><p class=note><i class=ok></i> finished rows, <i class=broken></i> and those that failed");
    add_date(to, ", from", line->began);
    add_date(to, " to", line->latest);
    strbuf_printf(to, " UTC.%s</p>", line->gaps ? " Pauses of more than 15 minutes are left out." : "");
    free(line);
}
