/* The last stage: it prints records that have been committed, and the progress bar, so that a slow reader of the output
 * holds up the writer only when two batches are waiting. */
#ifndef WEFT_CLI_RUN_PRINTER_H
#define WEFT_CLI_RUN_PRINTER_H

#include "base/stop.h"
#include "report/progress.h"

typedef struct {
    stopper *stop;
    weft_queue *queue;
    progress *bar;
    bool *has_failed;
    weft_chan *chunks;
    weft_waitgroup running;
} printer;

/** Borrows its arguments until printer_end(). Nothing is printed once `*has_failed` is set, which the printer does. */
void printer_start(printer *self, stopper *stop, weft_queue *queue, progress *bar, bool *has_failed);

/** Takes `records`. May wait. */
void printer_send(printer *self, strbuf records, standing now);

/** Waits until everything is printed. */
void printer_end(printer *self);

#endif
