/* What the user expects of a saved file: --expect-type and --checksum. */
#ifndef WEFT_CLI_SAVE_EXPECT_H
#define WEFT_CLI_SAVE_EXPECT_H

#include <openssl/evp.h>
#include <stdbool.h>

/** `patterns` are media types with wildcards, between commas; NULL takes anything. `type` may be NULL. */
bool type_is_expected(const char *patterns, const char *type);

/** `type` may be NULL. */
bool type_is_html(const char *type);

/** The algorithm whose digests have as many hex digits as `checksum`. */
const EVP_MD *checksum_algorithm(const char *checksum);

/** NULL if what `digest` has taken so far has that checksum. Otherwise a text that the caller frees. */
char *checksum_mismatch(const char *checksum, const EVP_MD_CTX *digest);

#endif
