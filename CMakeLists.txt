cmake_minimum_required(VERSION 3.18)

file(STRINGS include/weft/base.h version REGEX "^#define WEFT_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/weft/base.h)
project(weft VERSION ${version} LANGUAGES C ASM)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" WEFT_IS_TOP_LEVEL)

option(WEFT_EXTRAS "Build the further libraries, the program, the examples and the benchmarks" ${WEFT_IS_TOP_LEVEL})
option(WEFT_INSTALL "Add the rules for installing" ${WEFT_IS_TOP_LEVEL})
option(WEFT_REQUIRE_ALL "Fail, rather than leave a part out, when a library that it needs is missing" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Build everything with these sanitizers: address,undefined or thread")

if(WEFT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
    endif()
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${WEFT_WERROR}>:-Werror>)
if(WEFT_SANITIZE)
    add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

include(CheckSymbolExists)
check_symbol_exists(__aarch64__ "" WEFT_IS_ARM64)
if(WEFT_IS_ARM64)
    set(WEFT_CPU arm64)
else()
    set(WEFT_CPU x86_64)
endif()

# One object without landing pads takes the IBT or BTI marking from the whole program that links it.
if(WEFT_CPU STREQUAL x86_64 AND NOT CMAKE_C_FLAGS MATCHES "-fcf-protection")
    add_compile_options(-fcf-protection=branch)
elseif(WEFT_CPU STREQUAL arm64 AND NOT CMAKE_C_FLAGS MATCHES "-mbranch-protection")
    add_compile_options(-mbranch-protection=standard)
endif()

find_package(Threads REQUIRED)
include(cmake/Embed.cmake)
include(cmake/Parts.cmake)

add_subdirectory(src)

if(WEFT_EXTRAS)
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    endif()

    weft_add_part(posix)
    weft_add_part(tls MODULES openssl>=3)
    set(WEFT_HTTP_MODULES libnghttp2 libcares libcrypto zlib libbrotlidec libzstd libidn2 libpsl)
    weft_add_part(http PARTS tls MODULES ${WEFT_HTTP_MODULES})
    weft_add_part(curl MODULES libcurl)
    weft_add_part(cli PARTS http HEADERS csv.h mimalloc.h
                  MODULES sqlite3>=3.35 libpq libcares libcrypto zlib jansson libidn2 expat
                          libarchive libpsl libpcre2-8)
    weft_add_part(examples)
    weft_add_part(bench)
endif()

if(WEFT_INSTALL)
    include(cmake/Install.cmake)
endif()

if(WEFT_INSTALL AND WEFT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
endif()

if(WEFT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests" ON)
    if(BUILD_TESTING)
        enable_testing()
        weft_add_part(tests MODULES check PROGRAMS c++)
    endif()
endif()
