# Builds the core library and its tests against musl, with Debian's musl-tools:
#     cmake -B build-musl --toolchain cmake/musl.cmake
# A system whose own libc is musl, such as Alpine, needs no toolchain file.
set(CMAKE_C_COMPILER musl-gcc)

# Debian has no other library for musl, not even that of C++.
set(CMAKE_CXX_COMPILER NOTFOUND)
set(WEFT_EXTRAS OFF CACHE BOOL "")
set(WEFT_REQUIRE_ALL OFF)

# musl-gcc does not search the kernel's headers. One test needs them, and the library must not.
set(WEFT_KERNEL_HEADERS -idirafter/usr/include -idirafter/usr/include/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)
