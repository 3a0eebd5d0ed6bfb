pkg_check_modules(VERBS REQUIRED IMPORTED_TARGET libibverbs librdmacm)
pkg_check_modules(NUMA REQUIRED IMPORTED_TARGET numa)

add_library(ibscope_probe STATIC
  clock.c cm_peer.c device.c diagnosis.c exchange.c gid.c headroom.c kernel_file.c latency.c
  locality.c loopback.c memory.c messages.c plan.c quantity.c queue_pair.c registration.c samples.c
  side.c statistics.c tcp.c tcp_peer.c watch.c)
target_link_libraries(ibscope_probe PUBLIC ibscope_common PkgConfig::VERBS PkgConfig::NUMA m)

add_library(ibscope_probe_report STATIC
  ../report/latency_report.c ../report/latency_text.c ../report/probe_registration.c
  ../report/probe_report.c)
target_link_libraries(ibscope_probe_report PUBLIC ibscope_probe ibscope_report)

# The probes need no privilege, so they go in bin.
function(add_probe name)
  add_executable(${name} ../tools/${name}.c ../tools/rdma_options.c ${ARGN})
  target_link_libraries(${name} PRIVATE ibscope_probe_report ibscope_tools)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_BINDIR})
endfunction()

add_probe(rdma_lat ../tools/rdma_lat_options.c)
add_probe(rdma_mr_lat)
