#include <cstdio>
#include <weft/weft.h>

typedef WEFT_CHAN(int) int_chan;

static int answer(weft_ctx *ctx, void *arg)
{
    const int value = 42;
    return WEFT_SEND(ctx, *static_cast<int_chan *>(arg), &value);
}

int main()
{
    int_chan answers;
    int value = 0;
    if (!WEFT_CHAN_INIT(answers, 0) || weft_go(nullptr, answer, &answers) || WEFT_RECV(nullptr, answers, &value))
        return 1;
    weft_chan_free(answers.chan);
    std::printf("%d\n", value);
}
