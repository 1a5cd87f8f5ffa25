/* Reads a list into a transcript that a test can compare as text. It has a line for each row,
 *
 *     2 https://a.test/ {"id":"1"}        3 !the URL is empty
 *
 * where "{}" is left out, and ends with "failed: " and the message if the reader failed. */
#ifndef TESTS_INPUT_SUPPORT_H
#define TESTS_INPUT_SUPPORT_H

#include "base/strbuf.h"
#include "input/input.h"
#include "support/test.h"

/** A string literal, with any NULs in it. */
#define BYTES(literal) ((strview){literal, sizeof(literal) - 1})

#define OPTIONS(...) (&(input_options){__VA_ARGS__})

#define NOT_A_URL "!not a URL: it has no scheme and does not start with a host name\n"

/** Opens `content` as a file called `name`, which is gone from the disk on return. */
input *open_list(const char *name, strview content, const input_options *options);

/** Reads to the end and closes. The text lasts until the next transcript. */
const char *transcript(input *in);

const char *read_bytes(const char *name, strview content, const input_options *options);
const char *read_list(const char *name, const char *content, const input_options *options);

/** Reads standard input, to which a byte is written whenever the reader waits. Without `then_close` the pipe stays
 * open, so a row appears only if it was handed over before the reader waited. */
const char *read_slowly(strview content, const char *format, bool then_close);

typedef struct {
    const char *name;
    strview content; /* zeroed for a folder */
} archive_file;

/** `format` and `filter` are libarchive's names; the latter may be NULL. */
void add_archive(strbuf *out, const char *format, const char *filter, const archive_file *files, size_t count);

strview bytes_of(const strbuf *buffer);

/** Appends one gzip member. */
void add_gzipped(strbuf *out, strview content);

void add_repeated(strbuf *out, const char *text, size_t times);

#endif
