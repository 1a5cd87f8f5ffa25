# What `cmake --install` puts in place. Every path in it is relative, so the prefix can be chosen late, or moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

list(JOIN WEFT_HTTP_MODULES " " http_modules)

function(weft_install_library name)
    install(TARGETS ${ARGN} EXPORT ${name}-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${name}-targets NAMESPACE weft:: DESTINATION "${package_dir}")
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

set(further_libraries curl http posix tls)
set(further_headers_http cookies http_client http_debug http_server ip proxy resolver url)
string(JOIN | further_headers ${further_libraries} ${further_headers_http})

weft_install_library(weft weft_shared weft_static)
install(DIRECTORY include/weft TYPE INCLUDE REGEX "/(${further_headers})[.]h$" EXCLUDE)
install(FILES share/weft-gdb.py DESTINATION "${CMAKE_INSTALL_DATADIR}/weft")
# Laid out as in the source, so that the links between them hold.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/weft-config.cmake.in weft-config.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/weft-config.cmake" "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
        DESTINATION "${package_dir}")

foreach(name IN LISTS further_libraries)
    if(WEFT_HAS_${name})
        set_target_properties(weft_${name}_shared PROPERTIES INSTALL_RPATH "$ORIGIN")
        weft_install_library(weft-${name} weft_${name}_shared weft_${name}_static)
        string(JOIN | headers ${name} ${further_headers_${name}})
        install(DIRECTORY include/weft TYPE INCLUDE FILES_MATCHING REGEX "/(${headers})[.]h$")
    endif()
endforeach()

if(WEFT_HAS_cli)
    install(TARGETS weft_program)
    install(FILES cli/manual/weft.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME weft)
    # Debian's zsh looks in one folder under /usr, and in another under /usr/local. The prefix is known only late.
    install(CODE "set(zsh_folder site-functions)
                  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr/?$\" AND EXISTS /etc/debian_version)
                      set(zsh_folder vendor-completions)
                  endif()")
    install(FILES cli/manual/weft.zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}" RENAME _weft)
endif()

# Writing the man page runs the program.
if(WEFT_HAS_cli AND NOT CMAKE_CROSSCOMPILING)
    set(manual "${PROJECT_SOURCE_DIR}/cli/manual")
    add_custom_command(OUTPUT weft.1 COMMAND sh "${manual}/make-page" $<TARGET_FILE:weft_program> weft.1
                       DEPENDS weft_program "${manual}/make-page" "${manual}/weft.1.in" VERBATIM)
    add_custom_target(weft_man_page ALL DEPENDS weft.1)
    install(FILES "${PROJECT_BINARY_DIR}/weft.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()
