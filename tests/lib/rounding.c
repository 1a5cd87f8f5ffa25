/* A fiber's floating-point modes travel with it. */
#include "support/actor.h"
#include <fenv.h>

/* On x86-64, fegetround() reads only the modes of long double, and this shows those of double. */
static double third(void)
{
    static volatile double one = 1, three = 3;
    return one / three;
}

TASK(keep_rounding)
{
    int mode = *(int *)arg;
    EXPECT_OK(fesetround(mode));
    volatile double first = third();
    for (int i = 0; i < 100; i++) {
        weft_yield();
        EXPECT_EQ(fegetround(), mode);
        EXPECT(third() == first);
    }
    return fesetround(FE_TONEAREST);
}

TEST(each_fiber_keeps_its_own_rounding)
{
    int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    actor *fibers[12];
    for (size_t i = 0; i < COUNT_OF(fibers); i++)
        fibers[i] = on_fiber(NULL, keep_rounding, &modes[i % COUNT_OF(modes)]);
    for (size_t i = 0; i < COUNT_OF(fibers); i++)
        EXPECT_OK(join(fibers[i]));
    EXPECT_EQ(fegetround(), FE_TONEAREST);
}
