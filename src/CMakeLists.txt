file(GLOB sources CONFIGURE_DEPENDS */*.c)

# For each library; see the header.
function(weft_hide_own_memory target)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/src/os/unseen.h>")
endfunction()

add_library(weft_objects OBJECT ${sources} os/switch_${WEFT_CPU}.S)
target_include_directories(weft_objects PRIVATE . ../include)
# The runtime's own fields live in the opaque words of public structs, hence no strict aliasing.
# Without a PLT, no lazy symbol look-up runs on a small stack or in a signal handler.
target_compile_options(weft_objects PRIVATE -fno-strict-aliasing -fno-plt -fno-semantic-interposition)
weft_hide_own_memory(weft_objects)
set_target_properties(weft_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

set_source_files_properties(os/spawn.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
# Across files, the `flatten` of weft_socket_write() would take in half of the library, and the link a minute.
set_source_files_properties(net/write.c PROPERTIES COMPILE_OPTIONS -fno-lto)
# share/weft-gdb.py reads the types and variables of these, so they keep them in every kind of build.
set_source_files_properties(sched/fiber.c sched/park.c sched/stack.c PROPERTIES COMPILE_OPTIONS -g2)

add_library(weft_shared SHARED $<TARGET_OBJECTS:weft_objects>)
add_library(weft_static STATIC $<TARGET_OBJECTS:weft_objects>)
add_library(weft::weft ALIAS weft_shared)
add_library(weft::weft_static ALIAS weft_static)

# Without these probes, a large frame can step over the guard into another fiber's stack. The user's compiler may not be
# this one, and clang has them for arm64 only from version 18.
set(probes "")
foreach(language C CXX)
    set(able "$<COMPILE_LANG_AND_ID:${language},GNU,Clang>")
    if(WEFT_CPU STREQUAL arm64)
        set(old "$<VERSION_LESS:$<${language}_COMPILER_VERSION>,18>")
        set(able "$<AND:${able},$<NOT:$<AND:$<${language}_COMPILER_ID:Clang>,${old}>>>")
    endif()
    list(APPEND probes "$<${able}:-fstack-clash-protection>")
endforeach()
target_compile_options(weft_objects PRIVATE ${probes})

# The fast paths are short, and up to a tenth slower when unrelated changes move them across a cache line.
target_compile_options(weft_objects PRIVATE -falign-functions=64)

foreach(library weft_shared weft_static)
    target_compile_options(${library} INTERFACE ${probes})
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PUBLIC Threads::Threads)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME weft)
endforeach()

# Stack dumps need the index of unwinding tables, which gcc leaves out of a -static program, and musl-gcc out of all.
target_link_options(weft_shared PUBLIC LINKER:--eh-frame-hdr)
target_link_options(weft_static INTERFACE LINKER:--eh-frame-hdr)

set_target_properties(weft_shared PROPERTIES EXPORT_NAME weft VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}
                                             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# nodelete: the runtime's threads and signal handlers outlive a dlclose().
target_link_options(weft_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                        LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
