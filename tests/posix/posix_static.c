/* The static library. The linker's --wrap option sends its calls of malloc() here. */
#include "support.h"

static _Thread_local int calls_until_failure;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    return calls_until_failure && --calls_until_failure == 0 ? NULL : __real_malloc(size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

TASK(read_in_a_library)
{
    return foreign_read(*(int *)arg, 1) < 0 ? errno : 0;
}

TEST(a_call_without_memory_is_refused)
{
    ends pair = open_unix();
    weft_pin();
    int refusals = 0;
    for (int result = -ENOMEM; result == -ENOMEM; refusals += result == -ENOMEM) {
        weft_ctx *ctx = brief_ctx();
        calls_until_failure = refusals + 1;
        result = weft_posix_call(ctx, read_in_a_library, &pair.near);
        calls_until_failure = 0;
        EXPECT(result == ETIMEDOUT || result == -ENOMEM);
        EXPECT_OK(usleep(100));
        weft_ctx_free(ctx);
    }
    weft_unpin();
    EXPECT_GE(refusals, 2);
}

static void count_across_a_wait(void)
{
    static int count;
    int before = count++;
    weft_sleep(NULL, 50 * WEFT_US);
    EXPECT_EQ(count, before + 1);
}

TASK(count_locked)
{
    return foreign_call_locked(count_across_a_wait);
}

/* ThreadSanitizer must see this lock too. */
THREAD_TEST(a_librarys_lock_stays_valid)
{
    run_crowd(16, count_locked, NULL);
}
