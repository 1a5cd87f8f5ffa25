# Someone else's project, which uses weft as an installed package or, given WEFT_SOURCE, as a subproject.
cmake_minimum_required(VERSION 3.18)
project(user C CXX)

if(WEFT_SOURCE)
    add_subdirectory("${WEFT_SOURCE}" weft)
else()
    find_package(weft 1.0 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(shared_user user.cpp)
target_link_libraries(shared_user PRIVATE weft::weft)
add_executable(static_user errno.c)
target_link_libraries(static_user PRIVATE weft::weft_static)

if(COMPONENTS)
    foreach(library curl curl_static)
        add_executable(${library}_user curl.c)
        target_link_libraries(${library}_user PRIVATE weft::${library})
    endforeach()
endif()
