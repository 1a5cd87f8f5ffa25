/* Whom a client and a server accept, and what they say of the others. */
#include "support.h"
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void expect_result(weft_tls *client, weft_tls *server, const char *name, int code, const char *cause)
{
    pair ends = try_pair(client, server, name);
    EXPECT_CONTAINS(weft_tls_strerror(ends.client, ends.connected), cause);
    EXPECT_EQ(ends.connected, code);
    if (code) {
        weft_tls_info info;
        EXPECT_NE(ends.accepted, 0);
        EXPECT_EQ(weft_tls_get_info(ends.client, &info), -ENOTCONN);
        EXPECT_NE(weft_socket_write(NULL, ends.client, "secret", 6, NULL), 0);
        EXPECT_EQ(read_end(ends.client), -ENOTCONN);
    } else {
        converse(ends);
    }
    free_pair(ends);
}

static void expect_server(weft_tls_options options, const identity *own, int code, const char *cause)
{
    weft_tls *client = new_client(options);
    weft_tls *server = new_server((weft_tls_options){.certificate_file = own->file});
    expect_result(client, server, "a.test", code, cause);
    weft_tls_free(client);
    weft_tls_free(server);
}

TEST(verifies_the_name)
{
    weft_tls *client = new_client((weft_tls_options){0});
    weft_tls *server = new_server((weft_tls_options){0});
    const char *right[] = {"a.test", "B.Test.", "x.wild.test", "127.0.0.1", "::1", "[::1]", "[::1%lo]", "0:0::1"};
    for (size_t i = 0; i < COUNT_OF(right); i++)
        expect_result(client, server, right[i], 0, "success");
    const char *wrong[] = {"c.test", "test", "x.a.test", "wild.test", "x.y.wild.test", "server", "127.0.0.2", "::2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect_result(client, server, wrong[i], WEFT_EWRONGNAME, wrong[i]);

    char long_name[300] = "";
    memset(long_name, 'a', sizeof long_name - 1);
    const char *bad[] = {NULL,      "",  ".",  ".test",   "a..test",        "*.wild.test", "a.test:443",
                         "a.test ", "[", "[]", "[::1]:1", "b\303\274.test", long_name};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect_result(client, server, bad[i], -EINVAL, "name");
    weft_tls_free(client);
    weft_tls_free(server);
}

TEST(verifies_the_chain)
{
    weft_tls_options usual = {0};
    const identity *middle = issue(authority(), "middle", NULL, DAY);
    const identity *below_middle = issue(middle, "server", "DNS:a.test", DAY);
    expect_server(usual, below_middle, 0, "success");
    expect_server((weft_tls_options){.ca_file = middle->file}, below_middle, 0, "success");

    const identity *stranger = issue(issue(NULL, "other root", NULL, DAY), "server", "DNS:a.test", DAY);
    expect_server(usual, stranger, WEFT_EUNTRUSTED, "unable to get local issuer");
    expect_server(usual, issue(NULL, "server", "DNS:a.test", DAY), WEFT_EUNTRUSTED, "self-signed");
    expect_server(usual, issue(usual_server(), "no authority signed", "DNS:a.test", DAY), WEFT_EUNTRUSTED, "trusted");
    expect_server(usual, issue(authority(), "server", "DNS:a.test", -DAY), WEFT_EEXPIRED, "has expired");
}

static void expect_verdict(weft_tls *client, const identity *own, int code, const char *cause)
{
    weft_tls *server = new_server((weft_tls_options){.certificate_file = own->file});
    expect_result(client, server, "a.test", code, cause);
    weft_tls_free(server);
}

/* The name and certificate of `genuine`, with another's key. */
static identity impostor_of(const identity *genuine)
{
    identity impostor = *genuine;
    impostor.key = usual_server()->key;
    return impostor;
}

SINGLE_TEST(a_known_intermediate_vouches_for_nothing_else)
{
    weft_tls *client = new_client((weft_tls_options){.sessions = -1});
    const identity *middle = issue(authority(), "middle", NULL, DAY);
    const identity *good = issue(middle, "server", "DNS:a.test", DAY);
    identity false_middle = impostor_of(middle);
    identity false_root = impostor_of(authority());
    const identity *forged = issue(&false_middle, "server", "DNS:a.test", DAY);
    const identity *below_forged = issue(issue(&false_root, "middle", NULL, DAY), "server", "DNS:a.test", DAY);
    for (int round = 0; round < 2; round++) {
        expect_verdict(client, good, 0, "success");
        expect_verdict(client, forged, WEFT_EUNTRUSTED, "signature");
        expect_verdict(client, below_forged, WEFT_EUNTRUSTED, "signature");
        expect_verdict(client, issue(middle, "server", "DNS:a.test", -DAY), WEFT_EEXPIRED, "has expired");
        expect_verdict(client, issue(middle, "server", "DNS:b.test", DAY), WEFT_EWRONGNAME, "a.test");
    }
    weft_tls_free(client);
}

SINGLE_TEST(a_known_chain_ends_with_its_root)
{
    const identity *root = issue(NULL, "brief root", NULL, 1);
    const identity *own = issue(issue(root, "middle", NULL, DAY), "server", "DNS:a.test", DAY);
    weft_tls *client = new_client((weft_tls_options){.ca_file = root->file, .sessions = -1});
    weft_tls *server = new_server((weft_tls_options){.certificate_file = own->file});
    free_pair(try_pair(client, server, "a.test"));
    weft_sleep(NULL, 2100 * WEFT_MS); /* OpenSSL's versions differ on whether the last second counts. */
    expect_result(client, server, "a.test", WEFT_EEXPIRED, "has expired");
    weft_tls_free(client);
    weft_tls_free(server);
}

static int choose_suites(SSL_CTX *openssl, void *user)
{
    const char *suite = user;
    bool is_1_3 = strncmp(suite, "TLS_", 4) == 0;
    return is_1_3 ? !SSL_CTX_set_ciphersuites(openssl, suite)
                  : !SSL_CTX_set_cipher_list(openssl, suite) || only_tls_1_2(openssl, NULL);
}

/* A client without `configure` has a library context of its own, which must lack nothing that the usual one offers. */
SINGLE_TEST(a_plain_client_offers_what_openssl_does)
{
    static char suites[][32] = {"TLS_AES_128_GCM_SHA256", "TLS_CHACHA20_POLY1305_SHA256", "ECDHE-ECDSA-AES128-SHA",
                                "ECDHE-ECDSA-AES256-SHA384", "ECDHE-ECDSA-AES256-GCM-SHA384"};
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        weft_tls_options only_this = {.configure = choose_suites, .user = suites[i]};
        weft_tls *server = new_server(only_this);
        weft_tls *client = new_client((weft_tls_options){0});
        weft_tls *usual = new_client((weft_tls_options){.configure = reveal_ssl, .user = &(SSL *){NULL}});
        pair expected = try_pair(usual, server, "a.test");
        expect_result(client, server, "a.test", expected.connected, "");
        free_pair(expected);
        weft_tls_free(usual);
        weft_tls_free(client);
        weft_tls_free(server);
    }
}

TEST(insecure_accepts_anything)
{
    weft_tls *client = new_client((weft_tls_options){.insecure = true});
    weft_tls *server = new_server((weft_tls_options){.certificate_file = issue(NULL, "x", "DNS:x", -DAY)->file});
    expect_result(client, server, "a.test", 0, "success");
    expect_result(client, server, NULL, 0, "success");
    weft_tls_free(client);
    weft_tls_free(server);
}

static int only_tls_1_1(SSL_CTX *openssl, void *user)
{
    (void)user;
    SSL_CTX_set_security_level(openssl, 0);
    SSL_CTX_set_min_proto_version(openssl, 0);
    return !SSL_CTX_set_max_proto_version(openssl, TLS1_1_VERSION);
}

TEST(refuses_old_versions)
{
    weft_tls_options cases[][2] = {{{.configure = only_tls_1_1}, {0}},
                                   {{.configure = only_tls_1_2}, {.min_version = WEFT_TLS_1_3}},
                                   {{.min_version = WEFT_TLS_1_3}, {.configure = only_tls_1_2}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_tls *client = new_client(cases[i][0]);
        weft_tls *server = new_server(cases[i][1]);
        expect_result(client, server, "a.test", WEFT_ETLS, "protocol version");
        weft_tls_free(client);
        weft_tls_free(server);
    }
    pair ends = secure_pair((weft_tls_options){0}, (weft_tls_options){.configure = only_tls_1_2});
    EXPECT_STR(info_of(ends.client).version, "TLSv1.2");
    converse(ends);
    free_pair(ends);
}

static void expect_client(weft_tls_options options, const identity *own, int code, const char *text)
{
    weft_tls *client = new_client((weft_tls_options){.certificate_file = own ? own->file : NULL});
    weft_tls *server = new_server(options);
    pair ends = try_pair(client, server, "a.test");
    EXPECT_EQ(ends.accepted, code);
    if (code) {
        EXPECT_CONTAINS(weft_tls_strerror(ends.server, code), text);
        /* In TLS 1.3 the client's handshake ends before the server has judged it. */
        EXPECT_EQ(ends.connected ? ends.connected : read_end(ends.client), WEFT_ETLS);
        EXPECT_CONTAINS(weft_tls_strerror(ends.client, WEFT_ETLS), "the peer refused");
    } else {
        EXPECT_STR(info_of(ends.server).peer, text);
        EXPECT_EQ(info_of(ends.server).peer_certificate != NULL, *text != '\0');
        EXPECT_STR(info_of(ends.client).peer, "CN=server");
    }
    free_pair(ends);
    weft_tls_free(client);
    weft_tls_free(server);
}

TEST(verifies_clients)
{
    const identity *alice = issue(authority(), "alice\n,O=x", "DNS:alice", DAY);
    const identity *stranger = issue(NULL, "stranger", "DNS:alice", DAY);
    for (int old = 0; old < 2; old++) {
        /* `insecure` is about servers alone. */
        weft_tls_options options = {.configure = old ? only_tls_1_2 : NULL, .insecure = true};
        expect_client(options, alice, 0, "");
        options.client_auth = WEFT_TLS_OPTIONAL_CERTIFICATE;
        expect_client(options, NULL, 0, "");
        expect_client(options, stranger, WEFT_EUNTRUSTED, "self-signed");
        options.client_auth = WEFT_TLS_REQUIRED_CERTIFICATE;
        expect_client(options, alice, 0, "CN=alice\\0A\\,O=x");
        expect_client(options, NULL, WEFT_ETLS, "did not return a certificate");
    }
}

static int demand_a_certificate(SSL_CTX *openssl, void *user)
{
    (void)user;
    SSL_CTX_set_verify(openssl, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    return 0;
}

TEST(verification_that_configure_asks_for_is_kept)
{
    expect_client((weft_tls_options){.configure = demand_a_certificate}, NULL, WEFT_ETLS, "did not return");
    expect_server((weft_tls_options){.configure = demand_a_certificate, .insecure = true},
                  issue(NULL, "stranger", "DNS:a.test", DAY), WEFT_EUNTRUSTED, "self-signed");
}

static void expect_refusal(weft_tls_options options, int code, const char *cause)
{
    char error[WEFT_TLS_ERROR_SIZE];
    options.error = error;
    weft_tls *tls;
    EXPECT_EQ(weft_tls_new(&options, &tls), code);
    EXPECT_EQ(ERR_peek_error(), 0);
    EXPECT(!tls);
    EXPECT_CONTAINS(error, cause);
}

TEST(bad_options_are_named)
{
    const char *own = usual_server()->file;
    expect_refusal((weft_tls_options){.ca_file = "/missing.pem"}, -ENOENT, "/missing.pem");
    expect_refusal((weft_tls_options){.ca_dir = "/missing"}, -ENOENT, "ca_dir");
    expect_refusal((weft_tls_options){.ca_dir = own}, -ENOTDIR, "ca_dir");
    expect_refusal((weft_tls_options){.ca_file = "/dev/null"}, -EINVAL, "no certificate");
    expect_refusal((weft_tls_options){.certificate_file = "/dev/null"}, -EINVAL, "not PEM");
    expect_refusal((weft_tls_options){.certificate_file = own, .key_file = "/dev/null"}, -EINVAL, "private key");
    expect_refusal((weft_tls_options){.certificate_file = own, .key_file = authority()->file}, -EINVAL, "belong");
    expect_refusal((weft_tls_options){.key_file = own}, -EINVAL, "certificate_file");
    expect_refusal((weft_tls_options){.client_auth = WEFT_TLS_REQUIRED_CERTIFICATE}, -EINVAL, "ca_file");
    expect_refusal((weft_tls_options){.protocols = (const char *[]){"", NULL}}, -EINVAL, "protocols");
    expect_refusal((weft_tls_options){.min_version = TLS1_3_VERSION}, -EINVAL, "min_version");
}

TEST(an_encrypted_key_needs_its_password)
{
    int fd = memfd_create("key", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    BIO *file = BIO_new_fd(fd, BIO_CLOSE);
    EXPECT(PEM_write_bio_PKCS8PrivateKey(file, usual_server()->key, EVP_aes_128_cbc(), "open", 4, NULL, NULL));
    weft_tls_options options = {.certificate_file = usual_server()->file, .key_file = path};
    expect_refusal(options, -EINVAL, "key_password");
    options.key_password = "shut";
    expect_refusal(options, -EINVAL, "key_password");
    options.key_password = "open";
    free_pair(secure_pair((weft_tls_options){0}, options));
    BIO_free(file);
}
