#include "model/result.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[OUTCOME_COUNT] = {"pending", "ok", "broken", "unverified", "skipped", "invalid"};

const char *outcome_name(outcome which)
{
    return names[which];
}

outcome outcome_named(const char *name)
{
    for (int which = 0; name && which < OUTCOME_COUNT; which++)
        if (strcmp(name, names[which]) == 0)
            return (outcome)which;
    return OUTCOME_PENDING;
}

bool outcome_is_failure(outcome which)
{
    return which == OUTCOME_BROKEN || which == OUTCOME_UNVERIFIED || which == OUTCOME_INVALID;
}

void result_clear(result *owned)
{
    free(owned->final_url);
    free(owned->content_type);
    free(owned->cause);
    free(owned->error);
    free(owned->path);
    free(owned->sha256);
    free(owned->etag);
    free(owned->last_modified);
    free(owned->details);
    free(owned->body);
    *owned = (result){0};
}
