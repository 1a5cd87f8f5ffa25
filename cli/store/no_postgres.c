/* Takes the place of the store on PostgreSQL in a build without libpq. See store_has_postgres(). */
#include "store/backend.h"

const store_backend postgres_backend = {0};
