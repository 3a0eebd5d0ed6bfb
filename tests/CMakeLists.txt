add_subdirectory(lab)
add_subdirectory(unit)
add_subdirectory(fuzz)
