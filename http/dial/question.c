#include "dial/question.h"

#include "dial/c_ares.h"
#include "dial/ip.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

weft__question *weft__question_new(const char *name)
{
    size_t size = strlen(name) + 1;
    weft__question *question = malloc(sizeof *question + size);
    if (!question)
        return NULL;
    *question = (weft__question){.v4.question = question, .v6.question = question, .references = 3};
    weft_waitgroup_add(&question->v4.pending, 1);
    weft_waitgroup_add(&question->v6.pending, 1);
    memcpy(question->name, name, size);
    return question;
}

void weft__question_drop(weft__question *question)
{
    if (--question->references == 0)
        free(question);
}

static void add_address(weft__answer *answer, weft_ip ip, int ttl)
{
    if (!answer->count || ttl < answer->ttl)
        answer->ttl = ttl;
    answer->addresses[answer->count++] = ip;
}

static int parse_a(weft__answer *answer, const unsigned char *message, int size)
{
    struct ares_addrttl records[WEFT__MAX_PER_FAMILY];
    int count = WEFT__MAX_PER_FAMILY;
    int status = ares_parse_a_reply(message, size, NULL, records, &count);
    for (int i = 0; status == ARES_SUCCESS && i < count; i++)
        add_address(answer, weft__ip_from_v4(&records[i].ipaddr), records[i].ttl);
    return status;
}

static int parse_aaaa(weft__answer *answer, const unsigned char *message, int size)
{
    struct ares_addr6ttl records[WEFT__MAX_PER_FAMILY];
    int count = WEFT__MAX_PER_FAMILY;
    int status = ares_parse_aaaa_reply(message, size, NULL, records, &count);
    for (int i = 0; status == ARES_SUCCESS && i < count; i++) {
        weft_ip ip;
        memcpy(ip.bytes, &records[i].ip6addr, sizeof ip.bytes);
        add_address(answer, ip, records[i].ttl);
    }
    return status;
}

/* c-ares reports a socket that it could not open as a server that refused. */
static bool lacks_descriptors(void)
{
    int spare = eventfd(0, EFD_CLOEXEC);
    if (spare >= 0)
        close(spare);
    return spare < 0;
}

static int error_of(int status)
{
    switch (status) {
    case ARES_SUCCESS: /* an alias that leads to no address */
    case ARES_ENODATA:
    case ARES_ENOTFOUND:
    case ARES_EBADNAME:
        return WEFT_ENOHOST;
    case ARES_ETIMEOUT:
        return -ETIMEDOUT;
    case ARES_ENOMEM:
        return -ENOMEM;
    default:
        return lacks_descriptors() ? -EMFILE : WEFT_EDNS;
    }
}

void weft__answer_arrive(weft__answer *answer, int status, const unsigned char *message, int size)
{
    if (status == ARES_SUCCESS)
        status = answer == &answer->question->v4 ? parse_a(answer, message, size) : parse_aaaa(answer, message, size);
    answer->err = answer->count ? 0 : error_of(status);
    answer->has_arrived = true;
    weft_waitgroup_done(&answer->pending);
    weft__question_drop(answer->question);
}
