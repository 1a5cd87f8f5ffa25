/* weft.hpp. One file, since the standard headers take long to compile. */
#include "support/test.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>
#include <weft/weft.hpp>

using namespace std::chrono_literals;

#define EXPECT_THROWS(type, ...)   \
    try {                          \
        __VA_ARGS__;               \
        FAIL("expected a " #type); \
    } catch (const type &) {       \
    }

template <class F> static int code_of(F failing)
{
    try {
        failing();
    } catch (const weft::error &failure) {
        return failure.code().value();
    }
    return 0;
}

static std::atomic<int> live_tokens;

/* Can only be moved, and has no default. */
template <size_t Size = 1> struct token {
    explicit token(int given) : value(given)
    {
        live_tokens++;
    }
    token(token &&other) noexcept : value(std::exchange(other.value, -1))
    {
        live_tokens++;
    }
    token &operator=(token &&other) noexcept
    {
        value = std::exchange(other.value, -1);
        return *this;
    }
    ~token()
    {
        live_tokens--;
    }

    int value;
    std::array<char, Size> padding{};
};

static std::atomic<int> plain_calls;

static void plain_function()
{
    plain_calls++;
}

TEST(a_group_runs_and_destroys_every_kind_of_callable)
{
    struct alignas(128) aligned {
        int value;
    };
    std::atomic<long> sum{0};
    plain_calls = 0;
    const int rounds = scaled(2000);
    weft::group all;
    for (int i = 0; i < rounds; i++) {
        all.go(plain_function);
        all.go([] { return ++plain_calls; });
        all.go([&sum](weft_ctx *ctx) { sum += ctx != nullptr; });
        all.go([&sum, i](const weft::context &ctx) { sum += i + ctx.cancelled(); });
        all.go([&sum, own = token<>(1)](auto ctx) mutable { sum += own.value++ + ctx.cancelled(); });
        all.go([&sum, own = token<1000>(1)] { sum += own.value; });
        all.go([&sum, own = aligned{1}] { sum += own.value + reinterpret_cast<uintptr_t>(&own) % 128; });
        all.go(std::function<void()>([&] { sum++; }));
    }
    all.wait();
    EXPECT_EQ(plain_calls, 2 * rounds);
    EXPECT_EQ(sum, 5L * rounds + rounds * (rounds - 1L) / 2);
    EXPECT_EQ(live_tokens, 0);
}

TEST(the_first_exception_cancels_the_group_and_comes_out_of_wait)
{
    weft::group all(3);
    all.go([](const weft::context &ctx) { weft::sleep_for(ctx, 1h); });
    all.go([](const weft::context &ctx) {
        weft::group inner(ctx);
        inner.go([](const weft::context &below) { below.wait(); });
    });
    all.go([] { throw std::out_of_range("first"); });
    while (all.go([own = token<>(1)] {}))
        continue;
    EXPECT_THROWS(std::out_of_range, all.wait());
    EXPECT_THROWS(std::out_of_range, all.wait());
    EXPECT_EQ(live_tokens, 0);
}

TEST(an_inner_groups_exception_stays_there)
{
    weft::group outer;
    outer.go([](const weft::context &ctx) {
        weft::group inner(ctx);
        inner.go([] { throw 7; });
        EXPECT_THROWS(int, inner.wait());
    });
    outer.wait();
}

TEST(a_group_waits_at_the_end_of_its_scope_and_cancels_only_for_an_exception)
{
    bool finished = false;
    {
        weft::group all;
        all.go([&](const weft::context &ctx) { weft::sleep_for(ctx, 1ms), finished = true; });
    }
    EXPECT(finished);
    finished = false;
    EXPECT_THROWS(int, weft::group all; all.go([&](const weft::context &ctx) { ctx.wait(), finished = true; });
                  throw 1);
    EXPECT(finished);
}

TEST(a_context_ends_a_groups_waits)
{
    weft::group one(1);
    one.go([](const weft::context &ctx) { weft::sleep_for(ctx, std::chrono::hours::max()); });
    EXPECT(!one.try_go(plain_function));
    EXPECT(!one.go(weft::with_timeout(1ms), plain_function));
    EXPECT_THROWS(weft::cancelled, one.wait());

    weft::group other;
    other.go([](const weft::context &ctx) { ctx.wait(), ctx.throw_if_cancelled(); });
    EXPECT_THROWS(weft::cancelled, other.wait(weft::with_timeout(1ms)));
}

static void forget_an_exception()
{
    weft::group all;
    all.go([] { throw std::runtime_error("disk full"); });
}

static void be_cancelled_by_a_failure()
{
    weft::channel<int> jobs;
    EXPECT_THROWS(weft::cancelled, weft::group all; all.go([] { throw std::runtime_error("bad job"); });
                  jobs.send(all.ctx(), 1));
}

SINGLE_TEST(an_exception_that_nobody_asks_for_is_printed)
{
    EXPECT_CONTAINS(run_in_child(be_cancelled_by_a_failure).errors, "nobody called wait() or get(): bad job");
    EXPECT_CONTAINS(run_in_child(forget_an_exception).errors, "nobody called wait() or get(): disk full");
}

static void add_in_a_task()
{
    int sum = 0, step = 1;
    weft::group all;
    all.go([&] { sum += step; });
    all.wait();
    std::fprintf(stderr, "%d", sum);
}

static void add_now_and_at_exit()
{
    add_in_a_task();
    EXPECT_OK(std::atexit(add_in_a_task));
}

/* By then the thread's variables have been destroyed, as they are for the destructor of a static object. */
SINGLE_TEST(a_task_can_start_while_the_process_exits)
{
    struct ending ending = run_in_child(add_now_and_at_exit);
    EXPECT_EQ(ending.signal, 0);
    EXPECT_STR(ending.errors, "11");
}

TEST(run_and_go)
{
    EXPECT_EQ(weft::run([] { return token<>(5); }).value, 5);
    EXPECT_THROWS(int, weft::run([] { throw 1; }));
    weft::channel<int> done;
    weft::go([&, own = token<>(6)] { done.send(own.value); });
    EXPECT_EQ(*done.recv(), 6);
    EXPECT_EQ(code_of([] { weft::go(weft::with_timeout(0s), [own = token<>(1)] {}); }), WEFT_EDEADLINE);
    EVENTUALLY(live_tokens == 0);
}

TEST(a_detached_task_may_end_by_its_cancellation)
{
    auto stop = weft::with_cancel();
    weft::go(stop, [own = token<>(1)](const weft::context &ctx) { weft::sleep_for(ctx, 1h); });
    stop.cancel();
    EVENTUALLY(live_tokens == 0);
}

TEST(a_temporary_context_lasts_as_long_as_its_users)
{
    auto chained = weft::with_timeout(weft::with_cancel(weft::with_cancel()), 1h);
    chained = weft::with_cancel(chained);
    EXPECT(!chained.cancelled());

    weft::channel<int> gate;
    std::atomic<int> live{0};
    auto look = [&](const weft::context &ctx) { gate.recv(), live += !ctx.cancelled(); };
    weft::group all(weft::with_timeout(1h));
    weft::pool workers(2);
    EXPECT(all.go(look));
    workers.go(weft::with_timeout(1h), look);
    auto result = workers.submit(weft::with_timeout(1h), look);
    weft::go(weft::with_timeout(1h), look);
    gate.close();
    EVENTUALLY(live == 4);
}

TEST(futures_carry_values_and_exceptions)
{
    std::vector<weft::future<token<>>> results;
    weft::future<void> failing;
    {
        weft::pool workers(2);
        for (int i = 0; i < 20; i++)
            results.push_back(
                workers.submit([&workers, i] { return workers.submit([i] { return token<>(i); }).get(); }));
        failing = workers.submit([] { throw std::length_error(""); });
    }
    for (int i = 0; i < 20; i++)
        EXPECT_EQ(results[i].get().value, i);
    EXPECT(failing.ready());
    EXPECT_THROWS(std::length_error, failing.get());
    EXPECT_EQ(code_of([&] { failing.get(); }), -EINVAL);
    EXPECT_EQ(live_tokens, 0);
}

TEST(a_future_outlasts_a_cancelled_get_and_waits_when_destroyed)
{
    weft::pool workers(2);
    weft::channel<int> gate;
    auto late = workers.submit([&] { return *gate.recv(); });
    EXPECT_THROWS(weft::cancelled, late.get(weft::with_timeout(1ms)));
    gate.send(3);
    EXPECT_EQ(late.get(), 3);

    late = workers.submit([&] { return weft::sleep_for(1ms), gate.close(), 0; });
    late = {};
    EXPECT(!gate.send(1));
}

TEST(a_pool_goes_on_after_an_exception)
{
    weft::pool workers(2, 8);
    std::atomic<int> ran{0};
    for (int round = 1; round <= 2; round++) {
        workers.go([] { throw 1; });
        workers.go([&, own = token<>(1)] { ran += own.value; });
        EXPECT_THROWS(int, workers.wait());
        EXPECT_EQ(ran, round);
        workers.wait();
    }
    workers.close();
    EXPECT_EQ(code_of([&] { workers.go([own = token<>(1)] {}); }), WEFT_ECLOSED);
    EXPECT_EQ(code_of([&] { workers.submit([own = token<>(1)] {}).get(); }), WEFT_ECLOSED);
    EXPECT_EQ(live_tokens, 0);
}

TEST(a_cancelled_task_hides_no_failure_in_its_pool)
{
    weft::pool one(1, 8);
    auto give_up = [] { weft::sleep_for(weft::with_timeout(0s), 1h); };
    one.go(give_up);
    one.go([] { throw 1; });
    one.go(give_up);
    EXPECT_THROWS(int, one.wait());
    one.go(give_up);
    EXPECT_THROWS(weft::cancelled, one.wait());
}

TEST(channels_move_items_between_tasks)
{
    const int items = scaled(2000);
    weft::channel<std::unique_ptr<int>> jobs(16);
    weft::channel<std::string> texts;
    weft::group workers(4);
    for (int i = 0; i < 3; i++)
        workers.go([&] {
            while (auto next = jobs.recv())
                texts.send(std::string(100, ' ') + std::to_string(**next));
        });
    workers.go([&] {
        for (int i = 0; i < items; i++)
            jobs.send(std::make_unique<int>(i));
        jobs.close();
    });
    long sum = 0;
    for (int i = 0; i < items; i++)
        sum += std::stoi(*texts.recv());
    workers.wait();
    EXPECT_EQ(sum, items * (items - 1L) / 2);
}

TEST(an_item_that_is_not_sent_stays_and_those_left_are_destroyed)
{
    {
        weft::channel<token<>> full(2);
        EXPECT(full.send(token<>(1)) && full.try_send(token<>(2)));
        token<> third(3);
        /* NOLINTBEGIN(bugprone-use-after-move) */
        EXPECT(!full.try_send(std::move(third)));
        EXPECT_THROWS(weft::cancelled, full.send(weft::with_timeout(1ms), std::move(third)));
        full.close();
        EXPECT(!full.send(std::move(third)));
        EXPECT_EQ(third.value, 3);
        /* NOLINTEND(bugprone-use-after-move) */
        auto moved = std::move(full);
        EXPECT_EQ(moved.try_recv()->value, 1);
        EXPECT_EQ(moved.size(), 1);
    }
    EXPECT_EQ(live_tokens, 0);
}

TEST(items_may_be_converted_copied_or_listed)
{
    struct point {
        int x, y;
    };
    weft::channel<point> points(1);
    points.send({1, 2});
    EXPECT_EQ(points.recv()->y, 2);
    weft::channel<const char *> names(1);
    names.send("an array");
    EXPECT_CONTAINS(*names.recv(), "an array");
    weft::channel<std::string> texts(2);
    std::string kept = "kept";
    texts.send("literal");
    texts.send(kept);
    EXPECT(texts.recv() == "literal" && texts.recv() == kept && kept == "kept" && !texts.try_recv());
}

TEST(select_performs_one_case)
{
    weft::channel<token<>> out;
    weft::channel<int> in(1);
    token<> item(4);
    int seen = 0;
    /* NOLINTBEGIN(bugprone-use-after-move) */
    auto turn = [&](bool listens) {
        return weft::select(
            weft::on_send(out, std::move(item), [&](bool was_sent) { seen = was_sent; }),
            weft::on_recv(in, [&](std::optional<int> got) { seen = *got + item.value; }).only_if(listens),
            weft::on_timeout(listens ? 1h : 1ms, [&] { seen = item.value; }));
    };
    /* NOLINTEND(bugprone-use-after-move) */
    in.send(10);
    EXPECT(turn(false) == 2 && seen == 4);
    EXPECT(turn(true) == 1 && seen == 14);
    weft::group receiver;
    receiver.go([&] { EXPECT_EQ(out.recv()->value, 4); });
    EXPECT(turn(true) == 0 && seen == 1 && item.value == -1);

    auto ignore = [](std::optional<int>) {};
    EXPECT(!weft::try_select(weft::on_recv(in, ignore)));
    EXPECT_THROWS(weft::cancelled, weft::select(weft::with_timeout(1ms), weft::on_recv(in, ignore)));
    in.close();
    EXPECT(weft::try_select(weft::on_send(in, seen, [](bool was_sent) { EXPECT(!was_sent); })) == 0U);
}

TEST(select_offers_one_item_to_several_channels)
{
    weft::channel<token<>> channels[] = {weft::channel<token<>>(1), weft::channel<token<>>(1)};
    auto offer = [&](token<> &item) {
        /* NOLINTBEGIN(bugprone-use-after-move) */
        return weft::try_select(weft::on_send(channels[0], std::move(item), [](bool) {}),
                                weft::on_send(channels[1], std::move(item), [](bool) {}));
        /* NOLINTEND(bugprone-use-after-move) */
    };
    token<> first(1), second(2), third(3);
    size_t one = offer(first).value(), other = offer(second).value();
    EXPECT(!offer(third) && third.value == 3);
    EXPECT_EQ(channels[one].recv()->value, 1);
    EXPECT_EQ(channels[other].recv()->value, 2);
}

TEST(locks_work_with_the_standard_guards)
{
    weft::mutex one, two;
    weft::shared_mutex table;
    weft::condition_variable changed;
    int count = 0, rows = 0;
    weft::group all;
    for (int i = 0; i < 20; i++)
        all.go([&] {
            {
                std::lock_guard<weft::shared_mutex> writing(table);
                rows++;
            }
            std::shared_lock<weft::shared_mutex> reading(table);
            EXPECT_GT(rows, 0);
            std::scoped_lock both(two, one);
            int before = count;
            weft::yield();
            count = before + 1;
            changed.notify_all();
        });
    std::unique_lock<weft::mutex> held(one);
    changed.wait(held, [&] { return count == 20; });
    EXPECT_THROWS(weft::cancelled, changed.wait(weft::with_timeout(1ms), held, [] { return false; }));
    EXPECT(!one.try_lock());
}

TEST(sockets_echo_and_name_their_errors)
{
    auto listener = weft::socket::listen("127.0.0.1:0");
    auto client = weft::socket::dial(listener.local_address());
    weft::socket served;
    weft::select(weft::on_readable(listener, [&] { served = listener.accept(); }));
    EXPECT(served.peer_address() == client.local_address());
    char bytes[8];
    EXPECT_THROWS(weft::cancelled, served.read(weft::with_timeout(1ms), bytes, sizeof bytes));
    client.write("x");
    client.close_write();
    EXPECT(served.read(bytes, sizeof bytes) == 1 && bytes[0] == 'x' && served.read(bytes, sizeof bytes) == 0);
    try {
        weft::socket::listen(listener.local_address());
        FAIL("listened twice");
    } catch (const std::system_error &failure) {
        EXPECT(failure.code() == std::errc::address_in_use);
        EXPECT_CONTAINS(failure.what(), listener.local_address().c_str());
    }
}

SINGLE_TEST(durations_round_up_and_saturate)
{
    static_assert(weft::to_duration(1.5ms) == 1500 * WEFT_US);
    static_assert(weft::to_duration(std::chrono::duration<long, std::pico>(1)) == 1);
    static_assert(weft::to_duration(std::chrono::seconds::max()) == WEFT_FOREVER);
    static_assert(weft::to_duration(std::chrono::hours::min()) < 0);
    EXPECT_EQ(weft_ctx_deadline(weft::with_deadline({}, std::chrono::steady_clock::time_point::max())), WEFT_FOREVER);
    EXPECT(weft::with_deadline({}, std::chrono::system_clock::now() - 1s).cancelled());
    weft::context child;
    {
        auto parent = weft::with_cancel();
        child = weft::with_timeout(weft::context(parent).native_handle(), 1h);
        EXPECT(!child.cancelled());
    }
    EXPECT(child.cancelled());
}

static std::string dump()
{
    int fd = memfd_create("dump", 0);
    EXPECT_OK(weft_dump(fd));
    std::string text(lseek(fd, 0, SEEK_END), '\0');
    EXPECT_EQ(pread(fd, text.data(), text.size(), 0), text.size());
    close(fd);
    return text;
}

__attribute__((noinline)) static std::string dump_an_order()
{
    weft::channel<std::string> orders;
    weft::group cooks;
    cooks.go([&] { orders.recv(); });
    std::string text;
    EVENTUALLY((text = dump()).find("to receive from") != text.npos);
    orders.close();
    return text;
}

SINGLE_TEST(dumps_name_the_lambda_and_the_call_site)
{
    std::string text = dump_an_order();
    EXPECT_CONTAINS(text.c_str(), "the channel made in dump_an_order");
    EXPECT_CONTAINS(text.c_str(), "task dump_an_order");
    EXPECT_CONTAINS(text.c_str(), ", started in dump_an_order");
    EXPECT(text.find("weft::") == text.npos);
}
