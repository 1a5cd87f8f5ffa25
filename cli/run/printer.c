#include "run/printer.h"

#include "base/console.h"
#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>
#include <unistd.h>

#define REDRAW_EVERY (80 * WEFT_MS) /* the scheduler's tick; more frequent redraws would show nothing new */

typedef struct {
    strbuf records;
    standing now;
} chunk;

static void print(printer *self, const strbuf *records)
{
    console_status("");
    int err = write_lines(self->stop->output, STDOUT_FILENO, records->data, records->length);
    if (!err)
        return;
    char *reason = formatted("cannot write to standard output: %s",
                             err == WEFT_ECANCELED ? "nothing is reading it" : weft_strerror(err));
    stop_because(self->stop, reason);
    free(reason);
    *self->has_failed = true;
}

static int print_all(weft_ctx *ctx, void *arg)
{
    printer *self = arg;
    weft_time drawn = 0;
    for (chunk next; weft_chan_recv(ctx, self->chunks, &next) == 0; strbuf_free(&next.records)) {
        if (next.records.length && !*self->has_failed)
            print(self, &next.records);
        if (!next.records.length && weft_now() - drawn < REDRAW_EVERY)
            continue;
        progress_show(self->bar, &next.now, self->queue);
        drawn = weft_now();
    }
    console_status("");
    weft_waitgroup_done(&self->running);
    return 0;
}

void printer_start(printer *self, stopper *stop, weft_queue *queue, progress *bar, bool *has_failed)
{
    *self = (printer){stop, queue, bar, has_failed, .chunks = allocated(weft_chan_new(sizeof(chunk), 0))};
    weft_waitgroup_add(&self->running, 1);
    allocated(weft_go_with(NULL, print_all, self, &(weft_task_options){.name = "print"}) == 0 ? self : NULL);
}

void printer_send(printer *self, strbuf records, standing now)
{
    weft_chan_send(NULL, self->chunks, &(chunk){records, now});
}

void printer_end(printer *self)
{
    weft_chan_close(self->chunks);
    weft_waitgroup_wait(NULL, &self->running);
    weft_chan_free(self->chunks);
}
