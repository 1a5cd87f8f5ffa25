/* What every test file includes. Each case runs in a new process with a time-out. After a case has
 * returned, weft_check_leaks() must find nothing and weft_shutdown() must succeed, so that the sanitizers can see
 * what memory was leaked.
 *
 *     WEFT_PROCS=2 build/tests/test_chan [CASE...]
 *     build/tests/test_chan --no-fork CASE              keeps the case in this process, for a debugger
 *     build/tests/test_chan --simulate SEEDS [CASE...]  runs each TEST and THREAD_TEST in weft_sim(), once a seed */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Cases. The build finds them by these words at the start of a line, and runs each with 1, 2 and 8 processors. */

/** Runs twice: on a plain thread, and on a fiber. */
#define TEST(name) DECLARE_CASE(name, ANYWHERE)
/** Runs on the main thread only, before the runtime has started. */
#define THREAD_TEST(name) DECLARE_CASE(name, ON_MAIN_OR_SIMULATED)
/** Like THREAD_TEST, but only with 2 processors: for a case that is slow, or that chooses the number itself. */
#define SINGLE_TEST(name) DECLARE_CASE(name, ON_MAIN)
/** Like THREAD_TEST, and must abort with `message` on standard error. */
#define DEATH_TEST(name, message)           \
    static void name##_body(void);          \
    DECLARE_CASE(name, ON_MAIN)             \
    {                                       \
        expect_abort(name##_body, message); \
    }                                       \
    static void name##_body(void)

/* Expectations work on any fiber or thread, evaluate their arguments once, and cost a comparison when they hold. */

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define EXPECT(condition) ((condition) ? (void)0 : FAIL("expected %s", #condition))
#define EXPECT_OK(result) EXPECT_EQ(result, 0)
#define EXPECT_EQ(left, right) COMPARE(left, ==, right, #left, #right)
#define EXPECT_NE(left, right) COMPARE(left, !=, right, #left, #right)
#define EXPECT_LT(left, right) COMPARE(left, <, right, #left, #right)
#define EXPECT_LE(left, right) COMPARE(left, <=, right, #left, #right)
#define EXPECT_GT(left, right) COMPARE(left, >, right, #left, #right)
#define EXPECT_GE(left, right) COMPARE(left, >=, right, #left, #right)
#define EXPECT_STR(text, expected) test_compare_text(__FILE__, __LINE__, text, expected, true)
#define EXPECT_CONTAINS(text, part) test_compare_text(__FILE__, __LINE__, text, part, false)

/** Polls until `condition` holds, and fails after 30 seconds. */
#define EVENTUALLY(condition)                                               \
    for (weft_time give_up_ = weft_now() + 30 * WEFT_SECOND; !(condition);) \
    weft_now() < give_up_ ? (void)weft_sleep(NULL, 200 * WEFT_US) : FAIL("never became true: %s", #condition)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/** Ends the case as skipped, when the machine lacks what it needs. */
__attribute__((noreturn)) void skip_test(const char *reason);

/** The same, for what musl cannot do. With glibc it returns. */
void skip_on_musl(const char *reason);

/** Set by --no-fork, or by a file's constructor. Such a case has no time-out but CTest's. */
extern bool cases_stay_in_process;

/** The number given to --simulate, or 0. */
extern int simulated_seeds;

/** Whether the case runs under --simulate, where every actor is a fiber. */
bool is_simulated(void);

/** `count`, or a tenth of it under a sanitizer or an emulator, or a hundredth under --simulate. */
int scaled(int count);

/** The next number below `bound` in the sequence that `*seed` stands for. */
uint32_t random_below(uint64_t *seed, uint32_t bound);

/** How a child process ended. */
struct ending {
    int signal; /**< That killed it, or 0. */
    int status; /**< Its exit status otherwise. */
    char errors[8192];
};

/** Runs `body` in a child process, and collects its standard error. The caller must not have started the runtime. */
struct ending run_in_child(void (*body)(void));

/** Expects that child to abort with `message`. */
void expect_abort(void (*body)(void), const char *message);

/* What the macros are made of. */

enum case_place { ANYWHERE, ON_MAIN_OR_SIMULATED, ON_MAIN };

#define DECLARE_CASE(name, place)                                  \
    static void case_##name(void);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register(#name, case_##name, place);                  \
    }                                                              \
    static void case_##name(void)

#define COMPARE(left, op, right, left_text, right_text)                                                  \
    __extension__({                                                                                      \
        long long left_ = (long long)(left);                                                             \
        long long right_ = (long long)(right);                                                           \
        if (!(left_ op right_))                                                                          \
            FAIL("expected %s %s %s, but got %lld and %lld", left_text, #op, right_text, left_, right_); \
    })

void test_register(const char *name, void (*body)(void), enum case_place place);
__attribute__((noreturn, format(printf, 3, 4))) void test_fail(const char *file, int line, const char *format, ...);
void test_compare_text(const char *file, int line, const char *text, const char *expected, bool whole);

#ifdef __cplusplus
}
#endif

#endif
