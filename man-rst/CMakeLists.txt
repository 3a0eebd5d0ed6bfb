find_program(RST2MAN NAMES rst2man rst2man.py)
if(NOT RST2MAN)
  message(WARNING "rst2man (docutils) was not found, so no manual pages will be built")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.8.rst)
file(GLOB fragments CONFIGURE_DEPENDS common/*.rst)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WLE)
  set(page ${PROJECT_BINARY_DIR}/man/man8/${name})
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/man/man8
    COMMAND ${RST2MAN} --strict ${source} ${page}
    DEPENDS ${source} ${fragments})
  list(APPEND pages ${page})
endforeach()
add_custom_target(manual ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man8)
