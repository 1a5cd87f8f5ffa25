/* Tasks that wait at the gate `arg`, a few calls deep, in code that is built in other ways. */
#ifndef TESTS_INSPECT_CALLERS_H
#define TESTS_INSPECT_CALLERS_H

#include "output.h"

#ifdef __cplusplus
extern "C" {
#endif

int unoptimised_task(weft_ctx *ctx, void *arg);
int cpp_task(weft_ctx *ctx, void *arg);

#ifdef __cplusplus
}
#endif

#endif
