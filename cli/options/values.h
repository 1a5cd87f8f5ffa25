/* Parsers for the values of options. Each stores what `value` says in `*field` and returns NULL, or says what it
 * expected. */
#ifndef WEFT_CLI_OPTIONS_VALUES_H
#define WEFT_CLI_OPTIONS_VALUES_H

#include "options/settings.h"

typedef const char *value_parser(void *field, strview value);

value_parser parse_nothing;       /* for an option that stands for others */
value_parser parse_flag;          /* bool */
value_parser parse_yes;           /* preference */
value_parser parse_no;            /* preference */
value_parser parse_text;          /* const char * */
value_parser parse_line;          /* const char *, without line breaks */
value_parser parse_method;        /* const char * */
value_parser parse_proxy;         /* const char * */
value_parser parse_bytes;         /* strview */
value_parser parse_count;         /* size_t, from 0 */
value_parser parse_positive;      /* size_t, from 1 */
value_parser parse_rate;          /* double, a second */
value_parser parse_duration;      /* weft_duration; 0 is WEFT_FOREVER */
value_parser parse_size;          /* int64_t; 0 is INT64_MAX */
value_parser parse_statuses;      /* status_set */
value_parser parse_format;        /* output_format */
value_parser parse_header;        /* text_list */
value_parser parse_host_header;   /* text_list */
value_parser parse_header_column; /* text_list */
value_parser parse_header_names;  /* text_list */
value_parser parse_media_types;   /* const char * */
value_parser parse_next;          /* const char * */
value_parser parse_cursor;        /* const char * */
value_parser parse_resolve;       /* text_list */
value_parser parse_ranges;        /* address_ranges */
value_parser parse_number;        /* int64_t, from 0 */
value_parser parse_list;          /* text_list */
value_parser parse_pattern;       /* text_list */
value_parser parse_host;          /* text_list */

void text_list_add(text_list *list, const char *text);

#endif
