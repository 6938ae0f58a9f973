#!/usr/bin/env bash
# Tests run/setup.sh on a pretended machine: stand-ins for cmake, apt-get, sudo and micromamba, and little else on PATH.
set -euo pipefail

setup=$(cd "$(dirname "$0")/../.." && pwd)/run/setup.sh
world=$(mktemp -d)
trap 'rm -rf "$world"' EXIT
mkdir "$world/bin"
for tool in bash env awk sed xargs echo cat cp rm mkdir mktemp dirname readlink; do ln -s "$(type -P "$tool")" "$world/bin"; done

stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$world/bin/$1"
  chmod +x "$world/bin/$1"
}

# machine USER_ID MISSING_LIBRARY...
machine() {
  rm -f "$world/bin/"{apt-get,sudo,micromamba,srun,mpirun}
  : >"$world/calls"
  stand_in id "echo $1"
  stand_in python3 true
  stand_in c++ 'cat >/dev/null'
  stand_in cmake "[[ \$1 != --version ]] || exec echo cmake version 3.25.1
                  mkdir -p \"\$4\" && cp '$world/missing' \"\$4/missing.txt\""
  shift
  printf '%s\n' "$@" | sed '/^$/d' >"$world/missing"
}

installer() { stand_in "$1" "echo $1 \"\$*\" >>'$world/calls'; [[ \$1 == update ]] || : >'$world/missing'"; }

# expect STATUS CALLS_PATTERN OUTPUT_PATTERN [ARGUMENT...]
expect() {
  local status=0 output calls
  output=$(env -i PATH="$world/bin" DWARFBENCH_ENV="$world/env" DWARFBENCH_PYTHON=python3 \
    "${variable:-UNUSED=}" bash "$setup" "${@:4}" 2>&1 </dev/null) || status=$?
  calls=$(cat "$world/calls")
  # shellcheck disable=SC2053 # they are patterns
  [[ $status == "$1" && $calls == $2 && $output == $3 ]] && return
  printf 'line %s: status %s\ncalls: %s\noutput: %s\n' "${BASH_LINENO[0]}" "$status" "$calls" "$output"
  exit 1
}

machine 0 && installer apt-get
expect 0 '' ''

machine 0 HDF5 fftw GTest && installer apt-get
expect 1 '' '*HDF5*FFTW*' --check
expect 0 '*apt-get install*recommends libhdf5-dev libfftw3-dev' '*installing with apt*'

machine 0 GTest && installer apt-get
expect 0 '' ''
expect 0 '*libgtest-dev' '*' tests

# With no terminal to ask on, sudo is not used.
machine 1000 HDF5 fmt && installer apt-get && installer sudo
expect 1 '' '*missing*HDF5*apt-get install libhdf5-dev libfmt-dev*'
installer micromamba
expect 0 "micromamba create*--prefix $world/env*conda-forge hdf5 fmt>=9" '*'

machine 0 HDF5 && stand_in apt-get 'exit 100' && installer micromamba
expect 0 'micromamba*hdf5' '*'

machine 1000 openblas
expect 0 '' '*openblas and lapack variants will be skipped*'

machine 0 && stand_in python3 false && installer apt-get
expect 0 '*recommends python3-matplotlib' '*there will be no report*'

machine 0 MPI && installer apt-get
variable=CMAKE_ARGS=-DDWARFBENCH_MPI=OFF expect 0 '' ''
expect 0 '*recommends libopenmpi-dev openmpi-bin' '*'
machine 1000 MPI && installer micromamba
expect 0 'micromamba*conda-forge openmpi' '*'

# A site's MPI is never replaced, even if its module is not loaded.
for sign in srun mpirun; do
  machine 0 fftw MPI && installer apt-get && stand_in "$sign" true
  expect 0 '*recommends libfftw3-dev' '*'
done
machine 1000 MPI && installer micromamba
variable=MODULEPATH=/modules expect 0 '' '*no MPI*load its module*'

machine 1000 && stand_in cmake 'echo cmake version 3.22.1'
expect 1 '' '*CMake 3.25 or later*'
