/* A hash table with bounded probing: a server's entry is in one of the WINDOW slots from its hash on, and a new entry
 * replaces the least recently used of them. Connections get copies, since OpenSSL marks a session as spent when it is
 * used, and when a stream is cut. */
#include "sessions.h"
#include <openssl/lhash.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROBES = 16 };

typedef struct entry {
    char *server;
    SSL_SESSION *session;
    uint64_t used; /* 0 if it is empty */
} entry;

struct weft__tls_sessions {
    pthread_mutex_t lock; /* not a weft_mutex, which could move the fiber to another thread inside OpenSSL */
    uint64_t clock;
    size_t capacity;
    entry entries[];
};

weft__tls_sessions *weft__tls_sessions_new(size_t capacity)
{
    weft__tls_sessions *self = calloc(1, sizeof *self + capacity * sizeof(entry));
    if (self) {
        pthread_mutex_init(&self->lock, NULL);
        self->capacity = capacity;
    }
    return self;
}

static void release(entry *old)
{
    free(old->server);
    SSL_SESSION_free(old->session);
}

void weft__tls_sessions_free(weft__tls_sessions *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->capacity; i++)
        release(&self->entries[i]);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static bool is_for(const entry *slot, const char *server)
{
    return slot->server && strcmp(slot->server, server) == 0;
}

/* The server's entry, or else the one to replace. */
static entry *find(weft__tls_sessions *self, const char *server)
{
    size_t first = (size_t)((OPENSSL_LH_strhash(server) * UINT64_C(0x9e3779b97f4a7c15)) >> 32) % self->capacity;
    entry *oldest = &self->entries[first];
    for (size_t i = 0; i < MAX_PROBES; i++) {
        entry *slot = &self->entries[(first + i) % self->capacity];
        if (is_for(slot, server))
            return slot;
        if (slot->used < oldest->used)
            oldest = slot;
    }
    return oldest;
}

void weft__tls_sessions_put(weft__tls_sessions *self, const char *server, const SSL_SESSION *session)
{
    entry fresh = {session ? strdup(server) : NULL, session ? SSL_SESSION_dup(session) : NULL, 0};
    if (!fresh.server || !fresh.session) {
        release(&fresh);
        fresh = (entry){0};
    }
    entry old = {0};
    pthread_mutex_lock(&self->lock);
    entry *slot = find(self, server);
    if (fresh.session || is_for(slot, server)) {
        fresh.used = fresh.session ? ++self->clock : 0;
        old = *slot;
        *slot = fresh;
    }
    pthread_mutex_unlock(&self->lock);
    release(&old);
}

SSL_SESSION *weft__tls_sessions_get(weft__tls_sessions *self, const char *server)
{
    SSL_SESSION *copy = NULL;
    pthread_mutex_lock(&self->lock);
    entry *slot = find(self, server);
    if (is_for(slot, server)) {
        slot->used = ++self->clock;
        copy = SSL_SESSION_dup(slot->session);
    }
    pthread_mutex_unlock(&self->lock);
    return copy;
}

bool weft__tls_session_outlived_certificate(SSL_SESSION *session)
{
    const X509 *peer = SSL_SESSION_get0_peer(session);
    return peer && X509_cmp_current_time(X509_get0_notAfter(peer)) <= 0;
}
