#include "http/silence.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <weft/context.h>

/* A connection is silent after four times the usual time, within these bounds. The lower one covers most of the world;
 * a host that is further away pays for a second connection. */
#define MIN_SILENCE (200 * WEFT_MS)
#define MAX_SILENCE WEFT_SECOND
/* Extra time for a host with more addresses, by when weft-http has begun to try the next. */
#define NEXT_ADDRESS (300 * WEFT_MS)

enum {
    AVERAGE_SPAN = 16, /* the moving average covers about this many connections */
    SYN_SENT = 2,      /* the kernel's number for that state, which its header does not give */
};

void silence_begin(silence_watch *watch, connecting *hop, int socket)
{
    if (!hop->ctx)
        return;
    pthread_mutex_lock(&watch->lock);
    if (!hop->since)
        LIST_INSERT_HEAD(&watch->watched, hop, link);
    hop->socket = socket;
    hop->since = weft_now();
    pthread_mutex_unlock(&watch->lock);
}

void silence_end(silence_watch *watch, connecting *hop)
{
    /* Only the hop itself changes `since`, and others change `was_silent` only while that is set. */
    if (hop->since) {
        pthread_mutex_lock(&watch->lock);
        LIST_REMOVE(hop, link);
        hop->since = 0;
        pthread_mutex_unlock(&watch->lock);
    }
}

void silence_learn(silence_watch *watch, weft_duration took)
{
    pthread_mutex_lock(&watch->lock);
    weft_duration usual = watch->usual_time ? watch->usual_time : MAX_SILENCE / 4;
    watch->usual_time = usual + ((took < MAX_SILENCE ? took : MAX_SILENCE) - usual) / AVERAGE_SPAN;
    pthread_mutex_unlock(&watch->lock);
}

/* The kernel is asked, because a busy process learns late of what has arrived. The socket may have been closed in
 * favour of another address, and then the answer is wrong: that costs a probe, or a wait for the time-out. */
static bool is_silent(const connecting *hop, weft_duration waited)
{
    struct tcp_info info = {0};
    if (getsockopt(hop->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return false;
    bool greeting_is_ignored = info.tcpi_data_segs_out && !info.tcpi_data_segs_in; /* of TLS, or to a proxy */
    return info.tcpi_state == SYN_SENT || (greeting_is_ignored && waited >= MAX_SILENCE);
}

void silence_check(silence_watch *watch)
{
    pthread_mutex_lock(&watch->lock);
    weft_time now = weft_now();
    weft_duration limit = watch->usual_time ? 4 * watch->usual_time : MAX_SILENCE;
    limit = limit < MIN_SILENCE ? MIN_SILENCE : limit < MAX_SILENCE ? limit : MAX_SILENCE;
    for (connecting *hop = LIST_FIRST(&watch->watched); hop; hop = LIST_NEXT(hop, link)) {
        weft_duration waited = now - hop->since;
        if (hop->socket >= 0 && waited >= limit + hop->has_other_addresses * NEXT_ADDRESS && is_silent(hop, waited)) {
            hop->was_silent = true;
            weft_ctx_cancel(hop->ctx, 0);
        }
    }
    pthread_mutex_unlock(&watch->lock);
}

void silence_cut_unanswered(silence_watch *watch, weft_time time)
{
    pthread_mutex_lock(&watch->lock);
    for (connecting *hop = LIST_FIRST(&watch->watched); hop; hop = LIST_NEXT(hop, link))
        if (hop->socket < 0 && hop->since < time)
            weft_ctx_cancel(hop->ctx, 0);
    pthread_mutex_unlock(&watch->lock);
}
