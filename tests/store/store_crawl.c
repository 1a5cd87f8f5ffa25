/* Pages, their admission, redirects and robots.txt. */
#include "store/support.h"

#include <stdio.h>
#include <string.h>

#define ANY INT64_MAX

static void start_at(const char *words)
{
    link_to(NULL, words, ROLE_START);
    batch_end_pass(changes);
    admit(ANY, ANY);
    claim_all();
}

static void link_to_many(const char *source, const char *prefix, int count)
{
    for (int i = 0; i < count; i++) {
        char url[32];
        snprintf(url, sizeof url, "%s%d", prefix, i);
        link_to(source, url, 0);
    }
}

STORE_TEST(pages_are_admitted_within_the_limits)
{
    start_at("a/");
    link_to("a/", "a/1 a/no! a/1 b/2 a/ a/3", 0);
    admit(0, ANY);
    EXPECT_EQ(store_count_unadmitted(job), 4);
    batch_admit(changes, (crawl_limits){1, 3});
    EXPECT_STR(commit(), "a/no!=skipped");
    EXPECT(!last_receipt.more_to_admit);
    EXPECT_STR(rows(), "1:a/=pending 2:a/1=pending 3:a/no!=skipped 4:b/2=pending");
    EXPECT_STR(look(9), "+a b");
    next_run();
    admit(1, 4);
    EXPECT_EQ(store_count_unadmitted(job), 0);
}

STORE_TEST(a_long_admission_goes_in_steps)
{
    start_at("a/");
    link_to_many("a/", "b/", 5000);
    finish("a/", OUTCOME_OK);
    release("a");
    batch_admit(changes, (crawl_limits){ANY, ANY});
    commit();
    EXPECT(last_receipt.more_to_admit);
    EXPECT_LT(store_totals(job).rows, 5000);
    commit();
    EXPECT(last_receipt.more_to_admit);
    admit(ANY, ANY);
    EXPECT_EQ(store_totals(job).rows, 5001);
    EXPECT_CONTAINS(rows(), " 5000:b/4998=pending 5001:b/4999=pending");
}

STORE_TEST(the_links_of_a_full_sitemap_are_all_recorded)
{
    start_at("a/");
    link_to_many("a/", "b/", 35000);
    finish("a/", OUTCOME_OK);
    EXPECT_STR(commit(), "a/=ok");
    EXPECT_EQ(store_count_unadmitted(job), 35000);
}

STORE_TEST(after_a_stop_a_page_stays_pending_rather_than_lose_links)
{
    start_at("a/ a/moved");
    link_to_many("a/", "b/", 35000);
    finish("a/", OUTCOME_OK);
    redirect("a/moved", "a/there");
    batch_admit(changes, (crawl_limits){ANY, ANY});
    weft_ctx_cancel(patience, 0);
    store_commit(job, changes, (record_sink){0}); /* which may run out of time on a loaded machine */
    batch_free(changes);
    changes = store_new_batch(job);
    next_run();
    EXPECT_STR(rows(), "1:a/=pending 2:a/moved=pending");
    EXPECT_EQ(store_count_unadmitted(job), 0);
}

STORE_TEST(a_shorter_path_brings_the_pages_behind_it_nearer)
{
    start_at("a/ a/late");
    const char *path[] = {"a/", "a/1", "a/2", "a/3", "a/4"};
    for (int i = 0; i < 4; i++) {
        link_to(path[i], path[i + 1], 0);
        admit(3, ANY);
        claim_all();
    }
    EXPECT_EQ(store_count_unadmitted(job), 1);
    link_to("a/late", "a/2", 0);
    commit();
    next_run();
    admit(3, ANY);
    EXPECT_EQ(store_count_unadmitted(job), 0);
}

static bool note_link(void *arg, const record *row)
{
    (void)arg;
    note("%s>%s>%s", row->referrer, row->url, row->result->final_url);
    return true;
}

STORE_TEST(a_redirect_gets_the_result_of_its_target)
{
    start_at("a/");
    link_to("a/", "a/1 a/2 a/3", 0);
    admit(1, 4);
    claim_all();
    redirect("a/1", "b/gone");
    redirect("a/2", "a/1");
    EXPECT_STR(commit(), "");
    claim_all();
    finish("b/gone", OUTCOME_BROKEN);
    EXPECT_STR(commit(), "a/1=broken a/2=broken b/gone=broken");
    redirect("a/3", "b/gone");
    EXPECT_STR(commit(), "a/3=broken");
    EXPECT(store_each_broken_link(NULL, job, (record_sink){note_link, NULL}));
    EXPECT_STR(noted(), "a/>a/1>b/gone a/>a/2>b/gone a/>a/3>b/gone");
    next_run();
    look(9);
    EXPECT_STR(claim_from("a", 9), "a/");
}

STORE_TEST(a_loop_of_redirects_is_broken)
{
    start_at("a/1 a/2");
    redirect("a/1", "a/2");
    redirect("a/2", "a/1");
    EXPECT_STR(commit(), "a/1=broken a/2=broken");
}

STORE_TEST(a_page_gathers_its_roles)
{
    start_at("a/");
    link_to("a/", "a/map a/page a/", 0);
    commit();
    link_to("a/", "a/both", 0);
    link_to("a/", "a/map a/both a/", ROLE_SITEMAP);
    admit(ANY, ANY);
    EXPECT_EQ(store_count_unadmitted(job), 2); /* the sitemaps wait for the start */
    next_run();
    claim_all();
    EXPECT_EQ(id_of("a/").roles, ROLE_START | ROLE_SITEMAP);
    finish("a/", OUTCOME_OK);
    admit(ANY, ANY);
    next_run();
    claim_all();
    EXPECT_EQ(id_of("a/map").roles, ROLE_SITEMAP);
    EXPECT_EQ(id_of("a/both").roles, ROLE_SITEMAP);
    EXPECT_EQ(id_of("a/page").roles, 0);
}

STORE_TEST(sites_and_robots_are_kept)
{
    batch_add_site(changes, "https://b");
    batch_add_site(changes, "https://b");
    batch_save_robots(changes, "http://a", strview_of("old"));
    commit();
    batch_add_site(changes, "https://a");
    batch_save_robots(changes, "http://a", (strview){"x\0\xff", 3});
    batch_save_robots(changes, "http://empty", (strview){0});
    commit();
    next_run();
    store_each_site(job, note_name, NULL);
    EXPECT_STR(noted(), "https://a https://b");
    strbuf text = {0};
    EXPECT_EQ(store_load_robots(job, "https://a", &text), 0);
    EXPECT_GT(store_load_robots(job, "http://empty", &text), WEFT_SECOND * 3600 * 23);
    EXPECT_LE(store_load_robots(job, "http://a", &text), WEFT_SECOND * 3600 * 24);
    EXPECT(text.length == 3 && memcmp(text.data, "x\0\xff", 3) == 0);
    strbuf_free(&text);
}
