# The .sql files become one string, in the order in which they depend on each other.
set(bytes "")
foreach(name tables rows crawl leases commit)
    file(READ ${name}.sql hex HEX)
    string(APPEND bytes "${hex}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.sql)
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT schema.c CONTENT "const char postgres_schema[] = {${bytes}0};\n")

add_library(weft_postgres_schema STATIC "${CMAKE_CURRENT_BINARY_DIR}/schema.c")
