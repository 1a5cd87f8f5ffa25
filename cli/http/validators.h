/* What RFC 9110 says of validators and ranges, as pure functions. A header that is absent is NULL. */
#ifndef WEFT_CLI_HTTP_VALIDATORS_H
#define WEFT_CLI_HTTP_VALIDATORS_H

#include <stdbool.h>
#include <stdint.h>

/** Whether it is short, printable ASCII, so that it can be stored and sent back as it is. */
bool validator_is_usable(const char *value);

/** The one of these that may stand in If-Range, or NULL. */
const char *strong_validator(const char *etag, const char *last_modified, const char *date);

/** Whether the validators that came from the URL `then` hold for `now`. An ETag outlasts a change of the query, which
 *  is where a signed URL has its signature. */
bool is_same_resource(const char *then, const char *now, bool has_etag);

typedef struct {
    int64_t start, end, total; /**< `end` is past the last byte. */
} byte_range;

/** Returns false unless `header` is a Content-Range of one part within a known total. */
bool parse_content_range(const char *header, byte_range *range);

#endif
