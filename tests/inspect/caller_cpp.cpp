#include "callers.h"
#include <string>

namespace shop
{
template <typename Item> struct till {
    static FRAME void queue_up(weft_waitgroup *gate)
    {
        std::string needs_unwinding(100, 'x');
        EXPECT_OK(weft_waitgroup_wait(nullptr, gate));
        EXPECT_EQ(needs_unwinding.size(), 100);
    }
};
} // namespace shop

int cpp_task(weft_ctx * /*ctx*/, void *arg)
{
    shop::till<int>::queue_up(static_cast<weft_waitgroup *>(arg));
    return 0;
}
