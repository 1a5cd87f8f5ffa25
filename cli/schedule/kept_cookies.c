/* In a shared job, a request that is redirected to another host goes there through the store, which never holds a
 * cookie. Its jar stays here, for when this worker claims the request again. */
#include "schedule/state.h"

#include "base/memory.h"

enum { SLOTS = 16384 }; /* Bounds the memory. A request whose slot a later one takes goes on without its cookies. */

void cookies_keep(scheduler *self, request *request)
{
    if (!request->cookies)
        return;
    if (!self->kept_jars)
        self->kept_jars = allocate(SLOTS * sizeof *self->kept_jars);
    struct kept_jar *slot = &self->kept_jars[request->id.request % SLOTS];
    weft_cookies_free(slot->cookies);
    *slot = (struct kept_jar){request->id.request, request->cookies};
    request->cookies = NULL;
}

void cookies_restore(scheduler *self, request *request)
{
    struct kept_jar *slot = self->kept_jars ? &self->kept_jars[request->id.request % SLOTS] : NULL;
    if (!slot || slot->request != request->id.request || !request->progress.redirects)
        return;
    request->cookies = slot->cookies;
    *slot = (struct kept_jar){0};
}

void cookies_free(scheduler *self)
{
    for (size_t i = 0; self->kept_jars && i < SLOTS; i++)
        weft_cookies_free(self->kept_jars[i].cookies);
    free(self->kept_jars);
}
