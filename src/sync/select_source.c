/* A select that has sources among its cases. Every source starts as if it were ready, so such a select comes here
 * before it waits. */
#include "sync/select.h"

weft_chan weft__ready_source = {.closed = true}, weft__idle_source;

static bool is_source(const weft_case *each)
{
    return each->chan == &weft__ready_source || each->chan == &weft__idle_source;
}

static bool probe(weft_case *each)
{
    each->err = weft__source_of(each)->probe(each);
    each->chan = each->err == WEFT_EAGAIN ? &weft__idle_source : &weft__ready_source;
    return each->err != WEFT_EAGAIN;
}

/* The first random choice included sources that may not be ready. Choosing again only if it hit one of those keeps the
 * chances of the ready cases equal. */
static int select_held(weft_ctx *ctx, weft_case *cases, size_t n, int first, bool waits)
{
    if (probe(&cases[first]))
        return first;
    for (size_t probed = (size_t)first;; probed = n) {
        for (size_t i = 0; i < n; i++)
            if (i != probed && is_source(&cases[i]))
                probe(&cases[i]);
        int result = weft__select_try(cases, n, waits);
        if (result == WEFT_EAGAIN && waits)
            result = weft__select_wait(ctx, cases, n, (weft__purpose){0}, WEFT_FOREVER);
        if (result != WEFT_EAGAIN || !waits || (result = weft__ctx_err(ctx)))
            return result;
    }
}

int weft__select_with_sources(weft_ctx *ctx, weft_case *cases, size_t n, int first, bool waits)
{
    weft__ctx_hold(ctx);
    for (weft_case *each = cases; each < cases + n; each++)
        if (is_source(each) && weft__source_of(each)->hold)
            weft__source_of(each)->hold(each);
    int result = select_held(ctx, cases, n, first, waits);
    for (weft_case *each = cases; each < cases + n; each++) {
        if (!is_source(each))
            continue;
        each->chan = &weft__ready_source;
        if (weft__source_of(each)->drop)
            weft__source_of(each)->drop(each);
    }
    weft__ctx_drop(ctx);
    return result;
}
