configure_file(common/build_config.h.in build_config.h)

# Loading these two takes a tenth of a one-port query, and admins run that in loops.
option(IBSCOPE_STATIC_LIBS "Link GLib and json-c statically, where their archives exist" ON)
find_library(GLIB_ARCHIVE libglib-2.0.a HINTS ${GLIB_LIBRARY_DIRS})
find_library(JSONC_ARCHIVE libjson-c.a HINTS ${JSONC_LIBRARY_DIRS})
set(glib PkgConfig::GLIB)
set(json_c PkgConfig::JSONC)
if(IBSCOPE_STATIC_LIBS AND GLIB_ARCHIVE AND JSONC_ARCHIVE)
  # The archive comes first, and --as-needed then drops the shared library.
  set(glib ${GLIB_ARCHIVE} PkgConfig::GLIB ${GLIB_STATIC_LIBRARIES})
  set(json_c ${JSONC_ARCHIVE} PkgConfig::JSONC ${JSONC_STATIC_LIBRARIES})
endif()

# The probes need no privilege, so they go in bin.
set(admin_commands ibdoctor ibexporter ibtop ibtracert perfquery)
set(user_commands rdma_lat rdma_mr_lat)
string(JOIN | any_command ${admin_commands} ${user_commands})

# A layer is a folder, built as a static library that may use only those it names. A command so
# links only the files, and with --as-needed only the libraries, that it calls.
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/tools/(${any_command})\\.c$")
  add_library(ibscope_${name} STATIC ${sources})
  target_link_libraries(ibscope_${name} PUBLIC ${ARGN})
endfunction()

function(add_commands destination)
  foreach(name IN LISTS ARGN)
    add_executable(${name} tools/${name}.c)
    target_link_libraries(${name} PRIVATE ibscope_tools)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    install(TARGETS ${name} DESTINATION ${destination})
    install(FILES ${PROJECT_SOURCE_DIR}/etc/completion.bash RENAME ${name}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endforeach()
endfunction()

add_layer(common ${glib} m)
add_layer(mad ibscope_common PkgConfig::MAD)
add_layer(fabric ibscope_mad)
add_layer(route ibscope_fabric)
add_layer(counters ibscope_route)
add_layer(doctor ibscope_counters)
add_layer(traffic ibscope_counters)
add_layer(store ibscope_route PkgConfig::NETDISC)
add_layer(probe ibscope_common PkgConfig::VERBS)
add_layer(report ibscope_doctor ibscope_traffic ibscope_probe ${json_c} PkgConfig::SMARTCOLS
          PkgConfig::CURSES)
add_layer(tools ibscope_report ibscope_store PkgConfig::EVENT)

# The HTML report's style and script, as C initialisers.
foreach(name report.css report.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/${name})
  file(READ report/page/${name} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}0\n")
endforeach()

target_include_directories(ibscope_common PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
if(IBSCOPE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(ibscope_common PUBLIC ${sanitizers})
  target_link_options(ibscope_common PUBLIC ${sanitizers})
endif()
if(IBSCOPE_FUZZ)
  target_compile_options(ibscope_common PUBLIC -fsanitize=fuzzer-no-link)
endif()

add_commands(${CMAKE_INSTALL_SBINDIR} ${admin_commands})
add_commands(${CMAKE_INSTALL_BINDIR} ${user_commands})
