/* Building the message of a hop from the user's headers and the client's own. */
#ifndef WEFT_HTTP_CLIENT_MESSAGE_H
#define WEFT_HTTP_CLIENT_MESSAGE_H

#include "client/client.h"

/* A message, and the memory that it points to. */
typedef struct weft__draft {
    weft__message message;
    weft__header *headers;
    char *authorization, *cookie, *origin;
    char length[24];
    weft__header usual_headers[24];
} weft__draft;

/* Returns 0, -ENOMEM, or -EINVAL with a description. The draft must be freed in any case. */
int weft__draft_init(weft__draft *draft, weft__call *call);
void weft__draft_free(weft__draft *draft);

#endif
