/* Whether sending a request again could do its work twice. weft retry has only the stored result to go by, so a result
 * never looks unsent if any attempt or hop of its request was sent. */
#ifndef WEFT_CLI_HTTP_RESEND_H
#define WEFT_CLI_HTTP_RESEND_H

#include "model/result.h"

bool method_is_idempotent(const char *method);

/** Whether a failure with this cause comes before the first byte of a request. */
bool cause_precedes_sending(const char *cause);

/** Whether the request that came to this may have reached a server. */
bool result_may_be_sent(const result *result);

/** For a request that was sent before it came to `result`: makes result_may_be_sent() say so. */
void result_mark_sent(result *result);

/** The result for a request that was sent, and must not stay pending although the run cannot finish it. */
result result_of_stop(void);

#endif
