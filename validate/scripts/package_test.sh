#!/usr/bin/env bash
# Makes the archive, unpacks it elsewhere, and uses it with the source and build folders out of sight. That takes
# Bubblewrap, and the report matplotlib; without them it exits with 77, for a skip.
#
# usage: package_test.sh CPACK BUILD_FOLDER
set -eo pipefail

python=$(type -P "${DWARFBENCH_PYTHON:-python3}" || true)
if ! bwrap --dev-bind / / true 2>/dev/null || ! "$python" -c 'import matplotlib' 2>/dev/null; then
  echo "not run: it needs Bubblewrap, and Python with matplotlib"
  [[ -z ${DWARFBENCH_NO_SKIP:-} ]] || exit 1
  exit 77
fi

# shellcheck source=validate/scripts/expect.sh
source "$(dirname "$0")/expect.sh"
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$2
cd "$scratch"
"$1" --config "$build/CPackConfig.cmake" -B made >/dev/null
tar -xzf made/dwarfbench-*.tar.gz
mv dwarfbench-* 'moved here'
prefix="$scratch/moved here"

# The Python may live in one of the hidden folders.
environment=$("$python" -c 'import sys; print(sys.prefix)')
alone() {
  DWARFBENCH_PYTHON=$python PATH=$prefix/bin:$PATH \
    bwrap --dev-bind / / --tmpfs "$build" --tmpfs "$source" --ro-bind "$environment" "$environment" "$@"
}

expect 1 '' alone test -e "$source/CMakeLists.txt"
expect 0 '*spmv*omp*' alone dwarfbench run spmv --input "$prefix/share/dwarfbench/samples/spmv.h5" --reps 1 --out r.jsonl
expect 0 '*' alone dwarfbench report r.jsonl -o report.html
expect 0 '*' alone dwarfbench assignment export reduce lab
expect 0 '*omp*' alone dwarfbench explain reduce
expect 0 '*hotspot*omp*' alone "$prefix/share/dwarfbench/run/suite.sh" hotspot --size tiny --reps 1
expect_files report.html lab/Makefile "$prefix"/share/bash-completion/completions/dwarfbench \
  "$prefix"/lib/cmake/dwarfbench/dwarfbench-config.cmake
expect 1 '' grep -rIlF -e "$source" -e "$build" "$prefix" lab
