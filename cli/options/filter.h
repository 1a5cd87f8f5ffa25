/* --outcome, --host and --cause, which choose among a job's rows. A row must match one value of each that is given. */
#ifndef WEFT_CLI_OPTIONS_FILTER_H
#define WEFT_CLI_OPTIONS_FILTER_H

#include "model/result.h"
#include "options/values.h"

value_parser parse_outcomes;    /* unsigned, with a bit for each */
value_parser parse_host_filter; /* host_patterns */

bool filter_is_given(const settings *settings);

/** `url` is the row's, as given or cleaned. */
bool filter_takes(const settings *settings, const char *url, const result *result);

/** Says that none of these `rows` matches. */
void filter_say_no_match(const char *rows);

#endif
