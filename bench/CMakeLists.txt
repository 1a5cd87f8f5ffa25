# Linked as pkg-config would link them: against the shared library.
add_executable(yardstick runtime/yardstick.c runtime/tasks.c runtime/messages.c)
target_link_libraries(yardstick PRIVATE weft::weft)
