/* Usage: redis_on_poll HOST PORT
 * hiredis in its non-blocking mode, with weft_poll() for the waits. A waiting fiber then has no thread, so thousands
 * can wait at once. Here each client waits for a job of its own, and the last waits in vain until its deadline. */
#include <hiredis/hiredis.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { CLIENTS = 200, REDIS_FAILED = 1 };

static const char *host;
static int port;

static int wait_for(weft_ctx *ctx, const redisContext *redis, short event)
{
    int ready = weft_poll(ctx, &(struct pollfd){.fd = redis->fd, .events = event}, 1);
    return ready < 0 ? ready : 0;
}

/* Sends what has been appended, and waits for one reply. After an error the connection is of no further use. */
static int get_reply(weft_ctx *ctx, redisContext *redis, redisReply **reply)
{
    int err = 0;
    for (int done = 0; !done;)
        if ((err = wait_for(ctx, redis, POLLOUT)) || redisBufferWrite(redis, &done) != REDIS_OK)
            return err ? err : REDIS_FAILED;
    void *next = NULL;
    while (redisGetReplyFromReader(redis, &next) == REDIS_OK && !next)
        if ((err = wait_for(ctx, redis, POLLIN)) || redisBufferRead(redis) != REDIS_OK)
            break;
    *reply = next;
    return next ? 0 : err ? err : REDIS_FAILED;
}

/* Runs one command, whose format takes a number, on a connection of its own. */
static int run_command(weft_ctx *ctx, const char *format, int number)
{
    redisContext *redis = redisConnectNonBlock(host, port);
    if (!redis)
        return -ENOMEM;
    redisReply *reply = NULL;
    int err = redis->err || redisAppendCommand(redis, format, number) ? REDIS_FAILED : get_reply(ctx, redis, &reply);
    if (reply && reply->type == REDIS_REPLY_ERROR)
        err = REDIS_FAILED;
    if (err == REDIS_FAILED)
        fprintf(stderr, "redis: %s\n", reply ? reply->str : redis->errstr);
    freeReplyObject(reply);
    redisFree(redis);
    return err;
}

static int take_job(weft_ctx *ctx, void *arg)
{
    static atomic_int clients;
    (void)arg;
    return run_command(ctx, "BLPOP weft-example:%d 0", clients++);
}

static int give_jobs(weft_ctx *ctx, void *arg)
{
    (void)arg;
    int err = 0;
    for (int i = 0; i < CLIENTS && !err; i++)
        err = run_command(ctx, "RPUSH weft-example:%d job", i);
    return err;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: redis_on_poll HOST PORT\n");
        return 1;
    }
    host = argv[1];
    port = (int)strtol(argv[2], NULL, 10);

    weft_group *group = weft_group_new(NULL, 0);
    if (!group)
        return 1;
    int err = 0;
    for (int i = 0; i <= CLIENTS && !err; i++)
        err = weft_group_go(group, i < CLIENTS ? take_job : give_jobs, NULL);
    int result = weft_group_wait(group);
    weft_group_free(group);
    if (err || result)
        return 1;
    printf("%d clients got their jobs\n", CLIENTS);

    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 50 * WEFT_MS);
    printf("one more: %s\n", weft_strerror(take_job(ctx, NULL)));
    weft_ctx_free(ctx);
    return 0;
}
