set(sources call.c connect.c descriptor.c lock.c next.c poll.c read.c sleep.c wait.c write.c)

# Within its own poll() and sleeps, ThreadSanitizer checks our memory accesses but ignores our atomics. So in a build
# with it, our functions must come ahead of its own, as they do only from within the program.
if(WEFT_SANITIZE MATCHES thread OR CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,]*thread")
    add_library(weft_posix_shared STATIC ${sources})
    set_target_properties(weft_posix_shared PROPERTIES ARCHIVE_OUTPUT_DIRECTORY for-shared-core)
else()
    add_library(weft_posix_shared SHARED ${sources})
    set_target_properties(weft_posix_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                       LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(weft_posix_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                                  LINKER:-z,nodelete)
endif()
add_library(weft_posix_static STATIC ${sources})
add_library(weft::posix ALIAS weft_posix_shared)
add_library(weft::posix_static ALIAS weft_posix_static)
set_target_properties(weft_posix_shared PROPERTIES EXPORT_NAME posix)
set_target_properties(weft_posix_static PROPERTIES EXPORT_NAME posix_static)

foreach(kind shared static)
    set(library weft_posix_${kind})
    target_link_libraries(${library} PUBLIC weft_${kind} PRIVATE ${CMAKE_DL_LIBS})
    # Either macro would rename the functions that are defined here. Exceptions pass through weft_posix_call().
    target_compile_options(${library} PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -fexceptions -fno-plt)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME weft-posix C_VISIBILITY_PRESET hidden
                                                POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)

    # A program may call nothing of the library itself. The linker must then keep a shared one in spite of --as-needed,
    # and take all of a static one, which is therefore a single object.
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
        target_link_options(${library} INTERFACE
                            "SHELL:-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:weft::posix>\" -Wl,--pop-state")
    else()
        target_link_options(${library} INTERFACE LINKER:--undefined=weft_posix_call)
        set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
endforeach()
