/* Hands the cases of one test file to Check. */
#include "support/test.h"

#include <check.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_CASES = 256, TIMEOUT_SECONDS = 60, EXIT_SKIPPED = 77 };

static struct test_case {
    const char *name;
    void (*body)(void);
    enum case_place place;
} cases[MAX_CASES];
static int case_count;

/* Shared with the processes that run the cases, since Check has no notion of a skip. */
static bool *skipped;

void test_register(const char *name, void (*body)(void), enum case_place place)
{
    if (case_count == MAX_CASES)
        abort();
    cases[case_count++] = (struct test_case){name, body, place};
}

void test_fail(const char *file, int line, const char *format, ...)
{
    /* Only the first failure is reported, and it ends the process. */
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    static char message[4000];
    while (atomic_flag_test_and_set(&failing))
        pause();

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    _ck_assert_failed(file, line, "failed", "%s", message);
    abort();
}

void skip_test(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    *skipped = true;
    _exit(EXIT_SUCCESS);
}

static void expect_nothing_left(void)
{
    EXPECT_EQ(weft_check_leaks(STDERR_FILENO, 30 * WEFT_SECOND), 0);
    EXPECT_OK(weft_shutdown(NULL));
}

static int run_body(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    const struct test_case *test = arg;
    test->body();
    return 0;
}

START_TEST(on_a_thread)
{
    cases[_i].body();
    expect_nothing_left();
}
END_TEST

START_TEST(on_a_fiber)
{
    EXPECT_OK(weft_run(NULL, run_body, &cases[_i]));
    expect_nothing_left();
}
END_TEST

/* A process for each seed, so that a case's static variables start afresh. */
START_TEST(simulated)
{
    EXPECT_OK(weft_sim(run_body, &cases[_i / simulated_seeds],
                       &(weft_sim_options){.seed = (uint64_t)(_i % simulated_seeds)}));
}
END_TEST

static void add_case(Suite *suite, int index)
{
    TCase *tcase = tcase_create(cases[index].name);
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    if (simulated_seeds && cases[index].place != ON_MAIN)
        tcase_add_loop_test(tcase, simulated, index * simulated_seeds, (index + 1) * simulated_seeds);
    if (!simulated_seeds)
        tcase_add_loop_test(tcase, on_a_thread, index, index + 1);
    if (!simulated_seeds && cases[index].place == ANYWHERE)
        tcase_add_loop_test(tcase, on_a_fiber, index, index + 1);
    suite_add_tcase(suite, tcase);
}

static int find_case(const char *name)
{
    for (int i = 0; i < case_count; i++)
        if (strcmp(cases[i].name, name) == 0)
            return i;
    fprintf(stderr, "there is no case named %s\n", name);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    skipped = mmap(NULL, sizeof *skipped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (skipped == MAP_FAILED)
        abort();

    if (argc > 2 && strcmp(argv[1], "--simulate") == 0) {
        simulated_seeds = (int)strtol(argv[2], NULL, 10);
        argc -= 2;
        argv += 2;
    }
    Suite *suite = suite_create(program_invocation_short_name);
    for (int i = 1; i < argc; i++)
        add_case(suite, find_case(argv[i]));
    for (int i = 0; argc == 1 && i < case_count; i++)
        add_case(suite, i);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (failures > 0)
        return EXIT_FAILURE;
    return *skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
