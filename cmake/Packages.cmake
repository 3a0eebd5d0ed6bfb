# A prefix of their own lets the packages stand beside infiniband-diags, which has two of our names.
set(CPACK_INSTALL_PREFIX /opt/ibscope)
set(CPACK_SET_DESTDIR ON)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ibscope project")
set(CPACK_PACKAGE_VENDOR "The ibscope project")
set(CPACK_PACKAGE_DESCRIPTION
    "Traces routes, checks links, watches traffic and probes latency on InfiniBand fabrics.")
set(CPACK_STRIP_FILES ON)

list(TRANSFORM configuration_files
     PREPEND ${CPACK_INSTALL_PREFIX}/${configuration_folder}/ OUTPUT_VARIABLE kept_files)

list(JOIN kept_files "\n" conffiles)
file(WRITE ${PROJECT_BINARY_DIR}/conffiles "${conffiles}\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/conffiles)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ibverbs-providers)

list(TRANSFORM kept_files PREPEND "%config(noreplace) " OUTPUT_VARIABLE CPACK_RPM_USER_FILELIST)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_RELOCATABLE OFF)
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /opt)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define _build_id_links none")

include(CPack)
