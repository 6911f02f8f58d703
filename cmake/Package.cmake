# The archives and the .deb, which scripts/package has CPack make.

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
string(REPLACE AMD64 x86_64 cpu ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_FILE_NAME cuready-${PROJECT_VERSION}-${system}-${cpu})
set(CPACK_PACKAGE_CONTACT "The cuready project")
set(CPACK_PACKAGE_VENDOR "The cuready project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Diagnose, install, port, build, run and measure CUDA")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ DEB)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()

string(REPLACE x86_64 amd64 debian_cpu ${cpu})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${debian_cpu})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "cuready finds or installs a CUDA toolkit and compiler that fit the GPU, proves
them by running kernels, explains failures and ports old CUDA code.
It includes oddeven, a header-only GPU sort.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, openssh-client")
# Ubuntu 16.04's dpkg cannot read zstd.
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
if(CUREADY_OLDEST_GLIBC)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${CUREADY_OLDEST_GLIBC})")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

include(CPack)
