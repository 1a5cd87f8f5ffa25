add_library(simnet_support STATIC support.c)
target_link_libraries(simnet_support PUBLIC inspect_support)

file(GLOB files CONFIGURE_DEPENDS sim_*.c)
foreach(file IN LISTS files)
    weft_add_test_file("${file}" LIBRARIES simnet_support)
endforeach()

math(EXPR seeds "40 / ${slowdown}")
add_test(NAME sim_like_kernel.simulated COMMAND test_sim_like_kernel --simulate ${seeds})
set_tests_properties(sim_like_kernel.simulated PROPERTIES TIMEOUT 300)
