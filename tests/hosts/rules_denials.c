/* Pages that need a login, and credentials that do not work. */
#include "host/denials.h"
#include "support/test.h"

static denials seen;
static weft_time now;

static int free_all(request_list *freed)
{
    int count = 0;
    for (request *each; (each = request_list_pop(freed)); count++)
        request_free(each);
    return count;
}

/* Returns how many requests that frees. */
static int take(int status, denial denied, weft_time sent)
{
    request *back = request_new((claim_id){0}, "http://a.test/", NULL);
    back->result = (result){.status = status, .outcome = status == 200 ? OUTCOME_OK : OUTCOME_UNVERIFIED};
    back->denial = denied;
    back->sent = sent;
    back->answered = now += 2;
    request_list freed = STAILQ_HEAD_INITIALIZER(freed);
    denials_take(&seen, back, &freed);
    return free_all(&freed);
}

static void deny(int count, denial denied)
{
    while (count--)
        EXPECT_EQ(take(denied.location_hash == denial_by_status().location_hash ? 401 : 200, denied, now + 1), 0);
}

static int release(void)
{
    request_list freed = STAILQ_HEAD_INITIALIZER(freed);
    denials_release(&seen, &freed);
    return free_all(&freed);
}

static denial landing(const char *url, const char *html)
{
    strbuf page = {0};
    strbuf_add_string(&page, html);
    denial made = denial_by_redirect(url, &page);
    strbuf_free(&page);
    return made;
}

SINGLE_TEST(ten_denials_are_a_run_until_a_later_request_is_served)
{
    denials_init(&seen);
    deny(9, denial_by_status());
    EXPECT(!denials_are_a_streak(&seen));
    deny(1, denial_by_status());
    EXPECT(denials_are_a_streak(&seen));
    EXPECT_EQ(take(200, (denial){0}, now + 1), 11);
    EXPECT(!denials_are_a_streak(&seen));
}

SINGLE_TEST(neither_a_failure_nor_an_earlier_request_explains_a_denial)
{
    denials_init(&seen);
    deny(9, denial_by_status());
    EXPECT_EQ(take(500, (denial){0}, now + 1), 1);
    EXPECT_EQ(take(200, (denial){0}, 0), 1);
    deny(1, denial_by_status());
    EXPECT(denials_are_a_streak(&seen));
    EXPECT_EQ(release(), 10);
}

SINGLE_TEST(released_denials_still_count)
{
    denials_init(&seen);
    deny(6, denial_by_status());
    EXPECT_EQ(release(), 6);
    deny(4, denial_by_status());
    EXPECT(denials_are_a_streak(&seen));
    EXPECT_EQ(release(), 4);
}

SINGLE_TEST(login_forms_are_alike_whatever_their_query_and_token)
{
    denials_init(&seen);
    deny(5, landing("http://a.test/login?next=1", "<input type=password><input value=17>"));
    deny(5, landing("http://a.test/login;id=2", "<INPUT TYPE = 'password'><input value=18>"));
    EXPECT(denials_are_a_streak(&seen));
    EXPECT_EQ(release(), 10);
}

SINGLE_TEST(different_pages_at_one_path_are_no_run)
{
    denials_init(&seen);
    for (char text[] = "a"; text[0] <= 'z'; text[0]++) {
        EXPECT_EQ(take(200, landing("http://a.test/item?id=1", text), now + 1), text[0] > 'a');
        EXPECT(!denials_are_a_streak(&seen));
    }
    EXPECT_EQ(release(), 1);
}
