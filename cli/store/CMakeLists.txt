pkg_check_modules(STORE_LIBRARIES REQUIRED IMPORTED_TARGET libpq sqlite3)

# Defines the string `name` in sql.c, as the files one after another.
function(embed_sql name)
    set(bytes "")
    foreach(file IN LISTS ARGN)
        file(READ ${file} hex HEX)
        string(APPEND bytes "${hex}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    set(sql "${sql}const char ${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()

set(sql "")
foreach(format 1 2)
    embed_sql(sqlite_format${format} sqlite/format${format}.sql)
    embed_sql(postgres_format${format} postgres/format${format}.sql)
endforeach()
embed_sql(sqlite_views sqlite/views.sql)
embed_sql(postgres_routines postgres/jobs.sql postgres/rows.sql postgres/crawl.sql postgres/leases.sql
          postgres/commit.sql)
file(CONFIGURE OUTPUT sql.c CONTENT "${sql}")

file(GLOB sources CONFIGURE_DEPENDS *.c postgres/*.c sqlite/*.c)
add_library(weft_store STATIC ${sources} ../model/result.c "${CMAKE_CURRENT_BINARY_DIR}/sql.c")
target_link_libraries(weft_store PUBLIC weft_base weft::weft_static PRIVATE weft_input PkgConfig::STORE_LIBRARIES)

# gcc counts `store *store` as shadowing its type.
target_compile_options(weft_store PUBLIC "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")
