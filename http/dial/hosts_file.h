/* An index of /etc/hosts, which may block a million names. */
#ifndef WEFT_HTTP_DIAL_HOSTS_FILE_H
#define WEFT_HTTP_DIAL_HOSTS_FILE_H

#include "dial/names.h"

typedef struct weft__hosts weft__hosts;

/** Takes `text`, whatever the result. Returns NULL without memory. */
weft__hosts *weft__hosts_parse(char *text);
void weft__hosts_free(weft__hosts *hosts);

/** Sets the addresses and their count, if the file has `name`. */
bool weft__hosts_get(const weft__hosts *hosts, const char *name, weft_resolved *found);

#endif
