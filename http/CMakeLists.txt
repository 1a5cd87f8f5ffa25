pkg_check_modules(WEFT_HTTP_LIBRARIES REQUIRED IMPORTED_TARGET ${WEFT_HTTP_MODULES})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
weft_add_library(http SOURCES ${sources} PARTS tls LIBRARIES PkgConfig::WEFT_HTTP_LIBRARIES)
weft_embed(weft_http_objects weft__debug_page debug/page.html)
