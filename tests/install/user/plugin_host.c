/* A C program that loads a C++ plug-in, and counts the tasks that get another's exception from it.
 * Usage: plugin_host PLUGIN first | later | fiber, which says when and where it is loaded. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

enum { TASKS = 50 };

static long (*rethrow_after)(void (*wait)(void), long number);
static atomic_long numbers, mistakes;

static void nap(void)
{
    weft_sleep(NULL, WEFT_MS);
    weft_yield();
}

static int use_plugin(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    long mine = ++numbers;
    mistakes += rethrow_after(nap, mine) != mine;
    return 0;
}

static int load(weft_ctx *ctx, void *path)
{
    (void)ctx;
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    rethrow_after = plugin ? (long (*)(void (*)(void), long))dlsym(plugin, "rethrow_after") : NULL;
    return !rethrow_after;
}

static int load_and_use(weft_ctx *ctx, void *path)
{
    if (load(ctx, path))
        return 1;
    weft_group *group = weft_group_new(ctx, 0);
    for (int i = 0; i < TASKS; i++)
        weft_group_go(group, use_plugin, NULL);
    int err = weft_group_wait(group);
    weft_group_free(group);
    return err;
}

static int start_a_thread(weft_ctx *ctx, void *arg)
{
    (void)arg;
    return weft_sleep(ctx, WEFT_MS);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    if (strcmp(argv[2], "first") != 0)
        weft_run(NULL, start_a_thread, NULL);
    int err = strcmp(argv[2], "fiber") == 0 ? weft_run(NULL, load_and_use, argv[1]) : load_and_use(NULL, argv[1]);
    printf("%ld mistakes\n", (long)mistakes);
    return err != 0;
}
