add_subdirectory(lab)
add_subdirectory(unit)
