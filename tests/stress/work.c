/* Scenes for tasks: bare ones, and those of groups, pools and work queues. */
#include "stress.h"

enum { FAILURE = 7 };

typedef struct tree {
    weft_waitgroup unfinished;
    ledger books;
} tree;

static void finish_branch(void *arg)
{
    weft_waitgroup_done(&((tree *)arg)->unfinished);
}

static void sprout(player *self, weft_ctx *ctx);

TASK(branch)
{
    player self = ledger_end(arg);
    tree *plant = self.shared;
    EXPECT_OK(weft_defer(finish_branch, plant));
    weft_ctx *own = weft_ctx_with_timeout(ctx, roll(&self, 5000) * WEFT_US);
    entry *callback = roll(&self, 4) ? NULL : ledger_issue(&plant->books, &self);
    weft_hook *hook = callback ? weft_ctx_on_cancel(own, end_entry, callback) : NULL;
    for (int children = roll(&self, 4); children; children--) {
        sprout(&self, roll(&self, 2) ? own : NULL);
        misbehave(&self);
    }
    weft_ctx_free(own);
    if (callback)
        callback->accepted = !weft_hook_free(hook);
    return 0;
}

static void sprout(player *self, weft_ctx *ctx)
{
    tree *plant = self->shared;
    entry *line = ledger_issue(&plant->books, self);
    if (!line)
        return;
    weft_task_options options = {.stack_size = roll(self, 4) ? 0 : 512 << 10};
    weft_waitgroup_add(&plant->unfinished, 1);
    line->accepted = (roll(self, 4) ? weft_go_with : weft_run_with)(ctx, branch, line, &options) == 0;
    if (!line->accepted)
        finish_branch(plant);
}

void grow_tree(player *self)
{
    tree plant = {0};
    player gardener = understudy(self, 0, &plant);
    for (int roots = 1 + roll(self, 100); roots; roots--)
        sprout(&gardener, NULL);
    for (bool done = false; !done;) {
        weft_ctx *ctx = fickle_ctx(self);
        done = succeeded(weft_waitgroup_wait(ctx, &plant.unfinished), ctx);
    }
    ledger_check(&plant.books);
}

/* What the tasks of a group, a pool or a queue share. */
typedef struct site {
    weft_group *group;
    weft_pool *pool;
    weft_queue *queue;
    int limit;
    gauge running;
    atomic_int failures, states;
    ledger books;
} site;

static void labour(player *self)
{
    site *work = self->shared;
    gauge_enter(&work->running);
    misbehave(self);
    gauge_leave(&work->running);
}

static void check_site(site *work)
{
    EXPECT_LE(work->running.peak, work->limit);
    ledger_check(&work->books);
}

static bool add_to_group(player *self);

TASK(group_task)
{
    player self = ledger_end(arg);
    site *work = self.shared;
    labour(&self);
    if (roll(&self, 3) == 0)
        add_to_group(&self);
    if (roll(&self, LEDGER_SIZE))
        return 0;
    work->failures++;
    return FAILURE;
}

static bool add_to_group(player *self)
{
    site *work = self->shared;
    entry *line = ledger_issue(&work->books, self);
    if (line)
        line->accepted = (roll(self, 4) ? weft_group_go : weft_group_try_go)(work->group, group_task, line) == 0;
    return line != NULL;
}

static void fill_group(player *self)
{
    while (add_to_group(self))
        misbehave(self);
}

void run_group(player *self)
{
    site work = {.limit = 1 + roll(self, 8)};
    weft_ctx *parent = roll(self, 4) ? NULL : fickle_ctx(self);
    work.group = weft_group_new(parent, (size_t)work.limit);
    play(self, 1 + roll(self, 4), fill_group, &work);
    int result = weft_group_wait(work.group);
    if (result || work.failures)
        EXPECT_EQ(result, work.failures ? FAILURE : weft_ctx_err(parent));
    check_site(&work);
    weft_group_free(work.group);
    weft_ctx_free(parent);
}

static bool add_to_pool(player *self);

TASK(pool_task)
{
    player self = ledger_end(arg);
    site *work = self.shared;
    EXPECT(weft_pool_worker_state() == work);
    labour(&self);
    if (roll(&self, 3) == 0)
        add_to_pool(&self);
    if (roll(&self, 20) == 0) {
        work->failures++;
        weft_panic("on purpose");
    }
    return 0;
}

static bool add_to_pool(player *self)
{
    site *work = self->shared;
    entry *line = ledger_issue(&work->books, self);
    if (!line)
        return false;
    weft_ctx *ctx = fickle_ctx(self);
    weft_future *future = NULL;
    int result = roll(self, 4) == 0
                     ? weft_pool_submit_future(ctx, work->pool, pool_task, line, &future)
                     : (roll(self, 4) ? weft_pool_submit : weft_pool_try_submit)(ctx, work->pool, pool_task, line);
    line->accepted = !result;
    if (future && weft_future_wait(ctx, future) == 0)
        EXPECT_EQ(line->ended, 1);
    weft_future_free(future);
    weft_ctx_free(ctx);
    return true;
}

static void fill_pool(player *self)
{
    site *work = self->shared;
    while (add_to_pool(self)) {
        int choice = roll(self, 100);
        if (choice < 3)
            EXPECT_OK(weft_pool_resize(work->pool, 1 + (size_t)roll(self, work->limit)));
        if (choice == 3)
            weft_pool_close(work->pool);
        misbehave(self);
        if (choice == 3)
            weft_pool_reopen(work->pool);
    }
}

static void *make_state(void *user)
{
    ((site *)user)->states++;
    weft_yield();
    return user;
}

static void destroy_state(void *state, void *user)
{
    EXPECT(state == user);
    weft_yield();
    ((site *)user)->states--;
}

static void forgive_panic(const char *message, void *arg, void *user)
{
    (void)message;
    EXPECT_EQ(((entry *)arg)->ended, 1);
    ((site *)user)->failures--;
}

void run_pool(player *self)
{
    site work = {.limit = 1 + roll(self, 8)};
    weft_pool_options options = {
        .workers = (size_t)work.limit,
        .on_panic = forgive_panic,
        .worker_init = make_state,
        .worker_destroy = destroy_state,
        .user = &work,
    };
    options.queue = (size_t)roll(self, 3) * 4;
    options.max_blocked = (size_t)roll(self, 3);
    options.submit_timeout = roll(self, 3) * 100 * WEFT_US;
    options.task_timeout = roll(self, 3) * 100 * WEFT_US;
    options.idle_timeout = roll(self, 3) * 50 * WEFT_US;
    work.pool = weft_pool_new(&options);
    play(self, 1 + roll(self, 4), fill_pool, &work);
    if (roll(self, 2)) {
        EXPECT_OK(weft_pool_wait(NULL, work.pool));
        weft_pool_counters counters;
        weft_pool_get_counters(work.pool, &counters);
        EXPECT_EQ(counters.completed + counters.refused, LEDGER_SIZE);
    }
    weft_pool_free(work.pool);
    EXPECT_EQ(work.states, 0);
    EXPECT_EQ(work.failures, 0);
    check_site(&work);
}

static bool add_to_queue(player *self)
{
    site *work = self->shared;
    entry *line = ledger_issue(&work->books, self);
    if (!line)
        return false;
    char key[] = {(char)('a' + roll(self, 20)), '\0'};
    weft_ctx *ctx = fickle_ctx(self);
    line->accepted = weft_queue_add(ctx, work->queue, key, line) == 0;
    weft_ctx_free(ctx);
    return true;
}

static int handle_item(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)ctx;
    entry *line = item->arg;
    player self = {.seed = line->seed, .shared = user};
    EXPECT_EQ(line->ended, 0);
    labour(&self);
    if (roll(&self, 4) == 0)
        add_to_queue(&self);
    int verdict = roll(&self, 10);
    line->seed = self.seed;
    if (verdict == 0)
        return weft_item_move(item, "elsewhere");
    return verdict < 3 ? weft_item_retry(item, FAILURE) : 0;
}

static void finish_item(const weft_item *item, int result, void *user)
{
    (void)result;
    (void)user;
    ledger_end(item->arg);
}

static void fill_queue(player *self)
{
    while (add_to_queue(self))
        misbehave(self);
}

void run_queue(player *self)
{
    site work = {.limit = 1 + roll(self, 8)};
    weft_queue_options options = {
        .handle = handle_item,
        .finish = finish_item,
        .user = &work,
        .concurrency = (size_t)work.limit,
        .backoff = 50 * WEFT_US,
    };
    options.key_concurrency = (size_t)roll(self, 3);
    options.capacity = (size_t)roll(self, 3) * 8;
    weft_ctx *parent = roll(self, 4) ? NULL : fickle_ctx(self);
    work.queue = weft_queue_new(parent, &options);
    play(self, 1 + roll(self, 4), fill_queue, &work);
    weft_queue_close(work.queue);
    int result = roll(self, 2) ? weft_queue_wait(NULL, work.queue) : 0;
    weft_queue_free(work.queue);
    succeeded(result, parent);
    check_site(&work);
}
