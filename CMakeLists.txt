cmake_minimum_required(VERSION 3.18)
project(ibscope VERSION 0.1.0 DESCRIPTION "InfiniBand diagnostics" LANGUAGES C)

option(IBSCOPE_TESTS "Build the unit tests and the lab's helpers" OFF)
option(IBSCOPE_WERROR "Treat warnings as errors" OFF)
option(IBSCOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c>=0.14)
pkg_check_modules(MAD REQUIRED IMPORTED_TARGET libibmad libibumad)
pkg_check_modules(NETDISC REQUIRED IMPORTED_TARGET libibnetdisc)
pkg_check_modules(VERBS REQUIRED IMPORTED_TARGET libibverbs librdmacm numa)
pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(EVENT REQUIRED IMPORTED_TARGET libevent_core libevent_extra)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${IBSCOPE_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)

add_subdirectory(src)
add_subdirectory(man-rst)
install(FILES etc/error_thresholds etc/ib-node-name-map etc/ibdiag.conf
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES etc/ibexporter-alerts.yml etc/ibexporter-dashboard.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/ibscope)
# The unit names the command's path, and the prefix may be given as late as the install.
install(CODE "
  get_filename_component(sbindir [[${CMAKE_INSTALL_SBINDIR}]] ABSOLUTE
                         BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
  set(unit \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/systemd/system/ibexporter.service\")
  configure_file([[${PROJECT_SOURCE_DIR}/etc/ibexporter.service.in]] \"\${unit}\" @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES
       \"\${CMAKE_INSTALL_PREFIX}/lib/systemd/system/ibexporter.service\")")

if(IBSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
