/* Database URLs, which may hold a password. */
#ifndef WEFT_CLI_STORE_POSTGRES_URL_H
#define WEFT_CLI_STORE_POSTGRES_URL_H

#include <stdbool.h>

bool is_postgres_url(const char *location);

/** Whether libpq reads it as it was meant. If not, libpq's messages could show a part of the password. */
bool postgres_url_is_sound(const char *url);

/** A copy of a sound URL with "..." for each password or other secret. */
char *postgres_url_shown(const char *url);

#endif
