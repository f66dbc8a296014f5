# Install rules and the Debian package. The assets are embedded in the executable, so it runs from
# any prefix.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/limen)

install(TARGETS limen)
install(FILES desktop/limen.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES desktop/limen.svg DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)

add_custom_command(OUTPUT limen.1.gz DEPENDS desktop/limen.1 ../CHANGELOG.md BYPRODUCTS changelog.gz
                   COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/desktop/limen.1 > limen.1.gz
                   COMMAND gzip -9nc ${PROJECT_SOURCE_DIR}/CHANGELOG.md > changelog.gz VERBATIM)
add_custom_target(manual DEPENDS limen.1.gz)
add_dependencies(limen manual)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/limen.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# Installed in the repository's layout, so that relative links resolve.
install(FILES ../README.md ../LICENSE ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES samples/CREDITS.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/assets/samples)

set(built_in fonts-inter fonts-material-design-icons-iconfont libcli11-dev libimgui-dev libstb-dev nlohmann-json3-dev
             python3-glad)
foreach(package IN LISTS built_in)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()
file(READ ../LICENSE licence)
list(JOIN built_in ",\n" built_in_list)
configure_file(desktop/copyright.in copyright @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

# A package without kernels would never use a GPU.
if(NOT LIMEN_HAS_CUDA)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME limen)
set(CPACK_PACKAGE_CONTACT "The Limen authors <limen@limen.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "live image thresholding, counting and measuring")
set(CPACK_PACKAGE_DESCRIPTION "Drag an image in, move a slider, and see the mask, the objects and their
numbers change at full resolution. What you tuned then runs on a folder.
It uses an NVIDIA card if its driver is installed, and otherwise the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps detects neither OpenGL, which is loaded at run time, nor programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, xclip")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-droid-fallback, xdg-desktop-portal")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
