/* Saying that work waits for a limit on threads. */
#ifndef WEFT_INSPECT_LIMIT_REPORT_H
#define WEFT_INSPECT_LIMIT_REPORT_H

#include "inspect/text.h"

/* A line that names the limit, if work is waiting for one now. */
void weft__print_limit(weft__text *text);

#endif
