/* Loads the weft-posix that its argument names, too late to come before libc. */
#include <dlfcn.h>
#include <weft/posix.h>

static int succeed(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    return 0;
}

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    __typeof__(weft_posix_call) *call = library ? (__typeof__(call))dlsym(library, "weft_posix_call") : NULL;
    return call ? call(NULL, succeed, NULL) : 1;
}
