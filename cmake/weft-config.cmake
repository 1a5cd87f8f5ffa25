# find_package(weft) gives weft::weft and weft::weft_static, and weft::posix and weft::posix_static.
# Where libcurl is found it also gives weft::curl and weft::curl_static; COMPONENTS curl insists on them.
# Likewise OpenSSL 3 gives weft::tls and weft::tls_static, which are the component tls.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake")

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/weft-posix-targets.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/weft-posix-targets.cmake")
    set(weft_posix_FOUND TRUE)
endif()

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/weft-curl-targets.cmake")
    find_package(CURL QUIET)
    if(CURL_FOUND)
        include("${CMAKE_CURRENT_LIST_DIR}/weft-curl-targets.cmake")
        set(weft_curl_FOUND TRUE)
    endif()
endif()

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/weft-tls-targets.cmake")
    find_package(OpenSSL 3 QUIET)
    if(OpenSSL_FOUND)
        include("${CMAKE_CURRENT_LIST_DIR}/weft-tls-targets.cmake")
        set(weft_tls_FOUND TRUE)
    endif()
endif()

foreach(weft_component IN LISTS weft_FIND_COMPONENTS)
    if(weft_FIND_REQUIRED_${weft_component} AND NOT weft_${weft_component}_FOUND)
        set(weft_FOUND FALSE)
        set(weft_NOT_FOUND_MESSAGE "The component ${weft_component} is not installed, or a library it needs is missing.")
    endif()
endforeach()
