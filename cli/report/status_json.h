/* What weft status shows, for programs. docs/fetch.md lists the members. */
#ifndef WEFT_CLI_REPORT_STATUS_JSON_H
#define WEFT_CLI_REPORT_STATUS_JSON_H

#include "store/store.h"

#include <stdio.h>

void print_status_json(FILE *out, store *store);

#endif
