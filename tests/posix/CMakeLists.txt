add_library(posix_support STATIC support.c)
target_link_libraries(posix_support PUBLIC test_support inspect_support)

# Stands for a distribution's library: shared, fortified, and ignorant of weft.
add_library(posix_foreign SHARED foreign.c)
if(NOT WEFT_SANITIZE)
    target_compile_options(posix_foreign PRIVATE -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()

foreach(file posix_waits.c posix_like_libc.c posix_signals.c posix_call.c posix_locks.cpp)
    weft_add_test_file(${file} LIBRARIES posix_support posix_foreign weft::posix)
endforeach()
weft_add_test_file(posix_static.c STATIC LIBRARIES posix_support posix_foreign weft::posix_static)
target_link_options(test_posix_static PRIVATE LINKER:--wrap=malloc)

target_sources(stress PRIVATE stress.c)
target_link_libraries(stress PRIVATE weft::posix)
target_compile_definitions(stress PRIVATE WITH_POSIX)

weft_add_part(servers PARTS examples MODULES hiredis libpq libcurl PROGRAMS python3 redis-check-rdb)
