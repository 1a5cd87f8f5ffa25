/* The --url option: a URL with {column} in the places that a row fills. */
#ifndef WEFT_CLI_INPUT_TEMPLATE_H
#define WEFT_CLI_INPUT_TEMPLATE_H

#include "base/strbuf.h"

typedef struct {
    strview before; /* the fixed text that leads up to it */
    char *name;
    bool verbatim; /* {+name} */
    size_t column; /* for the reader to fill in */
} template_field;

/** Zeroed is no template. */
typedef struct {
    template_field *fields;
    size_t count;
    const char *tail;
} url_template;

/** `text` must outlive the template. Returns NULL, or what is wrong with it. */
const char *template_parse(url_template *pattern, const char *text);

/** A row's value for `field`, "" if it has none. */
typedef const char *template_lookup(void *row, const template_field *field);

/** Builds the URL in `url`. A value that cannot stand in its place adds a message to `problem`, if that is empty. */
void template_expand(const url_template *pattern, template_lookup *lookup, void *row, strbuf *url, strbuf *problem);

void template_free(url_template *pattern);

#endif
