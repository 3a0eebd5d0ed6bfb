# These run inside or beside the stock tools too, so they are never built with sanitizers.
add_library(madtap MODULE madtap.c)
add_library(fakehost MODULE fakehost.c)
add_library(fastclock MODULE fastclock.c)
add_executable(labctl labctl.c)
target_link_libraries(madtap PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(fakehost PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(labctl PRIVATE PkgConfig::MAD)
target_compile_options(fakehost PRIVATE -U_FORTIFY_SOURCE)
set_target_properties(madtap fakehost fastclock labctl PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lab)
