# The model has its own say(), run queue, http/client.h and store/store.h, and the linker takes the first definition.
add_library(host_model OBJECT model/client.c model/job.c model/servers.c model/world.c)
target_include_directories(host_model PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(host_model PUBLIC test_support weft_fetcher)
target_link_options(host_model PUBLIC LINKER:--allow-multiple-definition)

file(GLOB files CONFIGURE_DEPENDS hosts_*.c)
foreach(file IN LISTS files)
    weft_add_test_file("${file}" STATIC LIBRARIES host_model)
endforeach()

file(GLOB files CONFIGURE_DEPENDS rules_*.c)
foreach(file IN LISTS files)
    weft_add_test_file("${file}" STATIC LIBRARIES weft_fetcher)
endforeach()
