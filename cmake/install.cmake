# What `cmake --install` copies, and the Debian packages that CPack makes of it: ways, and ways-mpi.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ways)

if(TARGET ways)
install(TARGETS ways)
endif()
install(TARGETS ${public_libraries} EXPORT ways-targets)
install(FILES include/ways.h TYPE INCLUDE)
install(FILES packaging/ways.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/ways.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ways)
install(FILES LICENSE TYPE DOC RENAME copyright)
include(cmake/manual.cmake)

# Debian's zsh looks in one folder for packages, and in another for what is installed by hand.
install(CODE "
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  set(data_folder \"${CMAKE_INSTALL_DATADIR}\")
  if(NOT IS_ABSOLUTE \"\${data_folder}\")
    set(data_folder \"\${CMAKE_INSTALL_PREFIX}/\${data_folder}\")
  endif()
  file(INSTALL \"${PROJECT_SOURCE_DIR}/packaging/ways.zsh\" DESTINATION \"\${data_folder}/zsh/\${zsh_folder}\"
       RENAME _ways)")

write_basic_package_version_file(ways-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ways-targets NAMESPACE ways:: DESTINATION ${package_folder})
install(FILES packaging/ways-config.cmake cmake/gmp.cmake ${PROJECT_BINARY_DIR}/ways-config-version.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, since the prefix may still change at install time.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(WAYS_LINK_FLINT)
  set(flint_flags "-lflint -lmpfr ")
endif()
configure_file(packaging/ways.pc.in ways.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ways.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET ways-mpi)
  install(TARGETS ways-mpi COMPONENT mpi)
endif()

# dpkg-shlibdeps cannot see every dependency.
get_filename_component(flint_file ${FLINT_LIBRARY} REALPATH)
configure_file(packaging/cpack-options.cmake.in cpack-options.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/cpack-options.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ways authors" CACHE STRING "The maintainer of the Debian packages")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME ways)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The command, the C library and the manual.")
set(CPACK_DEBIAN_MPI_DESCRIPTION "The command that shares a count between the machines of a cluster.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "ways (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
