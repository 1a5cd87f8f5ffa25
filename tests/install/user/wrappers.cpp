/* Passes a value through the C++ header's group and channel. It is 42. */
#include <cstdio>
#include <weft/weft.hpp>

int main() // NOLINT(bugprone-exception-escape): that fails the test
{
    weft::channel<int> answers(1);
    weft::group tasks;
    tasks.go([&] { answers.send(42); });
    tasks.wait();
    std::printf("%d\n", answers.recv().value_or(0));
}
