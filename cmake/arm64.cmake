# Cross-compiles for arm64 with Debian's toolchain and multiarch libraries, and runs the tests under qemu-user:
#     cmake -B build-arm64 --toolchain cmake/arm64.cmake -DWEFT_EXTRAS=OFF
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# Before GLib 2.76, qemu's own allocator can stay locked for ever in the child of a program with threads.
set(CMAKE_CROSSCOMPILING_EMULATOR env G_SLICE=always-malloc qemu-aarch64)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
