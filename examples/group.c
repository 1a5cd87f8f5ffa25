/* Asks each server named on the command line for a greeting, three at a time. The first error cancels the requests in
 * flight, keeps the rest from starting, and is the group's result. */
#include <stdio.h>
#include <weft/weft.h>

enum { NO_GREETING = 1 };

static int ask(weft_ctx *ctx, void *arg)
{
    const char *address = arg;
    char greeting[64];
    size_t length = 0;
    weft_socket *socket;
    int err = weft_socket_dial(ctx, address, &socket);
    if (!err)
        err = weft_socket_read(ctx, socket, greeting, sizeof greeting, &length);
    weft_socket_free(socket);

    if (err)
        printf("%s: %s\n", address, weft_strerror(err));
    else
        printf("%s: %zu bytes\n", address, length);
    return err || length ? err : NO_GREETING;
}

int main(int argc, char **argv)
{
    weft_group *group = weft_group_new(NULL, 3);
    if (!group)
        return 1;
    for (int i = 1; i < argc; i++) {
        if (weft_group_go(group, ask, argv[i]) != 0)
            break;
    }
    int err = weft_group_wait(group);
    weft_group_free(group);

    if (err)
        printf("failed: %s\n", err == NO_GREETING ? "no greeting" : weft_strerror(err));
    return err != 0;
}
