/* Histories that modelled servers seldom bring about. */
#include "host/policy.h"
#include "support/test.h"

#define MINUTE (60 * WEFT_SECOND)

static const policy rules = {.retries = 3, .max_wait = 5 * MINUTE};

static decision refuse(host_history *host, request_history *request, int status, weft_duration pause, weft_time now)
{
    answer seen = {HOP_REFUSED, status, pause, .sent = now - 1, .rows_left = SIZE_MAX, .is_repeatable = true};
    return policy_answer(&rules, host, request, &(unsigned){0}, &seen, now);
}

SINGLE_TEST(time_in_which_a_host_was_not_asked_does_not_count_against_it)
{
    host_history host = {.state = HOST_OPEN, .has_served = true};
    for (int hour = 1; hour <= 10; hour++)
        EXPECT_EQ(refuse(&host, &(request_history){0}, 429, 0, MINUTE * 60 * hour).next, NEXT_THROTTLE);
    EXPECT_EQ(host.state, HOST_OPEN);
}

SINGLE_TEST(named_pauses_add_up_to_the_max_wait)
{
    host_history host = {.state = HOST_OPEN};
    for (int minute = 1; minute <= 5; minute++)
        EXPECT_EQ(refuse(&host, &(request_history){0}, 429, MINUTE, minute * MINUTE).next, NEXT_THROTTLE);
    EXPECT_EQ(refuse(&host, &(request_history){0}, 429, MINUTE, 6 * MINUTE).next, NEXT_WAIT);
    EXPECT_EQ(host.state, HOST_SET_ASIDE);
}

SINGLE_TEST(only_a_503s_pause_can_be_for_one_url)
{
    host_history host = {.state = HOST_OPEN};
    request_history request = {.is_singled_out = true};
    decision made = refuse(&host, &request, 503, MINUTE, MINUTE);
    EXPECT(made.next == NEXT_DEFER && made.delay == MINUTE && !made.pause);
    made = refuse(&host, &request, 429, MINUTE, 2 * MINUTE);
    EXPECT(made.next == NEXT_DEFER && made.pause == MINUTE);
    EXPECT_EQ(refuse(&host, &request, 429, 60 * MINUTE, 3 * MINUTE).next, NEXT_WAIT);
}

SINGLE_TEST(a_429_uses_no_attempt_where_refused_urls_get_served)
{
    host_history host = {.state = HOST_OPEN, .served_after_refusal = 1};
    EXPECT_EQ(refuse(&host, &(request_history){.is_singled_out = true}, 429, 0, MINUTE).next, NEXT_THROTTLE);
}

SINGLE_TEST(a_refused_post_is_not_sent_again_though_it_is_singled_out)
{
    host_history host = {.state = HOST_OPEN};
    request_history request = {.is_singled_out = true};
    answer seen = {HOP_REFUSED, 503, .sent = 1, .rows_left = SIZE_MAX};
    EXPECT_EQ(policy_answer(&rules, &host, &request, &(unsigned){0}, &seen, MINUTE).next, NEXT_FINISH);
}

SINGLE_TEST(a_bare_403_does_not_lift_the_pause_of_an_earlier_run)
{
    for (int was_served = 0; was_served <= 1; was_served++) {
        host_history host = {.state = HOST_OPEN};
        policy_resume(&rules, &host, 120 * MINUTE, false, MINUTE);
        answer seen = {HOP_FINAL, 200, .sent = MINUTE, .rows_left = SIZE_MAX, .is_repeatable = true};
        if (was_served)
            policy_answer(&rules, &host, &(request_history){0}, &(unsigned){0}, &seen, MINUTE);
        seen.status = 403;
        decision made = policy_answer(&rules, &host, &(request_history){0}, &(unsigned){0}, &seen, 2 * MINUTE);
        EXPECT_EQ(made.next, was_served ? NEXT_FINISH : NEXT_WAIT);
        EXPECT_EQ(host.state, was_served ? HOST_OPEN : HOST_SET_ASIDE);
    }
}

SINGLE_TEST(excuses_cannot_keep_a_dead_host_open)
{
    host_history host = {0};
    probe_answer failed = {PROBE_NO_NAME, .is_excused = true};
    for (int i = 0; i < MAX_EXCUSES; i++)
        EXPECT_EQ(policy_probe(&rules, &host, &failed).next, NEXT_RETRY);
    EXPECT_EQ(policy_probe(&rules, &host, &failed).next, NEXT_CONFIRM);
    policy_give_up(&host, true, MINUTE);
    EXPECT_EQ(policy_state(&host, MINUTE), HOST_DEAD);
    EXPECT_EQ(policy_state(&host, 2 * MINUTE), HOST_PROBING);
}
