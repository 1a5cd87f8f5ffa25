/* Scenes in C++, as in races.c. */
#include <atomic>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <weft/sim.h>
#include <weft/weft.hpp>

using namespace std::chrono_literals;

static volatile long shared;

static __attribute__((noinline)) void touch()
{
    shared = shared + 1;
}

/* Relaxed, so the turns order nothing. */
static void touch_in_turn(int turn)
{
    static std::atomic<int> step;
    while (step.load(std::memory_order_relaxed) < turn)
        weft::sleep_for(100us);
    touch();
    step.fetch_add(1, std::memory_order_relaxed);
}

/* The name makes the closure too large for a pointer. */
template <class Crew> static void touch_twice(Crew &&crew)
{
    for (int turn = 0; turn < 2; turn++)
        crew.go([turn, name = std::string("a task")] { touch_in_turn(turn); });
    crew.wait();
}

static void hand_over()
{
    weft::channel<std::string> words(1);
    weft::pool pool(2);
    weft::group group(weft::with_timeout(1h));
    group.go([&] {
        touch();
        words.send(std::string(100, 'a'));
    });
    group.go([&] {
        std::string word = *words.recv();
        pool.submit(touch).get();
        throw std::runtime_error(word);
    });
    try {
        group.wait();
    } catch (const std::runtime_error &thrown) {
        shared = shared + *thrown.what();
    }
}

static int play(weft_ctx *, void *scene)
{
    (*static_cast<void (**)()>(scene))();
    return 0;
}

int main(int argc, char **argv)
{
    std::map<std::string, void (*)()> scenes = {{"racy_group", [] { touch_twice(weft::group()); }},
                                                {"racy_pool", [] { touch_twice(weft::pool(2)); }},
                                                {"group_of_one", [] { touch_twice(weft::group(1)); }},
                                                {"hand_over", hand_over}};
    if (argc > 1) {
        void *scene = &scenes.at(argv[1]);
        return (argc > 2 ? weft_sim(play, scene, nullptr) : weft_run(nullptr, play, scene)) != 0;
    }
    for (const auto &each : scenes)
        std::puts(each.first.c_str());
}
