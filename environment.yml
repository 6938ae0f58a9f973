# All that the CPU build needs, without root. run/setup.sh installs from this list only what the system lacks.
# If you use the whole list on a cluster, take out openmpi and load the site's MPI.
name: dwarfbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - hdf5
  - zlib
  - cli11>=2.1
  - fmt>=9
  - nlohmann_json>=3.10
  - openblas
  - fftw
  - eigen
  - matplotlib-base>=3.6
  - openmpi
  - gtest
