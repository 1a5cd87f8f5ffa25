/* Gives the same answers to weft's client and to libcurl. Both must fail, or both must read the same status, header
 * and body, unless differences.c says why not. docs/verification.md shows how to run it for longer. */
#include "answers.h"
#include "differences.h"
#include "samples.h"
#include "support/test.h"
#include <arpa/inet.h>
#include <curl/curl.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/http.h>

typedef struct outcome {
    char error[WEFT_HTTP_ERROR_SIZE + CURL_ERROR_SIZE]; /* Or "ok". */
    long status;
    text probe, body;
} outcome;

static int listener;
static pthread_t server;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards `served`. */
static text served;
static char url[64];
static weft_http_client *client;

/* Gives each connection the answer, ends it, and reads until the client has left too, so that there is no reset. */
static void *serve(void *unused)
{
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd)) {
        char request[4096];
        if (read(fd, request, sizeof request) <= 0)
            continue;
        pthread_mutex_lock(&lock);
        send(fd, served.data, served.size, MSG_NOSIGNAL);
        pthread_mutex_unlock(&lock);
        shutdown(fd, SHUT_WR);
        while (read(fd, request, sizeof request) > 0)
            continue;
    }
    return unused;
}

static size_t collect(char *data, size_t size, size_t count, void *body)
{
    append(body, data, size * count);
    return size * count;
}

static void start(void)
{
    if (curl_version_info(CURLVERSION_NOW)->version_num >> 8 != 0x0758)
        skip_test("the differences are listed for libcurl 7.88");
    EXPECT_OK(clearenv()); /* It may name a proxy. */

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT_OK(bind(listener, (struct sockaddr *)&address, size));
    EXPECT_OK(getsockname(listener, (struct sockaddr *)&address, &size));
    EXPECT_OK(listen(listener, 16));
    EXPECT_OK(pthread_create(&server, NULL, serve, NULL));
    snprintf(url, sizeof url, "http://127.0.0.1:%d/", ntohs(address.sin_port));

    EXPECT_OK(weft_http_client_new(&(weft_http_client_options){.max_idle = -1}, &client));
    EXPECT_OK(curl_global_init(CURL_GLOBAL_DEFAULT));
}

static void stop(void)
{
    curl_global_cleanup();
    weft_http_client_free(client);
    shutdown(listener, SHUT_RDWR);
    pthread_join(server, NULL);
    close(listener);
    free(served.data);
}

/* Keeps what is visible. The clients join folded lines with different blanks. */
static void keep_probe(outcome *result, const char *value)
{
    for (; value && *value; value++)
        append(&result->probe, value, (unsigned char)*value > ' ');
}

static outcome ask_weft(void)
{
    outcome result = {.error = "ok"};
    weft_http_info info;
    weft_http_response *response;
    int error =
        weft_http_do(NULL, client, &(weft_http_request){.url = url, .no_redirects = true, .info = &info}, &response);
    if (!error) {
        result.status = weft_http_status(response);
        keep_probe(&result, weft_http_header(response, "Probe"));
        error = weft_http_read_all(NULL, response, 0, &result.body.data, &result.body.size);
        info = *weft_http_response_info(response);
    }
    if (error)
        snprintf(result.error, sizeof result.error, "%s: %s", weft_strerror(error), info.error);
    weft_http_response_free(response);
    return result;
}

/* On a handle that was used before, libcurl 7.88 joins a folded first line to a header that it has freed. */
static outcome ask_libcurl(void)
{
    outcome result = {.error = "ok"};
    char detail[CURL_ERROR_SIZE];
    CURL *curl = curl_easy_init();
    EXPECT(curl);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &result.body);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    CURLcode code = curl_easy_perform(curl);
    if (code)
        snprintf(result.error, sizeof result.error, "%s: %s", curl_easy_strerror(code), detail);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &result.status);
    struct curl_header *header;
    if (curl_easy_header(curl, "Probe", 0, CURLH_HEADER, -1, &header) == CURLHE_OK)
        keep_probe(&result, header->value);
    curl_easy_cleanup(curl);
    return result;
}

static bool is_ok(const outcome *result)
{
    return strcmp(result->error, "ok") == 0;
}

static bool agree(const outcome *ours, const outcome *theirs)
{
    if (!is_ok(ours) || !is_ok(theirs))
        return is_ok(ours) == is_ok(theirs);
    return ours->status == theirs->status && same_bytes(bytes_of(&ours->probe), bytes_of(&theirs->probe)) &&
           same_bytes(bytes_of(&ours->body), bytes_of(&theirs->body));
}

static bool matches(const char *pattern, const char *subject)
{
    regex_t compiled;
    EXPECT_OK(regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB));
    bool found = regexec(&compiled, subject, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool explains(const difference *known, weft__bytes answer, const outcome *ours, const outcome *theirs)
{
    if (!matches(known->ours, ours->error) || !matches(known->theirs, theirs->error))
        return false;
    text subject = {0};
    for (size_t i = 0; i < answer.size; i++) {
        append(&subject, answer.data[i] ? &answer.data[i] : "\1", 1);
        if (i >= 3 && strncasecmp(&answer.data[i - 3], "HTTP", 4) == 0 && strncmp(&answer.data[i - 3], "HTTP", 4))
            append(&subject, "?", 1);
    }
    bool found = matches(known->answer, bytes_of(&subject).data);
    free(subject.data);
    return found;
}

static void show(const char *label, weft__bytes bytes)
{
    fprintf(stderr, " %s \"", label);
    for (size_t i = 0; i < bytes.size && i < 400; i++) {
        unsigned char c = (unsigned char)bytes.data[i];
        fprintf(stderr, c == '\r' ? "\\r" : c == '\n' ? "\\n" : c < ' ' || c > '~' ? "\\%03o" : "%c", c);
    }
    fputc('"', stderr);
}

/* Whether the clients differ for one of `count` known reasons; or, if `may_agree`, not at all. With a `body`, weft must
 * also read that. */
static bool compare(weft__bytes answer, const text *body, const difference *known, size_t count, bool may_agree)
{
    pthread_mutex_lock(&lock);
    served.size = 0;
    append(&served, answer.data, answer.size);
    pthread_mutex_unlock(&lock);

    outcome both[] = {ask_weft(), ask_libcurl()}, *ours = &both[0], *theirs = &both[1];
    bool same = agree(ours, theirs), fine = same && may_agree;
    for (size_t i = 0; i < count && !same && !fine; i++)
        fine = explains(&known[i], answer, ours, theirs);
    fine &= !body || (is_ok(ours) && same_bytes(bytes_of(&ours->body), bytes_of(body)));

    if (!fine)
        show("answer", answer);
    for (outcome *result = both; result < both + 2; result++) {
        if (!fine) {
            fprintf(stderr, "\n  %s: %s, %ld,", result == ours ? "weft" : "libcurl", result->error, result->status);
            show("probe", bytes_of(&result->probe));
            show("body", bytes_of(&result->body));
            fputs(result == ours ? "" : "\n", stderr);
        }
        free(result->probe.data);
        free(result->body.data);
    }
    return fine;
}

static uint64_t setting(const char *name, int otherwise)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : (uint64_t)otherwise;
}

static void compare_seeds(int usual_count, bool damaged)
{
    uint64_t first = setting("FIRST_SEED", 1), count = setting("SEEDS", scaled(usual_count)), unexplained = 0;
    start();
    for (uint64_t round = first; round < first + count; round++) {
        uint64_t seed = round;
        text answer = {0}, body = {0};
        size_t head_size = append_sloppy_answer(&answer, &body, &seed);
        for (uint32_t i = damaged ? 1 + random_below(&seed, 2) : 0; i > 0; i--)
            mutate(&answer, random_below(&seed, 4) ? answer.size : head_size, &seed);
        if (!compare(bytes_of(&answer), damaged ? NULL : &body, differences, difference_count, true)) {
            fprintf(stderr, "  seed %llu\n", (unsigned long long)round);
            unexplained++;
        }
        free(answer.data);
        free(body.data);
    }
    stop();
    EXPECT_EQ(unexplained, 0);
}

SINGLE_TEST(sloppy_answers)
{
    compare_seeds(500, false);
}

SINGLE_TEST(damaged_answers)
{
    compare_seeds(2000, true);
}

SINGLE_TEST(each_listed_difference_is_real)
{
    start();
    for (const difference *known = differences; known < differences + difference_count; known++)
        if (!compare(known->example, NULL, known, 1, false))
            FAIL("the example does not show: %s", known->reason);
    stop();
}
