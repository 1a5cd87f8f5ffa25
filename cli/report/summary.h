/* A job's state, for people. */
#ifndef WEFT_CLI_REPORT_SUMMARY_H
#define WEFT_CLI_REPORT_SUMMARY_H

#include "base/strbuf.h"
#include "store/store.h"

#include <stdio.h>

/** Adds "90 ok, 10 broken". */
void describe_outcomes(strbuf *to, const totals *rows);

/** Prints a line for each cause of failure. */
void print_causes(FILE *out, store *store);

/** Prints what `weft status` shows. */
void print_status(FILE *out, store *store);

#endif
