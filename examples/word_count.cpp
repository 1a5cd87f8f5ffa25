/* Counts the words in the files that it is given, as a pipeline: a reader, four counters, and a sum. If any stage
 * throws, the others stop, and the exception comes out in main(). */
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <vector>
#include <weft/weft.hpp>

static void read_lines(const weft::context &ctx, const std::string &path, weft::channel<std::string> &lines)
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        lines.send(ctx, std::move(line));
    if (!file.eof())
        throw std::runtime_error("cannot read " + path);
}

static long count_words(const std::vector<std::string> &paths)
{
    weft::channel<std::string> lines(64);
    weft::mutex lock;
    long total = 0;

    weft::group stages; /* after what its tasks use, so that it ends first */
    stages.go([&](const weft::context &ctx) {
        for (const auto &path : paths)
            read_lines(ctx, path, lines);
        lines.close();
    });
    for (int i = 0; i < 4; i++)
        stages.go([&](const weft::context &ctx) {
            long words = 0;
            while (auto line = lines.recv(ctx)) {
                std::istringstream stream(*line);
                words += std::distance(std::istream_iterator<std::string>(stream), {});
            }
            std::lock_guard held(lock);
            total += words;
        });
    stages.wait();
    return total;
}

int main(int argc, char **argv)
{
    try {
        std::cout << count_words({argv + 1, argv + argc}) << " words\n";
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
