weft_add_python_tests(cli tests)

# With no_postgres.c ahead of the libraries, the linker takes nothing from them that needs libpq.
add_executable(weft_without_libpq $<TARGET_OBJECTS:weft_program_objects> "${PROJECT_SOURCE_DIR}/cli/store/no_postgres.c")
target_link_libraries(weft_without_libpq PRIVATE weft_fetcher)
set_property(TEST cli.without_libpq.WithoutLibpq APPEND PROPERTY ENVIRONMENT
             WEFT_WITHOUT_LIBPQ=$<TARGET_FILE:weft_without_libpq>)
