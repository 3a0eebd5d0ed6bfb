pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)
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

# A layer is a static library that may use only those it names.
function(add_layer name)
  cmake_parse_arguments(LAYER "" "" "SOURCES;USES" ${ARGN})
  list(TRANSFORM LAYER_SOURCES PREPEND ${name}/)
  add_library(ibscope_${name} STATIC ${LAYER_SOURCES})
  target_link_libraries(ibscope_${name} PUBLIC ${LAYER_USES})
endfunction()

function(add_command name)
  add_executable(${name} tools/${name}.c)
  target_link_libraries(${name} PRIVATE ibscope_tools)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_SBINDIR})
endfunction()

add_layer(common
  SOURCES address.c config.c name_map.c options.c pairs.c port_list.c ports_file.c ports_row.c
          settings.c status.c targets.c text.c typed_file.c
  USES ${glib})
add_layer(mad
  SOURCES attributes.c engine.c lane.c link.c local_port.c packet.c sysfs.c umad_transport.c
  USES ibscope_common PkgConfig::MAD)
add_layer(fabric
  SOURCES directory.c discovery.c facts.c model.c names.c solve.c wire.c
  USES ibscope_mad)
add_layer(route
  SOURCES batch.c causes.c endpoint.c finding.c multicast.c path.c trace.c tree.c unicast.c
  USES ibscope_fabric)
add_layer(counters
  SOURCES health.c link_rate.c plan.c query.c reset.c sample.c selection.c table.c
  USES ibscope_route)
add_layer(report
  SOURCES counter_csv.c counter_json.c counter_notes.c counter_report.c counter_text.c csv.c
          figures.c health_json.c health_sentence.c health_text.c json.c json_fabric.c mad_log.c
          output.c port_cache.c progress.c sentence.c trace_json.c trace_report.c trace_text.c
  USES ibscope_counters ${json_c} PkgConfig::SMARTCOLS)
add_layer(tools
  SOURCES command.c session.c thresholds_file.c
  USES ibscope_report)

target_include_directories(ibscope_common PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
if(IBSCOPE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(ibscope_common PUBLIC ${sanitizers})
  target_link_options(ibscope_common PUBLIC ${sanitizers})
endif()

add_command(ibtracert)
add_command(perfquery)
