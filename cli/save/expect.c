#include "save/expect.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool type_is_expected(const char *patterns, const char *type)
{
    if (!patterns || !type)
        return !patterns;
    char *bare = formatted("%.*s", (int)strcspn(type, "; \t"), type);
    char *list = copy_of(patterns);
    bool found = false;
    for (char *rest = list, *pattern; !found && (pattern = strsep(&rest, ", "));)
        found = *pattern && fnmatch(pattern, bare, FNM_CASEFOLD) == 0;
    free(list);
    free(bare);
    return found;
}

bool type_is_html(const char *type)
{
    return type && (starts_with(type, "text/html") || starts_with(type, "application/xhtml"));
}

const EVP_MD *checksum_algorithm(const char *checksum)
{
    switch (strlen(checksum)) {
    case 32:
        return EVP_md5();
    case 40:
        return EVP_sha1();
    case 64:
        return EVP_sha256();
    default:
        return EVP_sha512();
    }
}

char *checksum_mismatch(const char *checksum, const EVP_MD_CTX *digest)
{
    unsigned char bytes[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    EVP_MD_CTX *copy = allocated(EVP_MD_CTX_new());
    allocated(EVP_MD_CTX_copy_ex(copy, digest) && EVP_DigestFinal_ex(copy, bytes, &size) ? copy : NULL);
    EVP_MD_CTX_free(copy);
    strbuf found = {0};
    strbuf_add_hex(&found, bytes, size);
    char *text =
        strcmp(strbuf_string(&found), checksum) == 0 ? NULL : formatted("expected %s, got %s", checksum, found.data);
    strbuf_free(&found);
    return text;
}
