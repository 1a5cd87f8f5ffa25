add_executable(stress children.c duel.c gather.c main.c outside.c parallel.c share.c stage.c sync.c work.c)
target_link_libraries(stress PRIVATE test_support weft::weft)
add_test(NAME stress COMMAND stress 4 1)
set_tests_properties(stress PROPERTIES TIMEOUT 150)
