#include "model/link.h"

#include <stdlib.h>

void outlinks_free(outlinks *old)
{
    for (size_t i = 0; i < old->count; i++) {
        free(old->targets[i].url);
        free(old->targets[i].host);
    }
    free(old->targets);
    free(old->anchors);
    *old = (outlinks){0};
}
