pkg_check_modules(STORE_LIBRARIES REQUIRED IMPORTED_TARGET libcrypto sqlite3)

file(GLOB sources CONFIGURE_DEPENDS *.c sqlite/*.c)
list(FILTER sources EXCLUDE REGEX "/no_postgres[.]c$")
add_library(weft_store STATIC ${sources} postgres/url.c ../model/result.c)
target_link_libraries(weft_store PUBLIC weft_base weft::weft_static PRIVATE weft_input PkgConfig::STORE_LIBRARIES)

set(formats 1 2)
foreach(format IN LISTS formats)
    weft_embed(weft_store sqlite_format${format} sqlite/format${format}.sql)
endforeach()
weft_embed(weft_store sqlite_views sqlite/views.sql)

pkg_check_modules(LIBPQ QUIET IMPORTED_TARGET libpq)
if(LIBPQ_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS postgres/*.c)
    target_sources(weft_store PRIVATE ${sources})
    target_link_libraries(weft_store PRIVATE PkgConfig::LIBPQ)
    foreach(format IN LISTS formats)
        weft_embed(weft_store postgres_format${format} postgres/format${format}.sql)
    endforeach()
    weft_embed(weft_store postgres_routines postgres/jobs.sql postgres/rows.sql postgres/crawl.sql postgres/leases.sql
               postgres/commit.sql postgres/names.sql postgres/refresh.sql)
else()
    target_sources(weft_store PRIVATE no_postgres.c)
    weft_leave_out("the program's store on PostgreSQL" libpq)
endif()

# gcc counts `store *store` as shadowing its type.
target_compile_options(weft_store PUBLIC "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")
