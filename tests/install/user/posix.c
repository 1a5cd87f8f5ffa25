/* Calls nothing of weft-posix, nor any function that it defines: the shared library posix_library.c does. */
#include <stdio.h>
#include <weft/weft.h>

void nap_in_library(void);

static int nap(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    nap_in_library();
    return 0;
}

int main(void)
{
    weft_set_procs(2);
    weft_run(NULL, nap, NULL);
    weft_stats stats;
    weft_get_stats(&stats);
    puts(stats.handoffs ? "gave way" : "blocked");
    return 0;
}
