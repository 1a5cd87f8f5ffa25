/* Whose fault a failure is, and how fast a resolver is asked. */
#include "host/outage.h"
#include "http/dns_pace.h"
#include "support/test.h"

#define AT(milliseconds) ((100000 + (weft_time)(milliseconds)) * WEFT_MS)

SINGLE_TEST(only_a_success_that_began_later_blames_the_host)
{
    outage_watch watch = {0};
    outage_note_failure(&watch, AT(10), AT(10));
    outage_note_success(&watch, AT(5), AT(20));
    EXPECT(!outage_has_verdict(&watch, AT(10)));
    outage_note_success(&watch, AT(30), AT(40));
    EXPECT(outage_has_verdict(&watch, AT(10)));
    EXPECT(!outage_excuses(&watch, AT(0)));
    EXPECT_EQ(outage_advance(&watch, AT(10000)), PROBE_NO_CANARY);
}

SINGLE_TEST(canaries_that_keep_failing_make_an_outage)
{
    outage_watch watch = {0};
    outage_note_failure(&watch, AT(0), AT(0));
    EXPECT_EQ(outage_advance(&watch, AT(100)), PROBE_NO_CANARY);
    EXPECT_EQ(outage_advance(&watch, AT(300)), PROBE_ONE_CANARY);
    int rounds = 0;
    for (int now = 400; now <= 10300; now += 100) {
        rounds += outage_advance(&watch, AT(now)) == PROBE_ALL_CANARIES;
        EXPECT_EQ(watch.is_down, now >= 3000);
    }
    EXPECT_EQ(rounds, 10);

    outage_note_success(&watch, AT(-5), AT(10400));
    EXPECT(watch.is_down);
    outage_note_success(&watch, AT(10400), AT(10500));
    EXPECT(!watch.is_down);
    EXPECT(outage_has_verdict(&watch, AT(0)));
    EXPECT(outage_excuses(&watch, AT(10499)));
    EXPECT(!outage_excuses(&watch, AT(10500)));
}

SINGLE_TEST(a_hiccup_that_a_canary_saw_is_excused)
{
    outage_watch watch = {0};
    outage_note_failure(&watch, AT(0), AT(0));
    outage_note_canary_failure(&watch, AT(300));
    outage_note_success(&watch, AT(600), AT(610));
    EXPECT(outage_excuses(&watch, AT(-10)));
}

SINGLE_TEST(a_freeze_excuses_what_began_before_and_is_no_outage)
{
    outage_watch watch = {0};
    outage_note_failure(&watch, AT(0), AT(0));
    EXPECT_EQ(outage_advance(&watch, AT(300)), PROBE_ONE_CANARY);
    outage_note_freeze(&watch, AT(32000));
    outage_advance(&watch, AT(32300));
    EXPECT(!watch.is_down);
    EXPECT(outage_has_verdict(&watch, AT(0)));
    EXPECT(outage_excuses(&watch, AT(-10)));
    EXPECT(!outage_excuses(&watch, AT(32000)));
}

static double rate_at(const dns_pace *pace, int milliseconds)
{
    return (double)WEFT_SECOND / (double)dns_pace_interval(pace, AT(milliseconds));
}

SINGLE_TEST(a_resolver_is_asked_as_fast_as_it_answered_and_then_faster)
{
    dns_pace pace = {0};
    for (int now = -5000; now < 0; now += 5)
        dns_pace_answered(&pace, AT(now));
    EXPECT_EQ(dns_pace_interval(&pace, AT(0)), 0);
    EXPECT(!dns_pace_is_overloaded(&pace, AT(0)));
    dns_pace_cut(&pace, AT(0));
    EXPECT(rate_at(&pace, 0) > 190 && rate_at(&pace, 0) < 210);

    dns_pace_cut(&pace, AT(900)); /* the same overload */
    EXPECT(dns_pace_is_overloaded(&pace, AT(900)) && !dns_pace_is_overloaded(&pace, AT(1000)));
    EXPECT(rate_at(&pace, 3000) > 380 && rate_at(&pace, 3000) < 420);
    EXPECT_EQ(dns_pace_interval(&pace, AT(15000)), 0);
}

SINGLE_TEST(a_resolver_that_answers_nothing_is_still_asked)
{
    dns_pace pace = {0};
    for (int now = 0; now < 60000; now += 100) {
        dns_pace_cut(&pace, AT(now));
        EXPECT_LE(dns_pace_interval(&pace, AT(now)), 100 * WEFT_MS);
        EXPECT_GT(dns_pace_interval(&pace, AT(now)), 90 * WEFT_MS);
    }
}
