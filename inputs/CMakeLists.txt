# dwarfbench::files reads and writes files. The data types and generators are part of dwarfbench::core.
file(GLOB sources CONFIGURE_DEPENDS readers/*.cpp writers/*.cpp hdf5/*.cpp)
add_library(dwarfbench_files STATIC ${sources})
add_library(dwarfbench::files ALIAS dwarfbench_files)
target_link_libraries(dwarfbench_files PUBLIC dwarfbench::core PRIVATE HDF5::HDF5 ZLIB::ZLIB)
dwarfbench_compile_together(dwarfbench_files)
