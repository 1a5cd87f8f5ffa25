find_package(CURL REQUIRED)

foreach(kind shared static)
    string(TOUPPER ${kind} type)
    add_library(weft_curl_${kind} ${type} client.c)
    target_link_libraries(weft_curl_${kind} PUBLIC weft_${kind} CURL::libcurl)
    set_target_properties(weft_curl_${kind} PROPERTIES OUTPUT_NAME weft-curl C_VISIBILITY_PRESET hidden
                                                       POSITION_INDEPENDENT_CODE ON)
endforeach()

add_library(weft::curl ALIAS weft_curl_shared)
add_library(weft::curl_static ALIAS weft_curl_static)
set_target_properties(weft_curl_shared PROPERTIES EXPORT_NAME curl VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(weft_curl_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/exports.map)
set_target_properties(weft_curl_static PROPERTIES EXPORT_NAME curl_static)
