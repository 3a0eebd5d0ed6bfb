# The commands read these from below their own prefix, after the system's.
set(configuration_folder etc/infiniband-diags)
set(configuration_files error_thresholds ibdiag.conf)

foreach(name IN LISTS configuration_files)
  # A file that is there may have been edited.
  install(CODE "
    if(NOT EXISTS \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${configuration_folder}/${name}\")
      file(INSTALL \"${PROJECT_SOURCE_DIR}/etc/${name}\"
           DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${configuration_folder}\")
    endif()")
endforeach()
install(FILES etc/ib-node-name-map DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES CHANGELOG.rst DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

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
