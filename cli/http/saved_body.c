#include "http/saved_body.h"

#include "base/memory.h"

#include <ctype.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <weft/error.h>

enum { MAX_STEM = 64, MAX_EXTENSION = 10, NAME_HASH_BYTES = 12 };

static void add_hex(strbuf *to, const unsigned char *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++)
        strbuf_add(to, (char[]){digits[data[i] / 16], digits[data[i] % 16]}, 2);
}

/* Adds letters and digits, with one underscore for whatever lies between them. */
static void add_safe(strbuf *to, const char *text, const char *end)
{
    size_t start = to->length;
    for (bool gap = false; text < end && to->length - start < MAX_STEM; text++) {
        if (!isalnum((unsigned char)*text)) {
            gap = to->length > start;
            text += *text == '%' ? 2 : 0;
            continue;
        }
        strbuf_add_string(to, gap ? "_" : "");
        strbuf_add(to, text, 1);
        gap = false;
    }
}

/* Where the last part of a name such as "a.jpg" or "a.tar.gz" starts; `end` if it has none. */
static const char *extension_of(const char *name, const char *end)
{
    const char *dot = end;
    while (dot > name && end - dot < MAX_EXTENSION && isalnum((unsigned char)dot[-1]))
        dot--;
    if (dot == end || dot == name || *--dot != '.')
        return end;
    return dot - name >= 4 && strncmp(dot - 4, ".tar", 4) == 0 ? dot - 4 : dot;
}

static void add_name(strbuf *path, const char *url)
{
    const char *end = url + strcspn(url, "?");
    const char *name = (const char *)memrchr(url, '/', (size_t)(end - url)) + 1;
    const char *extension = extension_of(name, end);
    size_t start = path->length;
    add_safe(path, name, extension);
    strbuf_add_string(path, path->length > start ? "-" : "index-");
    unsigned char digest[SHA256_DIGEST_LENGTH];
    add_hex(path, allocated(SHA256((const unsigned char *)url, strlen(url), digest)), NAME_HASH_BYTES);
    strbuf_add(path, extension, (size_t)(end - extension));
}

int saved_body_open(saved_body *saved, const char *directory, const char *url)
{
    strbuf path = {0};
    strbuf_printf(&path, "%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/");
    add_name(&path, url);
    int err = whole_file_open(&saved->file, path.data);
    strbuf_free(&path);
    if (err)
        return err;
    saved->digest = allocated(EVP_MD_CTX_new());
    return EVP_DigestInit_ex(saved->digest, EVP_sha256(), NULL) ? 0 : -ENOMEM;
}

int saved_body_write(saved_body *saved, const char *data, size_t size)
{
    EVP_DigestUpdate(saved->digest, data, size);
    return write_all(saved->file.fd, data, size);
}

int saved_body_publish(saved_body *saved, char **path, char **sha256)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    EVP_DigestFinal_ex(saved->digest, digest, NULL);
    char *name = copy_of(saved->file.path);
    int err = whole_file_publish(&saved->file);
    saved_body_discard(saved);
    if (err) {
        free(name);
        return err;
    }
    strbuf hex = {0};
    add_hex(&hex, digest, sizeof digest);
    *path = name;
    *sha256 = hex.data;
    return 0;
}

void saved_body_discard(saved_body *saved)
{
    whole_file_discard(&saved->file);
    EVP_MD_CTX_free(saved->digest);
    saved->digest = NULL;
}
