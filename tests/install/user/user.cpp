/* Each task throws through a wait, and sends what it caught. The sum is 42. */
#include <cstdio>
#include <stdexcept>
#include <string>
#include <weft/weft.h>

typedef WEFT_CHAN(int) int_chan;

struct waits_at_its_end {
    ~waits_at_its_end()
    {
        weft_sleep(nullptr, WEFT_MS);
    }
};

static void fail(int depth)
{
    const std::string message(2, 'x');
    const waits_at_its_end guard;
    if (depth > 0)
        fail(depth - 1);
    else
        throw std::runtime_error(message);
}

static int answer(weft_ctx *ctx, void *arg)
{
    int length = 0;
    try {
        fail(3);
    } catch (const std::runtime_error &error) {
        weft_yield();
        length = std::snprintf(nullptr, 0, "%s", error.what());
    }
    return WEFT_SEND(ctx, *static_cast<int_chan *>(arg), &length);
}

int main()
{
    const int tasks = 21;
    int_chan answers;
    if (!WEFT_CHAN_INIT(answers, 0))
        return 1;
    for (int i = 0; i < tasks; i++)
        weft_go(nullptr, answer, &answers);
    int sum = 0;
    for (int i = 0, value = 0; i < tasks && WEFT_RECV(nullptr, answers, &value) == 0; i++)
        sum += value;
    weft_chan_free(answers.chan);
    std::printf("%d\n", sum);
}
