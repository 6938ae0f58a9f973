#!/usr/bin/env bash
# Sees to the dependencies. Uses what the system or its loaded modules provide; installs the rest with apt (as root,
# or through sudo after asking), or else with conda or micromamba into .env; otherwise says what is missing.
# It never installs a GPU driver or CUDA, and installs Open MPI only where there is no sign of a site's own MPI.
#
# usage: run/setup.sh [program|tests] [--check]
#   tests     GoogleTest is needed too
#   --check   report what is missing, and install nothing
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
conda_prefix=${DWARFBENCH_ENV:-$root/.env}
purpose=program
check_only=false
for argument in "$@"; do
  case $argument in
    program | tests) purpose=$argument ;;
    --check) check_only=true ;;
    -h | --help) exec awk 'NR > 1 { if (!sub(/^# ?/, "")) exit; print }' "$0" ;;
    *) echo "usage: run/setup.sh [program|tests] [--check]" >&2 && exit 2 ;;
  esac
done

# name | need | apt's packages | those of environment.yml | what it is
table='compiler|required|g++|c-compiler cxx-compiler|a C++20 compiler with OpenMP (GCC 11 or later, or Clang 16 or later)
cmake|required|cmake|cmake|CMake 3.25 or later
OpenMP|required|libomp-dev||the OpenMP runtime of the compiler
HDF5|required|libhdf5-dev|hdf5|HDF5
ZLIB|required|zlib1g-dev|zlib|zlib
CLI11|fetched|libcli11-dev|cli11|CLI11 (CMake will try to download it)
fmt|fetched|libfmt-dev|fmt|fmt (CMake will try to download it)
nlohmann_json|fetched|nlohmann-json3-dev|nlohmann_json|nlohmann/json (CMake will try to download it)
openblas|optional|libopenblas-dev|openblas|OpenBLAS (the openblas and lapack variants will be skipped)
fftw|optional|libfftw3-dev|fftw|FFTW (the fftw variants will be skipped)
Eigen3|optional|libeigen3-dev|eigen|Eigen (the eigen variants will be skipped)
matplotlib|optional|python3-matplotlib|matplotlib-base|Python with matplotlib 3.6 or later (there will be no report)
MPI|optional|libopenmpi-dev openmpi-bin|openmpi|MPI (--scaling will run on one rank only)
GTest|required|libgtest-dev|gtest|GoogleTest, for the tests'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

# One column of the table, a line for each missing name.
column_of_missing() {
  local name
  for name in $missing; do awk -F'|' -v name="$name" -v column="$1" '$1 == name { print $column }' <<<"$table"; done
}

has_compiler() {
  printf '#include <barrier>\n#include <charconv>\n#include <span>\nvoid f(char* s, double x) { std::from_chars(s, s, x); }\n' |
    "${CXX:-c++}" -std=c++20 -fsyntax-only -x c++ - 2>/dev/null
}

has_cmake() {
  has cmake && cmake --version | awk 'NR == 1 { split($3, v, "."); new = v[1] > 3 || (v[1] == 3 && v[2] >= 25) } END { exit !new }'
}

# In one of the Pythons that `dwarfbench report` tries.
has_matplotlib() {
  local python
  for python in "${DWARFBENCH_PYTHON:-python3}" "${DWARFBENCH_PYTHON:-/usr/bin/python3}"; do
    "$python" -c 'import matplotlib; assert matplotlib.__version_info__ >= (3, 6)' 2>/dev/null && return
  done
  return 1
}

# A cluster's MPI knows its network and its scheduler, and may be in a module that is not loaded yet. Another on the
# PATH would hide it.
site_may_have_mpi() {
  local tool
  for tool in mpicc mpirun mpiexec srun qsub bsub flux; do ! has "$tool" || return 0; done
  [[ -n ${MODULEPATH:-}${MPI_HOME:-} ]]
}

# Sets $missing. Libraries can be looked for only once the tools are there.
survey() {
  if [[ -d $conda_prefix && $PATH != "$conda_prefix/bin:"* ]]; then
    export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  fi
  missing='' mpi_left_to_site=false
  has_compiler || missing+=" compiler"
  has_cmake || missing+=" cmake"
  [[ -z $missing ]] || return 0

  rm -rf "$scratch/survey"
  if ! cmake -S "$root/common/cmake/survey" -B "$scratch/survey" >"$scratch/log" 2>&1; then
    cat "$scratch/log" >&2
    say "CMake cannot use this compiler"
    exit 1
  fi
  missing=$(awk -v purpose="$purpose" '$0 != "GTest" || purpose == "tests"' "$scratch/survey/missing.txt")
  if [[ ${CMAKE_ARGS:-} == *DWARFBENCH_MPI=OFF* ]]; then
    missing=$(sed '/^MPI$/d' <<<"$missing")
  elif [[ $'\n'$missing$'\n' == *$'\nMPI\n'* ]] && site_may_have_mpi; then
    missing=$(sed '/^MPI$/d' <<<"$missing") mpi_left_to_site=true
  fi
  has_matplotlib || missing+=" matplotlib"
}

install_with_apt() {
  has apt-get || return 1
  local packages answer as_root=(env DEBIAN_FRONTEND=noninteractive)
  packages=$(column_of_missing 3 | xargs)
  if [[ $(id -u) != 0 ]]; then
    [[ -t 0 && -z ${declined:-} ]] && has sudo || return 1
    read -r -p "setup: install $packages with sudo apt-get? [y/N] " answer || true
    [[ $answer == [yY]* ]] || { declined=true && return 1; }
    as_root=(sudo "${as_root[@]}")
  fi
  say "installing with apt: $packages"
  "${as_root[@]}" apt-get update -qq || true
  # shellcheck disable=SC2086 # a list of words
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends $packages
}

install_with_conda() {
  local tool package specs=() action=create
  for tool in micromamba mamba conda ''; do has "$tool" && break; done
  for package in $(column_of_missing 4); do
    specs+=("$(sed -n "s/^  - \\($package\\([<>=].*\\)\\{0,1\\}\\)\$/\\1/p" "$root/environment.yml")")
  done
  [[ -n $tool && ${#specs[@]} -gt 0 ]] || return 1
  [[ ! -d $conda_prefix ]] || action=install
  say "installing with $tool into $conda_prefix: ${specs[*]}"
  "$tool" "$action" --yes --quiet --prefix "$conda_prefix" --override-channels --channel conda-forge "${specs[@]}"
}

[[ -d $root/common/cmake/survey ]] || { say "this is an installed copy, which needs no set-up" && exit 2; }
survey
if ! $check_only; then
  for installer in install_with_apt install_with_conda; do
    # Once for the tools and once for the libraries; it stops when a round changes nothing.
    while [[ -n $missing ]] && before=$missing && $installer; do
      survey
      [[ $missing != "$before" ]] || break
    done
  done
fi

if has nvidia-smi && ! has "${CUDACXX:-nvcc}" && [[ ! -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; then
  say "there is an NVIDIA driver but no nvcc: load or install the CUDA toolkit, 12 or 13, to get the GPU variants"
fi
if $mpi_left_to_site; then
  say "CMake finds no MPI. This machine seems to have its own, so none is installed: load its module, or add its headers"
fi
[[ -n $missing ]] || exit 0

say "these are missing:"
column_of_missing 5 | sed 's/^/  - /' >&2
say "load their modules, or install them: apt-get install $(column_of_missing 3 | xargs)"
say "without root: put micromamba or conda on the PATH, and run this again"
[[ $(column_of_missing 2) != *required* ]]
