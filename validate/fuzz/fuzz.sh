#!/usr/bin/env bash
# Fuzzes the text readers with libFuzzer, under AddressSanitizer and UBSan. It needs Clang with its runtimes; CC and CXX
# name it. Inputs that it has learnt, and any that fail, are kept in build-fuzz.
#
# usage: validate/fuzz/fuzz.sh SECONDS [FORMAT...]    each format gets that time; `detect` is the guessing of formats
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:?usage: validate/fuzz/fuzz.sh SECONDS [FORMAT...]}
shift
(($# > 0)) || set -- mtx dimacs edges metis rodinia pgm values table pqr detect

CC=${CC:-clang} CXX=${CXX:-clang++} cmake -S . -B build-fuzz -DDWARFBENCH_CUDA=OFF -DDWARFBENCH_MPI=OFF \
  -DDWARFBENCH_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
cmake --build build-fuzz --target dwarfbench_fuzz --parallel 2

for format in "$@"; do
  mkdir -p "build-fuzz/learnt/$format"
  DWARFBENCH_FUZZ_FORMAT=${format#detect} OMP_NUM_THREADS=1 build-fuzz/validate/dwarfbench_fuzz "build-fuzz/learnt/$format" \
    validate/fuzz/seeds -dict=validate/fuzz/words.dict -max_total_time="$seconds" -max_len=1024 -timeout=10 \
    -malloc_limit_mb=256 -artifact_prefix="build-fuzz/$format-" -verbosity=0 -print_funcs=0 -print_final_stats=1
done
