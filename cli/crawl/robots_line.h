/* One line of a robots.txt, as people write it. */
#ifndef WEFT_CLI_CRAWL_ROBOTS_LINE_H
#define WEFT_CLI_CRAWL_ROBOTS_LINE_H

#include "base/strview.h"

typedef enum { KEY_OTHER, KEY_AGENT, KEY_ALLOW, KEY_DISALLOW, KEY_DELAY, KEY_SITEMAP } robots_key;

/** `line` has no comment. A key may have one typo in it, and may lack its colon. */
robots_key robots_read_line(const char *line, strview *value);

#endif
