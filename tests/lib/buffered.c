#include "support/actor.h"
#include "support/reader_model.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

SINGLE_TEST(a_reader_agrees_with_its_model)
{
    static char stream[30000];
    for (uint64_t round = 0; round < (uint64_t)scaled(400); round++) {
        uint64_t seed = round;
        size_t size = random_below(&seed, round % 4 ? 200 : sizeof stream);
        uint32_t rarity = round % 8 ? 5 : 5000;
        for (size_t i = 0; i < size; i++)
            stream[i] = random_below(&seed, rarity) < 4 ? "\r\nb\0"[random_below(&seed, 4)] : 'a';
        check_reader(stream, size, seed);
    }
}

typedef struct sink {
    char bytes[1 << 16];
    size_t size;
    uint64_t seed;
} sink;

static int take_some(weft_ctx *ctx, void *user, const void *data, size_t size, size_t *written)
{
    (void)ctx;
    sink *self = user;
    bool interrupted = random_below(&self->seed, 3) == 0;
    *written = interrupted ? random_below(&self->seed, (uint32_t)size + 1) : size;
    memcpy(self->bytes + self->size, data, *written);
    self->size += *written;
    return interrupted ? WEFT_ECANCELED : 0;
}

SINGLE_TEST(an_interrupted_writer_neither_loses_nor_repeats)
{
    static sink out;
    static char text[sizeof out.bytes];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)(1 + i % 127);
    for (int round = 0; round < scaled(300); round++) {
        out.size = 0;
        weft_writer *writer = weft_writer_new_custom(take_some, &out, random_below(&out.seed, 100));
        size_t taken = 0;
        for (int call = 0; call < 100; call++) {
            size_t size = random_below(&out.seed, call % 5 ? 20 : 300), written = 0;
            int err;
            if (random_below(&out.seed, 2))
                err = weft_writer_write(NULL, writer, text + taken, size, &written);
            else if (!(err = weft_writer_printf(NULL, writer, "%.*s", (int)size, text + taken)))
                written = size;
            EXPECT(err ? err == WEFT_ECANCELED : written == size);
            taken += written;
            EXPECT_EQ(out.size + weft_writer_buffered(writer), taken);
        }
        while (weft_writer_flush(NULL, writer))
            continue;
        EXPECT(out.size == taken && !memcmp(out.bytes, text, taken));
        weft_writer_free(writer);
    }
}

static void expect_a_time_out_to_lose_nothing(weft_reader *reader, weft_writer *writer)
{
    char *line;
    EXPECT_OK(weft_writer_printf(NULL, writer, "one\r\ntw"));
    EXPECT_EQ(weft_writer_buffered(writer), 7);
    EXPECT_OK(weft_writer_flush(NULL, writer));
    const char *peeked;
    EXPECT_OK(weft_reader_peek(NULL, reader, 7, &peeked));
    weft_ctx *cancelled = cancelled_ctx(), *brief = brief_ctx();
    EXPECT_EQ(weft_reader_line(cancelled, reader, &line, NULL), WEFT_ECANCELED);
    EXPECT_EQ(weft_writer_write(cancelled, writer, "x", 1, NULL), WEFT_ECANCELED);
    EXPECT_OK(weft_reader_line(NULL, reader, &line, NULL));
    EXPECT_STR(line, "one");
    EXPECT_EQ(weft_reader_line(brief, reader, &line, NULL), WEFT_EDEADLINE);
    EXPECT_OK(weft_writer_write(NULL, writer, "o\n", 2, NULL));
    EXPECT_OK(weft_writer_flush(NULL, writer));
    EXPECT_OK(weft_reader_line(NULL, reader, &line, NULL));
    EXPECT_STR(line, "two");
    weft_ctx_free(cancelled);
    weft_ctx_free(brief);
    weft_reader_free(reader);
    weft_writer_free(writer);
}

TASK(use_a_socket)
{
    weft_socket *listener, *client, *server;
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    EXPECT_OK(weft_socket_local_address(listener, address));
    EXPECT_OK(weft_socket_dial(NULL, address, &client));
    EXPECT_OK(weft_socket_accept(NULL, listener, &server));
    expect_a_time_out_to_lose_nothing(weft_reader_new(server, 0), weft_writer_new(client, 0));
    weft_socket_free(client);
    weft_socket_free(server);
    weft_socket_free(listener);
    return 0;
}

TEST(over_a_socket)
{
    use_a_socket(NULL, NULL);
}

SINGLE_TEST(over_a_simulated_socket)
{
    EXPECT_OK(weft_sim(use_a_socket, NULL, &(weft_sim_options){.runs = (size_t)scaled(100)}));
}

TEST(over_a_pipe)
{
    for (int flags = 0; flags <= O_NONBLOCK; flags += O_NONBLOCK) {
        int ends[2];
        EXPECT_OK(pipe2(ends, flags));
        expect_a_time_out_to_lose_nothing(weft_reader_new_fd(ends[0], 0), weft_writer_new_fd(ends[1], 0));
        EXPECT_EQ(fcntl(ends[0], F_GETFL) & O_NONBLOCK, flags);
        weft_reader *backwards = weft_reader_new_fd(ends[1], 0);
        EXPECT_EQ(weft_reader_exact(NULL, backwards, NULL, 1), -EBADF);
        weft_reader_free(backwards);
        close(ends[0]);
        close(ends[1]);
    }
}

TEST(a_full_blocking_descriptor_obeys_the_context_and_a_broken_one_raises_no_signal)
{
    static char large[4 << 20];
    signal(SIGPIPE, SIG_DFL);
    for (int is_pipe = 0; is_pipe < 2; is_pipe++) {
        int ends[2];
        EXPECT_OK(is_pipe ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
        weft_writer *writer = weft_writer_new_fd(ends[1], 0);
        weft_ctx *brief = brief_ctx();
        size_t written;
        EXPECT_EQ(weft_writer_write(brief, writer, large, sizeof large, &written), WEFT_EDEADLINE);
        EXPECT_LT(written, sizeof large);
        weft_ctx_free(brief);
        close(ends[0]);
        int err = weft_writer_write(NULL, writer, large, sizeof large, NULL);
        EXPECT(err == -EPIPE || (!is_pipe && err == -ECONNRESET));
        EXPECT_EQ(weft_writer_flush(NULL, writer), err);
        weft_writer_free(writer);
        close(ends[1]);
    }
}

TEST(an_endless_line_is_refused_at_the_default_limit)
{
    int fd = open("/dev/zero", O_RDONLY);
    weft_reader *reader = weft_reader_new_fd(fd, 0);
    char *line;
    EXPECT_EQ(weft_reader_line(NULL, reader, &line, NULL), -EMSGSIZE);
    EXPECT_EQ(weft_reader_buffered(reader), 1 << 20);
    weft_reader_free(reader);
    close(fd);
}
