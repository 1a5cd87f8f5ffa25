#include "support.h"
#include <openssl/x509v3.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { PERIOD = 251, CHUNK = 200 * PERIOD };

static void add_extension(X509 *certificate, int kind, const char *value)
{
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, NULL, kind, value);
    EXPECT(extension && X509_add_ext(certificate, extension, -1));
    X509_EXTENSION_free(extension);
}

static void save(identity *self, const identity *issuer)
{
    int fd = memfd_create("identity", MFD_CLOEXEC);
    snprintf(self->file, sizeof self->file, "/proc/self/fd/%d", fd);
    BIO *file = BIO_new_fd(fd, BIO_NOCLOSE);
    EXPECT(PEM_write_bio_X509(file, self->certificate));
    if (issuer && !issuer->is_root)
        EXPECT(PEM_write_bio_X509(file, issuer->certificate));
    EXPECT(PEM_write_bio_PrivateKey(file, self->key, NULL, NULL, 0, NULL, NULL));
    BIO_free(file);
}

/* Ed25519's signatures are all of one length, so a simulation sees the same number of bytes each time. */
const identity *issue(const identity *issuer, const char *common_name, const char *names, long seconds)
{
    static identity issued[32];
    static atomic_size_t count;
    size_t index = count++;
    EXPECT_LT(index, COUNT_OF(issued));
    identity *self = &issued[index];
    self->is_root = !issuer;
    self->key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    X509 *certificate = self->certificate = X509_new();
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), (long)index + 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -2L * DAY);
    X509_gmtime_adj(X509_getm_notAfter(certificate), seconds);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_UTF8,
                               (const unsigned char *)common_name, -1, -1, 0);
    X509_set_issuer_name(certificate, X509_get_subject_name((issuer ? issuer : self)->certificate));
    X509_set_pubkey(certificate, self->key);
    add_extension(certificate, names ? NID_subject_alt_name : NID_basic_constraints, names ? names : "CA:TRUE");
    EXPECT(X509_sign(certificate, (issuer ? issuer : self)->key, NULL));
    save(self, issuer);
    return self;
}

static const identity *root, *leaf;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void issue_the_usual(void)
{
    root = issue(NULL, "root", NULL, 30L * DAY);
    leaf = issue(root, "server", "DNS:a.test,DNS:b.test,DNS:*.wild.test,IP:127.0.0.1,IP:::1", 30L * DAY);
}

const identity *authority(void)
{
    pthread_once(&once, issue_the_usual);
    return root;
}

const identity *usual_server(void)
{
    pthread_once(&once, issue_the_usual);
    return leaf;
}

weft_tls *new_client(weft_tls_options options)
{
    char error[WEFT_TLS_ERROR_SIZE];
    options.error = error;
    if (!options.ca_file)
        options.ca_file = authority()->file;
    weft_tls *tls;
    if (weft_tls_new(&options, &tls))
        FAIL("%s", error);
    return tls;
}

weft_tls *new_server(weft_tls_options options)
{
    if (!options.certificate_file)
        options.certificate_file = usual_server()->file;
    return new_client(options);
}

int only_tls_1_2(SSL_CTX *openssl, void *user)
{
    (void)user;
    return !SSL_CTX_set_max_proto_version(openssl, TLS1_2_VERSION);
}

static void note_ssl(const SSL *ssl, int where, int result)
{
    (void)result;
    if (where & SSL_CB_HANDSHAKE_START)
        *(const SSL **)SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)) = ssl;
}

int reveal_ssl(SSL_CTX *openssl, void *user)
{
    SSL_CTX_set_info_callback(openssl, note_ssl);
    return !SSL_CTX_set_app_data(openssl, user);
}

/* One listener serves the process, since sessions are kept by the port. It outlasts weft_shutdown(). */
static weft_socket *listener_of_process(void)
{
    static weft_socket *listener;
    if (!listener)
        EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    return listener;
}

pair plain_pair(void)
{
    static weft_mutex lock;
    weft_mutex_lock(&lock);
    char address[WEFT_ADDRESS_SIZE];
    pair ends = {0};
    EXPECT_OK(weft_socket_local_address(listener_of_process(), address));
    EXPECT_OK(weft_socket_dial(NULL, address, &ends.client));
    EXPECT_OK(weft_socket_accept(NULL, listener_of_process(), &ends.server));
    weft_mutex_unlock(&lock);
    return ends;
}

typedef struct acceptance {
    weft_tls *tls;
    weft_socket *socket;
} acceptance;

TASK(accept_tls)
{
    acceptance *call = arg;
    int err = weft_tls_accept(ctx, call->tls, call->socket);
    if (err)
        weft_socket_close_write(call->socket);
    return err;
}

void shake_hands(pair *ends, weft_tls *client, weft_tls *server, const char *name)
{
    acceptance call = {server, ends->server};
    actor *accepting = on_fiber(NULL, accept_tls, &call);
    ends->connected = weft_tls_connect(NULL, client, ends->client, name);
    if (ends->connected)
        weft_socket_close_write(ends->client);
    ends->accepted = join(accepting);
}

pair try_pair(weft_tls *client, weft_tls *server, const char *name)
{
    pair ends = plain_pair();
    shake_hands(&ends, client, server, name);
    return ends;
}

pair secure_pair(weft_tls_options client, weft_tls_options server)
{
    weft_tls *sides[] = {new_client(client), new_server(server)};
    pair ends = try_pair(sides[0], sides[1], "a.test");
    EXPECT_STR(weft_tls_strerror(ends.client, ends.connected), "success");
    EXPECT_STR(weft_tls_strerror(ends.server, ends.accepted), "success");
    weft_tls_free(sides[0]);
    weft_tls_free(sides[1]);
    return ends;
}

void free_pair(pair ends)
{
    weft_socket_free(ends.client);
    weft_socket_free(ends.server);
}

weft_tls_info info_of(weft_socket *socket)
{
    weft_tls_info info;
    EXPECT_OK(weft_tls_get_info(socket, &info));
    return info;
}

void say(weft_socket *socket, const char *text)
{
    EXPECT_OK(weft_socket_write(NULL, socket, text, strlen(text), NULL));
}

void expect_text(weft_socket *socket, const char *text)
{
    char got[64] = "";
    for (size_t done = 0, count; done < strlen(text); done += count) {
        EXPECT_OK(weft_socket_read(NULL, socket, got + done, strlen(text) - done, &count));
        EXPECT_GT(count, 0);
    }
    EXPECT_STR(got, text);
}

int read_end(weft_socket *socket)
{
    char byte;
    size_t count;
    int err = weft_socket_read(NULL, socket, &byte, 1, &count);
    EXPECT_EQ(count, 0);
    return err;
}

void converse(pair ends)
{
    say(ends.client, "ping");
    expect_text(ends.server, "ping");
    say(ends.server, "pong");
    expect_text(ends.client, "pong");
}

static char pattern[CHUNK + PERIOD];

__attribute__((constructor)) static void fill_pattern(void)
{
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (char)(i % PERIOD);
}

static size_t next_step(const transfer *job)
{
    return job->size - job->done < CHUNK ? job->size - job->done : CHUNK;
}

int send_pattern(weft_ctx *ctx, void *arg)
{
    transfer *job = arg;
    int err = 0;
    for (size_t count; !err && job->done < job->size; job->done += count)
        err = weft_socket_write(ctx, job->socket, pattern + job->done % PERIOD, next_step(job), &count);
    return err;
}

int receive_pattern(weft_ctx *ctx, void *arg)
{
    transfer *job = arg;
    char chunk[CHUNK];
    int err = 0;
    for (size_t count; !err && job->done < job->size; job->done += count) {
        err = weft_socket_read(ctx, job->socket, chunk, next_step(job), &count);
        EXPECT(err ? count == 0 : count > 0);
        EXPECT_EQ(memcmp(chunk, pattern + job->done % PERIOD, count), 0);
    }
    return err;
}
