# Linked as pkg-config would link them: against the shared library.
add_executable(yardstick runtime/yardstick.c runtime/tasks.c runtime/messages.c runtime/delays.c)
target_link_libraries(yardstick PRIVATE weft::weft)

if(CMAKE_CXX_COMPILER)
    add_executable(cxx-tasks runtime/cxx_tasks.cpp)
    target_link_libraries(cxx-tasks PRIVATE weft::weft)
endif()

add_executable(limit_sweep sweep/sweep.c)
target_link_libraries(limit_sweep PRIVATE weft::weft)
add_executable(queue_keys sweep/keys.c)
target_link_libraries(queue_keys PRIVATE weft::weft)

add_executable(yardstick-pthreads runtime/pthread_pool.c)
target_link_libraries(yardstick-pthreads PRIVATE Threads::Threads)

# counts/measure.py makes its own build, which also counts locks. This one keeps the source compiling.
add_executable(counts counts/counts.c)
target_link_libraries(counts PRIVATE weft::weft_static)
target_include_directories(counts PRIVATE ../src)

add_executable(hashers container/hashers.c)
target_link_libraries(hashers PRIVATE weft::weft)

if(WEFT_HAS_tls)
    add_executable(tls-bench tls/tls.c)
    target_link_libraries(tls-bench PRIVATE weft::tls)
endif()

if(WEFT_HAS_http)
    add_executable(serve-hello serve/hello.c)
    target_link_libraries(serve-hello PRIVATE weft::http)
    add_executable(hashing-server container/hashing_server.c)
    target_link_libraries(hashing-server PRIVATE weft::http)
endif()

if(WEFT_HAS_posix AND PKG_CONFIG_FOUND)
    pkg_check_modules(SERVICE QUIET IMPORTED_TARGET hiredis libpq libcurl)
endif()
if(SERVICE_FOUND)
    add_executable(service posix/service.c)
    target_link_libraries(service PRIVATE weft::weft PkgConfig::SERVICE)
    add_executable(service-posix posix/service.c)
    target_link_libraries(service-posix PRIVATE weft::posix PkgConfig::SERVICE)
    target_compile_definitions(service-posix PRIVATE WITH_POSIX)
endif()
