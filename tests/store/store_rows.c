/* Settings, lists, rows and results. */
#include "store/support.h"

#include <string.h>

static void note_setting(void *arg, const char *name, const char *value, size_t size)
{
    (void)arg;
    note("%s:%zu:%s", name, size, value);
}

STORE_TEST(settings_keep_their_order_and_bytes)
{
    batch_add_setting(changes, "old", "x", 1);
    commit();
    batch_clear_settings(changes);
    batch_add_setting(changes, "b", "1\0\xff", 3);
    batch_add_setting(changes, "a", NULL, 0);
    commit();
    batch_add_setting(changes, "b", "2", 1);
    commit();
    next_run();
    store_each_setting(job, note_setting, NULL);
    EXPECT_STR(noted(), "b:3:1 a:0: b:1:2");
}

STORE_TEST(a_batch_does_nothing_until_it_is_committed)
{
    EXPECT(batch_is_empty(changes));
    EXPECT_STR(commit(), "");
    batch_begin_pass(changes);
    EXPECT(!batch_is_empty(changes));
    begin_list("list");
    add_rows("a/1 junk");
    EXPECT_STR(rows(), "");
    EXPECT_STR(commit(), "junk=invalid");
    EXPECT_STR(rows(), "1:a/1=pending 2:junk=invalid");
}

STORE_TEST(a_list_goes_on_in_later_batches)
{
    batch_begin_pass(changes);
    begin_list("first");
    commit();
    add_rows("a/1");
    begin_list(NULL);
    add_rows("a/2");
    begin_list("third");
    commit();
    add_rows("a/3");
    batch_end_pass(changes);
    commit();
    read_list("first", "a/1 a/4");
    EXPECT_STR(rows(), "1:a/1=pending 2:a/4=pending 1:a/2=pending 1:a/3=pending");
    store_each_list(job, note_name, NULL);
    EXPECT_STR(noted(), "first third");
}

STORE_TEST(equal_rows_share_a_request_and_its_result)
{
    read_list("list", "a/1 a/2 a/1");
    EXPECT_STR(look(9), "a");
    EXPECT_STR(claim_from("a", 9), "a/1 a/2");
    finish("a/1", OUTCOME_BROKEN);
    EXPECT_STR(commit(), "a/1=broken a/1=broken");
    next_run();
    EXPECT_STR(read_list("list", "a/2 a/1 a/1 a/1"), "a/1=broken");
    EXPECT_STR(rows(), "1:a/2=pending 2:a/1=broken 3:a/1=broken 4:a/1=broken");
}

STORE_TEST(a_pass_is_open_until_it_ends)
{
    batch_begin_pass(changes);
    commit();
    look(9);
    EXPECT(store_pass_is_open(job) && !last_outlook.finished);
    batch_abandon_pass(changes);
    commit();
    look(9);
    EXPECT(store_pass_is_open(job) && last_outlook.finished);
    next_run();
    EXPECT(store_pass_is_open(job));
    read_list("list", "");
    EXPECT(!store_pass_is_open(job));
}

STORE_TEST(a_whole_reading_removes_the_invalid_rows_that_are_gone)
{
    read_list("list", "a/1 junk ?x junk a/2");
    read_list("other", "more");
    read_list(NULL, "piped");
    batch_begin_pass(changes);
    begin_list("list");
    batch_abandon_pass(changes);
    commit();
    EXPECT_EQ(store_totals(job).rows, 7);
    EXPECT_STR(read_list("list", "a/1 junk a/3"), "");
    EXPECT_STR(rows(), "1:a/1=pending 2:junk=invalid 3:a/3=pending 5:a/2=pending 1:more=invalid 1:piped=invalid");
}

static void read_two_lists(void)
{
    batch_begin_pass(changes);
    begin_list("first");
    add_rows("junk");
    begin_list("second");
    add_rows("junk");
    batch_end_pass(changes);
    commit();
}

STORE_TEST(an_invalid_row_outlives_its_twin_in_another_list)
{
    read_two_lists();
    read_list("first", "");
    EXPECT_STR(rows(), "1:junk=invalid");
    read_two_lists();
    EXPECT_STR(rows(), "1:junk=invalid 1:junk=invalid");
}

static void note_cause(void *arg, outcome which, const char *cause, int64_t count)
{
    (void)arg;
    note("%lld:%s:%s", (long long)count, outcome_name(which), cause);
}

static void note_host(void *arg, const char *name, const totals *counted)
{
    (void)arg;
    note("%s:%lld/%lld", name, (long long)counted->by_outcome[OUTCOME_OK], (long long)counted->rows);
}

STORE_TEST(causes_and_hosts_are_counted)
{
    read_list("list", "a/1 b/1 b/2 b/2 c/1 ?x ?y ?z junk");
    claim_all();
    finish("a/1", OUTCOME_OK);
    finish("b/1", OUTCOME_OK);
    finish("b/2", OUTCOME_BROKEN);
    batch_note_host(changes, &(host_note){.name = "only-redirected-to", .answered = true});
    commit();
    store_each_cause(job, note_cause, NULL);
    EXPECT_STR(noted(), "3:invalid:give --encoding 2:broken:HTTP 404 1:invalid:not a usable URL");
    EXPECT_EQ(store_each_host(job, 2, note_host, NULL), 3);
    EXPECT_STR(noted(), "b:1/3 c:0/1");
}

static bool note_fields(void *arg, const record *row)
{
    (void)arg;
    const result *is = row->result;
    note("%s %s %d %u %lld %lld %s %s %s %s %s %s %zu:%s", row->url, row->input, is->status, is->attempts,
         (long long)is->bytes, (long long)is->elapsed_ms, is->final_url, is->content_type, is->cause, is->error,
         is->path, is->sha256, is->body_size, is->body);
    return true;
}

STORE_TEST(a_result_comes_back_whole)
{
    static const char expected[] = "a/1 {} 500 3 5000000000 7 b/2 text/x c'\" e p s 3:x";
    read_list("list", "a/1");
    claim_all();
    result ending = {OUTCOME_BROKEN, 500,         3,           5000000000,  7,    strdup("b/2"), strdup("text/x"),
                     strdup("c'\""), strdup("e"), strdup("p"), strdup("s"), NULL, strdup("x.y"), .body_size = 3};
    ending.body[1] = '\0';
    batch_add_result(changes, id_of("a/1"), &ending);
    EXPECT(!ending.body);
    EXPECT(store_commit(job, changes, (record_sink){note_fields, NULL}).committed);
    EXPECT_STR(noted(), expected);
    EXPECT(store_each_record(NULL, job, (record_sink){note_fields, NULL}));
    EXPECT_STR(noted(), expected);
}

STORE_TEST(a_reader_keeps_its_snapshot)
{
    read_list("list", "a/1");
    store *writer = job;
    store *reader = open_job(STORE_READ);
    read_list("list", "a/1 a/2");
    job = reader;
    EXPECT_STR(rows(), "1:a/1=pending");
    job = writer;
    store_close(reader, false);
}

static bool is_not_at(void *url, const char *own_url, const result *ending)
{
    EXPECT_STR(ending->final_url, own_url);
    EXPECT_EQ(ending->status, ending->cause ? 404 : 200);
    return strcmp(own_url, url) != 0;
}

STORE_TEST(finished_rows_are_selected_and_reopened)
{
    read_list("list", "a/1 a/2 a/2 a/3 a/4 a/5 a/6 junk");
    claim_all();
    finish("a/1", OUTCOME_OK);
    finish("a/2", OUTCOME_BROKEN);
    finish("a/3", OUTCOME_UNVERIFIED);
    batch_add_result(changes, id_of("a/4"), &(result){.outcome = OUTCOME_OK, .path = strdup("file")});
    batch_add_result(changes, id_of("a/5"), &(result){.outcome = OUTCOME_OK, .body = strdup("")});
    commit();
    EXPECT_EQ(store_count(job, &(selection){.failed = true}), 3);
    EXPECT_EQ(store_count(job, &(selection){.without_file = true}), 2);
    EXPECT_EQ(store_count(job, &(selection){.without_body = true}), 2);
    EXPECT_EQ(store_count(job, &(selection){.failed = true, .without_file = true, .without_body = true}), 6);
    store_reopen(job, &(selection){.failed = true, .wanted = is_not_at, .arg = "a/3"});
    EXPECT_STR(rows(), "1:a/1=ok 2:a/2=pending 3:a/2=pending 4:a/3=unverified 5:a/4=ok 6:a/5=ok 7:a/6=pending "
                       "8:junk=invalid");
    EXPECT_STR(look(9), "+a");
    EXPECT_STR(claim_from("a", 9), "a/2");
}

static bool note_origin(void *arg, const char *url, const char *host)
{
    note("%s@%s", url, host);
    return !arg;
}

STORE_TEST(each_origin_is_visited_once)
{
    batch_begin_pass(changes);
    begin_list(NULL);
    const char *urls[] = {"http://a/1", "https://a/1", "http://a/2", "http://b/1"};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        batch_add_row(changes,
                      &(input_row){.given = "as typed", .url = urls[i], .host = i < 3 ? "a" : "b", .columns = "{}"});
    add_rows("junk");
    commit();
    EXPECT(store_each_origin(job, note_origin, NULL));
    EXPECT_STR(noted(), "http://a/1@a https://a/1@a http://b/1@b");
    EXPECT(!store_each_origin(job, note_origin, "stop"));
    EXPECT_STR(noted(), "http://a/1@a");
}

STORE_TEST(a_next_page_commits_with_its_page_and_goes_first)
{
    read_list("list", "a/1 a/2 a/3");
    look(9);
    EXPECT_STR(claim_from("a", 1), "a/1");
    batch_add_next_page(changes, id_of("a/1"), &(input_row){.url = "a/next", .host = "a", .page = 2}, "");
    finish("a/1", OUTCOME_OK);
    EXPECT_STR(commit(), "a/1=ok");
    EXPECT_STR(rows(), "1:a/1=ok 1:a/next=pending 2:a/2=pending 3:a/3=pending");
    EXPECT_STR(claim_from("a", 2), "a/next#e3b0c44298fc1c149afbf4c8996fb924 a/2");
    EXPECT_STR(claim_from("a", 9), "a/3");
}
