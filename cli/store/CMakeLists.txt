pkg_check_modules(STORE_LIBRARIES REQUIRED IMPORTED_TARGET libcrypto libpq sqlite3)

file(GLOB sources CONFIGURE_DEPENDS *.c postgres/*.c sqlite/*.c)
add_library(weft_store STATIC ${sources} ../model/result.c)
target_link_libraries(weft_store PUBLIC weft_base weft::weft_static PRIVATE weft_input PkgConfig::STORE_LIBRARIES)

foreach(format 1 2)
    weft_embed(weft_store sqlite_format${format} sqlite/format${format}.sql)
    weft_embed(weft_store postgres_format${format} postgres/format${format}.sql)
endforeach()
weft_embed(weft_store sqlite_views sqlite/views.sql)
weft_embed(weft_store postgres_routines postgres/jobs.sql postgres/rows.sql postgres/crawl.sql postgres/leases.sql
           postgres/commit.sql postgres/names.sql postgres/refresh.sql)

# gcc counts `store *store` as shadowing its type.
target_compile_options(weft_store PUBLIC "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")
