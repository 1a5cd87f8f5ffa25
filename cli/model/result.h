/* The result of a request, and the record that shows it for one row. */
#ifndef WEFT_CLI_MODEL_RESULT_H
#define WEFT_CLI_MODEL_RESULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    OUTCOME_PENDING,
    OUTCOME_OK,
    OUTCOME_BROKEN,
    OUTCOME_UNVERIFIED,
    OUTCOME_SKIPPED,
    OUTCOME_INVALID,
    OUTCOME_COUNT
} outcome;

const char *outcome_name(outcome which);
outcome outcome_named(const char *name);

/** Whether it makes the program's exit status 2. */
bool outcome_is_failure(outcome which);

/** How a request ended. A string that does not apply is NULL. All but the body are valid UTF-8. */
typedef struct {
    outcome outcome;
    int status; /**< 0 without an answer. */
    unsigned attempts;
    int64_t bytes, elapsed_ms;
    char *final_url, *content_type;
    char *cause; /**< One of a few short phrases, to count failures by. */
    char *error; /**< The cause, with its details. */
    char *path, *sha256;
    char *details; /**< Further members of its record, as a JSON object: kept headers, redirects and timings. */
    char *body;
    size_t body_size;
    char *etag, *last_modified; /**< The validators of an ok answer, for a refresh. Records leave them out. */
} result;

/** Frees the strings of a result that owns them, and zeroes it. */
void result_clear(result *owned);

typedef struct {
    const char *url; /**< As given. */
    int64_t line;
    const char *input; /**< The row's other columns, as a JSON object. */
    const result *result;
    const char *referrer; /**< In a crawl, the page that led here, or "" for a start. Otherwise NULL. */
    int64_t page;         /**< With --next, from 1. Otherwise 0. */
} record;

/** Gets records, which are valid during the call. `take` returns false to ask for no more. */
typedef struct {
    bool (*take)(void *arg, const record *row);
    void *arg;
} record_sink;

#endif
