# The programs embed their shaders, patterns and kernels, so they run from wherever they are put.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/tessera)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tessera)
install(TARGETS tessera_api EXPORT Tessera FILE_SET HEADERS)
install(EXPORT Tessera NAMESPACE Tessera:: FILE TesseraConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(TesseraConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/TesseraConfigVersion.cmake DESTINATION ${package_folder})

install(TARGETS tessera-cli)
install(FILES resources/linux/tessera-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(TARGET tessera-worker)
    install(TARGETS tessera-worker)
    install(FILES resources/linux/tessera-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(TESSERA_DESKTOP)
    install(TARGETS tessera)
    install(FILES resources/linux/tessera.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES resources/linux/tessera.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES resources/linux/tessera.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES resources/icons/tessera.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    # Loaded at run time, so the scan of linked libraries misses them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libgl1")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "Tessera maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Draw patterns for cellular automata, move the running simulation between
serial, OpenMP and CUDA to compare their speed, and record it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, fonts-dejavu-core, g++ | clang, libfftw3-double3, libfftw3-single3, libopenblas0-pthread")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "golly, openmpi-bin, qt6-wayland")
if(TESSERA_THIS_GPU_ONLY)
    # A package must serve every GPU.
    file(REMOVE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
else()
    include(CPack)
endif()
