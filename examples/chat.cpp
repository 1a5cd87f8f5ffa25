/* A chat room: what one client sends goes to all. A client that cannot keep up misses messages, ten minutes of
 * silence end a connection, and Ctrl-C ends them all. */
#include <iostream>
#include <list>
#include <weft/weft.hpp>

using namespace std::chrono_literals;

struct room {
    weft::mutex lock;
    std::list<weft::channel<std::string>> inboxes;

    void say(const std::string &message)
    {
        std::lock_guard held(lock);
        for (auto &inbox : inboxes)
            inbox.try_send(message);
    }
};

static void talk(const weft::context &ctx, room &all, weft::socket &client, weft::channel<std::string> &inbox)
{
    client.write(ctx, "welcome\n");
    for (bool is_here = true; is_here;) {
        auto hear = [&] {
            char bytes[1024];
            size_t count = client.read(ctx, bytes, sizeof bytes);
            is_here = count > 0;
            all.say({bytes, count});
        };
        weft::select(ctx, weft::on_readable(client, hear),
                     weft::on_recv(inbox, [&](std::optional<std::string> message) { client.write(ctx, *message); }),
                     weft::on_timeout(10min, [&] { is_here = false; }));
    }
}

static void serve(const weft::context &ctx, room &all, weft::socket &client)
{
    std::unique_lock held(all.lock);
    auto inbox = all.inboxes.emplace(all.inboxes.end(), 100);
    held.unlock();
    try {
        talk(ctx, all, client, *inbox);
    } catch (const weft::error &) {
        /* One client's failure must not cancel the group. */
    }
    held.lock();
    all.inboxes.erase(inbox);
}

int main(int argc, char **argv)
{
    try {
        auto running = weft::with_signals();
        auto listener = weft::socket::listen(argc > 1 ? argv[1] : "127.0.0.1:0");
        std::cout << "listening on " << listener.local_address() << std::endl;
        room all;
        weft::group clients(running, 1000);
        for (;;)
            clients.go([&all, client = listener.accept(running)](auto ctx) mutable { serve(ctx, all, client); });
    } catch (const weft::cancelled &) {
        std::cout << "stopped\n";
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
