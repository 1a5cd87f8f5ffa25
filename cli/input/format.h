/* Detects the format of a list. */
#ifndef WEFT_CLI_INPUT_FORMAT_H
#define WEFT_CLI_INPUT_FORMAT_H

#include "input/reader.h"

/** Settles `format` from the options, the file's name and its first line. Returns false as a format's start() does. */
bool choose_format(input *in);

/** Applies --input-format, and returns false if it names no format. */
bool set_named_format(input *in, const char *name);

#endif
