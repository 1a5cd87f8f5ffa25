set(sources call.c connect.c descriptor.c lock.c next.c poll.c read.c sleep.c wait.c write.c)
foreach(kind shared static)
    string(TOUPPER ${kind} type)
    add_library(weft_posix_${kind} ${type} ${sources})
    target_link_libraries(weft_posix_${kind} PUBLIC weft_${kind} PRIVATE ${CMAKE_DL_LIBS})
    # Either macro would rename the functions that are defined here. Exceptions pass through weft_posix_call().
    target_compile_options(weft_posix_${kind} PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -fexceptions -fno-plt)
    set_target_properties(weft_posix_${kind} PROPERTIES OUTPUT_NAME weft-posix C_VISIBILITY_PRESET hidden
                                                        POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
endforeach()

add_library(weft::posix ALIAS weft_posix_shared)
add_library(weft::posix_static ALIAS weft_posix_static)
set_target_properties(weft_posix_shared PROPERTIES EXPORT_NAME posix VERSION ${PROJECT_VERSION}
                                                   SOVERSION ${PROJECT_VERSION_MAJOR}
                                                   LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(weft_posix_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                              LINKER:-z,nodelete)

# A program may call nothing of the library itself. The linker must then keep the shared one in spite of --as-needed,
# and take all of the static one, which is therefore a single object.
target_link_options(weft_posix_shared INTERFACE
                    "SHELL:-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:weft::posix>\" -Wl,--pop-state")
target_link_options(weft_posix_static INTERFACE LINKER:--undefined=weft_posix_call)
set_target_properties(weft_posix_static PROPERTIES EXPORT_NAME posix_static UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
