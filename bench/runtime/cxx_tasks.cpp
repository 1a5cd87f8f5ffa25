/* What weft.hpp adds to an empty task. Prints nanoseconds a task in C and in C++, and the median ratio of alternating
 * runs. The C tasks allocate nothing. */
#include <algorithm>
#include <array>
#include <vector>
#include <weft/weft.hpp>

constexpr int tasks = 200000, pairs = 21;

static int c_task(weft_ctx *, void *arg)
{
    __asm__ volatile("" : : "r"(arg));
    return 0;
}

template <size_t Size> static auto lambda()
{
    return [captured = std::array<char, Size>{}] { __asm__ volatile("" : : "m"(captured)); };
}

template <class F> static double time_of(F workload)
{
    weft_time start = weft_now();
    weft::run(workload);
    while (weft_fiber_count())
        weft_sleep(nullptr, 50 * WEFT_US);
    return static_cast<double>(weft_now() - start) / tasks;
}

static double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

template <class C, class Cxx> static void compare(const char *name, size_t size, C in_c, Cxx in_cxx)
{
    std::vector<double> c, cxx, ratios;
    for (int i = 0; i < pairs; i++) {
        c.push_back(time_of(in_c));
        cxx.push_back(time_of(in_cxx));
        ratios.push_back(cxx.back() / c.back());
    }
    std::printf("%-12s %2zu bytes captured: C %5.1f, C++ %5.1f, ratio %.2f\n", name, size, median(c), median(cxx),
                median(ratios));
}

/* A workload that makes an Owner of `size`, and has `start` start each task in it. */
template <class Owner, class F> static auto with(size_t size, F start)
{
    return [=] {
        Owner owner(size);
        for (int i = 0; i < tasks; i++)
            start(owner);
    };
}

template <size_t Size> static void compare_all()
{
    using weft::group, weft::pool;
    for (size_t limit : {0, 8})
        compare(limit ? "group of 8" : "group", Size,
                with<group>(limit, [](group &all) { weft_group_go(all.native_handle(), c_task, &all); }),
                with<group>(limit, [](group &all) { all.go(lambda<Size>()); }));
    compare("go", Size, with<size_t>(0, [](size_t) { weft_go(nullptr, c_task, nullptr); }),
            with<size_t>(0, [](size_t) { weft::go(lambda<Size>()); }));
    compare("pool of 8", Size,
            with<pool>(8, [](pool &all) { weft_pool_submit(nullptr, all.native_handle(), c_task, &all); }),
            with<pool>(8, [](pool &all) { all.go(lambda<Size>()); }));
    auto c_future = [](pool &all) {
        weft_future *future;
        weft_pool_submit_future(nullptr, all.native_handle(), c_task, &all, &future);
        weft_future_wait(nullptr, future);
        weft_future_free(future);
    };
    compare("future", Size, with<pool>(8, c_future),
            with<pool>(8, [](pool &all) { all.submit(lambda<Size>()).get(); }));
}

/* NOLINTNEXTLINE(bugprone-exception-escape) */
int main()
{
    compare_all<8>();
    compare_all<32>();
}
