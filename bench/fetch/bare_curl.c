/* The least that a client of libcurl can do: one thread, one epoll, and nothing kept.
 * Usage: bare-curl CONNECTIONS < urls.txt */
#include <curl/curl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

enum { MAX_FDS = 4096, EVENTS_AT_ONCE = 64 };

static int epoll;
static uint32_t watched[MAX_FDS];

/* A finished socket stays in the set, which is right only while the server closes no connection. */
static int on_socket(CURL *easy, curl_socket_t fd, int what, void *user, void *socket_user)
{
    (void)easy, (void)user, (void)socket_user;
    uint32_t wanted = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0);
    if (fd >= MAX_FDS)
        return -1;
    if (!wanted || wanted == watched[fd])
        return 0;
    int operation = watched[fd] ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    watched[fd] = wanted;
    return epoll_ctl(epoll, operation, fd, &(struct epoll_event){.events = wanted, .data.fd = fd});
}

static size_t drop(char *data, size_t size, size_t count, void *user)
{
    (void)data, (void)user;
    return size * count;
}

/* Frees the handle at the end of the list. */
static bool start_next(CURLM *multi, CURL *easy)
{
    char url[4096];
    if (!fgets(url, sizeof url, stdin)) {
        curl_easy_cleanup(easy);
        return false;
    }
    url[strcspn(url, "\n")] = '\0';
    curl_easy_setopt(easy, CURLOPT_URL, url);
    return curl_multi_add_handle(multi, easy) == CURLM_OK;
}

static void drive(CURLM *multi)
{
    int running;
    struct epoll_event events[EVENTS_AT_ONCE];
    curl_multi_socket_action(multi, CURL_SOCKET_TIMEOUT, 0, &running);
    for (int i = 0, count = epoll_wait(epoll, events, EVENTS_AT_ONCE, 1); i < count; i++)
        curl_multi_socket_action(multi, events[i].data.fd,
                                 events[i].events & EPOLLOUT ? CURL_CSELECT_OUT : CURL_CSELECT_IN, &running);
}

int main(int argc, char **argv)
{
    long connections = argc == 2 ? strtol(argv[1], NULL, 10) : 1;
    epoll = epoll_create1(0);
    CURLM *multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, connections);
    long busy = 0;
    for (long i = 0; i < connections; i++) {
        CURL *easy = curl_easy_init();
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, drop);
        curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
        busy += start_next(multi, easy);
    }
    while (busy) {
        drive(multi);
        int left;
        for (CURLMsg *ended; (ended = curl_multi_info_read(multi, &left));) {
            CURL *easy = ended->easy_handle;
            if (ended->data.result != CURLE_OK)
                return EXIT_FAILURE;
            curl_multi_remove_handle(multi, easy);
            busy -= !start_next(multi, easy);
        }
    }
    curl_multi_cleanup(multi);
    return EXIT_SUCCESS;
}
