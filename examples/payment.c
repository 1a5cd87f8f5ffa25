/* A shop asks a bank for a payment, and asks again if no reply comes. When it was only the reply that got lost, the
 * bank pays twice. The simulator finds a seed for that; the cure is a bank that knows a payment by its number.
 *
 *     payment         searches for the fault, and then tries the cure under 10,000 seeds
 *     payment SEED    replays one run with the faulty bank, and tells what happens
 *
 * The bank and the shop are ordinary socket code. Only the test at the end knows of the simulator. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { PRICE = 30, SEEDS = 10000 };

typedef struct bank {
    bool remembers; /* the cure */
    weft_mutex lock;
    long last_payment, paid;
} bank;

typedef struct visit {
    bank *bank;
    weft_socket *socket;
} visit;

static bool tells;

static void apply(bank *self, long payment, long amount)
{
    weft_mutex_lock(&self->lock);
    if (!self->remembers || payment > self->last_payment) {
        self->last_payment = payment;
        self->paid += amount;
        if (tells)
            printf("bank: applies payment %ld\n", payment);
    }
    weft_mutex_unlock(&self->lock);
}

/* A request is "NUMBER AMOUNT\n", and the reply "ok\n". */
static int serve_visit(weft_ctx *ctx, void *arg)
{
    visit *self = arg;
    weft_reader *reader = weft_reader_new(self->socket, 0);
    char *line;
    if (reader && weft_reader_until(ctx, reader, "\n", 1, &line, NULL) == 0) {
        long payment = strtol(line, &line, 10);
        apply(self->bank, payment, strtol(line, NULL, 10));
        weft_socket_write(ctx, self->socket, "ok\n", 3, NULL);
    }
    weft_reader_free(reader);
    weft_socket_free(self->socket);
    free(self);
    return 0;
}

/* Serves until `ctx` ends. */
static int run_bank(weft_ctx *ctx, void *arg)
{
    weft_socket *listener, *socket;
    weft_group *visits = weft_group_new(ctx, 0);
    int err = weft_socket_listen(ctx, ":7000", &listener);
    while (!err && !(err = weft_socket_accept(ctx, listener, &socket))) {
        visit *next = malloc(sizeof *next);
        if (next)
            *next = (visit){arg, socket};
        err = next && visits ? weft_group_go(visits, serve_visit, next) : -ENOMEM;
        if (err) {
            weft_socket_free(socket);
            free(next);
        }
    }
    weft_socket_free(listener);
    weft_group_free(visits);
    return err;
}

static int ask_once(weft_ctx *ctx, long payment, long amount)
{
    char text[64];
    size_t count = (size_t)snprintf(text, sizeof text, "%ld %ld\n", payment, amount);
    weft_socket *socket;
    int err = weft_socket_dial(ctx, "bank.example:7000", &socket);
    if (!err)
        err = weft_socket_write(ctx, socket, text, count, NULL);
    if (!err)
        err = weft_socket_read(ctx, socket, text, 1, &count); /* the bank replies only to say yes */
    weft_socket_free(socket);
    return err || count ? err : -ECONNRESET;
}

static int run_shop(weft_ctx *ctx, void *arg)
{
    (void)arg;
    int err = WEFT_EAGAIN;
    for (int attempt = 1; err && attempt <= 5; attempt++) {
        weft_ctx *brief = weft_ctx_with_timeout(ctx, WEFT_SECOND);
        err = ask_once(brief, 1, PRICE);
        weft_ctx_free(brief);
        if (tells)
            printf("shop: attempt %d: %s\n", attempt, err ? weft_strerror(err) : "paid");
    }
    return err;
}

/* The test. The network fails at a fixed moment, and the seed decides how far the payment has come by then. */
static int break_the_network(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_sleep(ctx, 3 * WEFT_MS);
    weft_sim_partition("bank.example", NULL);
    weft_sleep(ctx, 2 * WEFT_SECOND);
    return weft_sim_heal("bank.example", NULL);
}

static int test_one_payment(weft_ctx *ctx, void *remembers)
{
    static bank books; /* the bank may outlive this task by a moment */
    books = (bank){.remembers = *(bool *)remembers};
    weft_ctx *open = weft_ctx_new(ctx);
    int err = weft_sim_go(open, "bank.example", run_bank, &books);
    if (!err)
        err = weft_go(ctx, break_the_network, NULL);
    if (!err)
        err = weft_sim_run(ctx, "shop.example", run_shop, NULL);
    weft_sleep(ctx, 60 * WEFT_SECOND); /* for any request that is still on its way */
    weft_ctx_free(open);
    if (err || books.paid == PRICE)
        return err;
    printf("  paid %ld for %d\n", books.paid, PRICE);
    return 1;
}

int main(int argc, char **argv)
{
    tells = argc > 1;
    if (tells)
        return weft_sim(test_one_payment, &(bool){false}, &(weft_sim_options){.seed = strtoull(argv[1], NULL, 10)}) !=
               0;

    puts("a bank that applies every request:");
    int faulty = weft_sim(test_one_payment, &(bool){false}, &(weft_sim_options){.runs = SEEDS});
    puts("a bank that remembers payments:");
    int cured = weft_sim(test_one_payment, &(bool){true}, &(weft_sim_options){.runs = SEEDS});
    if (!cured)
        printf("  %d seeds pass\n", SEEDS);
    return !faulty || cured;
}
