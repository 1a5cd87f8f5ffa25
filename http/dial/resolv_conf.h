/* The servers and the search list of resolv.conf. c-ares reads the file too, but its search ends at a domain that
 * fails, and it falls back on 127.0.0.1 without a word when it has no descriptor for the file. */
#ifndef WEFT_HTTP_DIAL_RESOLV_CONF_H
#define WEFT_HTTP_DIAL_RESOLV_CONF_H

typedef struct weft__resolv_conf {
    char servers[256];  /**< Between commas. It may be empty. */
    char domains[2048]; /**< Between spaces. */
    int ndots;          /**< A name with so many dots is tried by itself first. */
} weft__resolv_conf;

/** Parses `text`, which it modifies. LOCALDOMAIN and RES_OPTIONS override it. Entries that do not fit are left out. */
void weft__resolv_conf_parse(char *text, weft__resolv_conf *conf);

#endif
