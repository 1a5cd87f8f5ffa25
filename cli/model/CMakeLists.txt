pkg_check_modules(MODEL_LIBRARIES REQUIRED IMPORTED_TARGET jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(weft_model STATIC ${sources})
target_link_libraries(weft_model PUBLIC weft_base weft::http_static PRIVATE PkgConfig::MODEL_LIBRARIES)

# gcc counts `request *request` as shadowing its type.
target_compile_options(weft_model PUBLIC "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")
