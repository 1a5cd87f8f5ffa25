file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
    get_filename_component(folder "${part}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()

# The shared library hides the buffer that the echo server uses.
target_sources(stress PRIVATE stress.c h2/echo_server.c "${PROJECT_SOURCE_DIR}/http/h2/buffer.c")
target_include_directories(stress PRIVATE "${PROJECT_SOURCE_DIR}/http" ${NGHTTP2_INCLUDE_DIRS})
target_link_libraries(stress PRIVATE weft::http ${NGHTTP2_LINK_LIBRARIES})
target_compile_definitions(stress PRIVATE WITH_HTTP)
