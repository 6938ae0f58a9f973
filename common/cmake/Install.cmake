# bin/dwarfbench; share/dwarfbench/{run,samples,docs}; the sources, from which labs are exported; and the CMake package.
# The folders are fixed, since the scripts and the program find each other by their places.

include(CMakePackageConfigHelpers)

# The libraries of the modules that it was built with are found without loading those again.
set_target_properties(dwarfbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(EXISTS ${PROJECT_SOURCE_DIR}/.env/lib)  # CMake leaves out the folders inside the project
  set_property(TARGET dwarfbench APPEND PROPERTY INSTALL_RPATH ${PROJECT_SOURCE_DIR}/.env/lib)
endif()
install(TARGETS dwarfbench RUNTIME DESTINATION bin)

install(DIRECTORY run common dwarfs inputs DESTINATION share/dwarfbench USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN samples EXCLUDE REGEX "/run/results$" EXCLUDE)
install(DIRECTORY inputs/samples DESTINATION share/dwarfbench)
install(DIRECTORY docs DESTINATION share/dwarfbench USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/dwarfbench)
install(FILES run/completion.bash DESTINATION share/bash-completion/completions RENAME dwarfbench)

foreach(part IN ITEMS options core files mpi harness main)
  set_target_properties(dwarfbench_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS dwarfbench_${part} EXPORT dwarfbench ARCHIVE DESTINATION lib OBJECTS DESTINATION lib/dwarfbench)
endforeach()
install(EXPORT dwarfbench NAMESPACE dwarfbench:: FILE dwarfbench-targets.cmake DESTINATION lib/cmake/dwarfbench)

set(linked_libraries "")
foreach(library IN ITEMS fmt MPI openblas)
  if(${library}_FOUND)
    string(APPEND linked_libraries " ${library}")
  endif()
endforeach()
configure_package_config_file(common/cmake/dwarfbench-config.cmake.in package/dwarfbench-config.cmake
                              INSTALL_DESTINATION lib/cmake/dwarfbench)
write_basic_package_version_file(package/dwarfbench-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/dwarfbench)

# `make package` puts that tree into an archive.
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME dwarfbench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)  # or the tests would be built first
include(CPack)
