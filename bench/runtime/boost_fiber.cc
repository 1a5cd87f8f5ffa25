// The workloads that Boost.Fiber can express, on its work-stealing scheduler with a thread a CPU. It has no select,
// contexts or sockets. Usage and output as in yardstick.c; bench/run.py builds it.
#include <atomic>
#include <boost/fiber/all.hpp>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace fibers = boost::fibers;
using channel = fibers::buffered_channel<int64_t>; // its size is a power of two, and it holds one item fewer
constexpr auto ok = fibers::channel_op_status::success;

static std::atomic<int64_t> sum;

// A fiber has its stack from the start, so those that come in millions run at once, on small stacks.
template <class Body> static fibers::fiber start(Body body, fibers::launch when = fibers::launch::post)
{
    return fibers::fiber(when, std::allocator_arg, fibers::fixedsize_stack(16 << 10), body);
}

template <class Body> static void parallel(int n, Body body)
{
    std::vector<fibers::fiber> all;
    for (int i = 0; i < n; i++)
        all.push_back(start(body));
    for (auto &each : all)
        each.join();
}

static void count_into(channel &out, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        out.push(i);
}

static void add_up(channel &in)
{
    int64_t total = 0;
    for (int64_t value; in.pop(value) == ok;)
        total += value;
    sum += total;
}

static void spawn()
{
    static std::atomic<int> left{2'000'000};
    for (int i = 0; i < 2'000'000; i++)
        start([i] { sum += i, left--; }, fibers::launch::dispatch).detach();
    while (left)
        boost::this_fiber::yield();
}

static void yield()
{
    parallel(8, [] {
        for (int i = 0; i < 1'000'000; i++)
            boost::this_fiber::yield();
        sum += 1'000'000;
    });
}

static void pingpong()
{
    fibers::unbuffered_channel<int64_t> ping, pong;
    auto partner = start([&] {
        for (int64_t value; ping.pop(value) == ok;)
            pong.push(value + 1);
    });
    int64_t value = 0;
    for (int i = 0; i < 2'000'000; i++) {
        ping.push(value);
        pong.pop(value);
    }
    ping.close();
    partner.join();
    sum = value;
}

static void mpmc()
{
    channel items(128);
    auto senders = start([&] {
        parallel(4, [&] { count_into(items, 2'000'000); });
        items.close();
    });
    parallel(4, [&] { add_up(items); });
    senders.join();
}

static void mutex()
{
    fibers::mutex lock;
    int64_t count = 0;
    parallel(64, [&] {
        for (int i = 0; i < 200'000; i++) {
            std::lock_guard<fibers::mutex> held(lock);
            count++;
        }
    });
    sum = count;
}

static void workers()
{
    channel jobs(128), results(128);
    auto producer = start([&] {
        count_into(jobs, 2'000'000);
        jobs.close();
    });
    auto crew = start([&] {
        parallel(8, [&] {
            for (int64_t job; jobs.pop(job) == ok;)
                results.push(2 * job);
        });
        results.close();
    });
    add_up(results);
    producer.join();
    crew.join();
}

static void skynet_node(channel &out, int64_t first, int64_t size)
{
    if (size == 1) {
        out.push(first);
        return;
    }
    channel in(16);
    fibers::fiber children[10];
    for (int i = 0; i < 10; i++)
        children[i] = start([&, i] { skynet_node(in, first + i * size / 10, size / 10); }, fibers::launch::dispatch);
    int64_t total = 0;
    for (int i = 0; i < 10; i++)
        total += in.value_pop();
    for (auto &child : children)
        child.join();
    out.push(total);
}

static void skynet()
{
    channel out(2);
    skynet_node(out, 0, 1'000'000);
    sum = out.value_pop();
}

int main(int argc, char **argv)
{
    const std::map<std::string, std::pair<void (*)(), double>> workloads = {
        {"spawn", {spawn, 2e6}},    {"yield", {yield, 8e6}},     {"pingpong", {pingpong, 2e6}},   {"mpmc", {mpmc, 8e6}},
        {"mutex", {mutex, 12.8e6}}, {"workers", {workers, 2e6}}, {"skynet", {skynet, 1'111'111}},
    };
    if (argc != 2 || !workloads.count(argv[1])) {
        std::fputs("usage: yardstick-boost WORKLOAD\n", stderr);
        return 2;
    }
    unsigned threads = std::thread::hardware_concurrency();
    for (unsigned i = 1; i < threads; i++)
        std::thread([threads] {
            fibers::use_scheduling_algorithm<fibers::algo::work_stealing>(threads);
            boost::this_fiber::sleep_for(std::chrono::hours(1));
        }).detach();
    fibers::use_scheduling_algorithm<fibers::algo::work_stealing>(threads);

    auto [run, operations] = workloads.at(argv[1]);
    auto began = std::chrono::steady_clock::now();
    run();
    std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    std::printf("%s %.1f ns/op %lld\n", argv[1], took.count() / operations, static_cast<long long>(sum));
    std::fflush(stdout);
    std::_Exit(0);
}
