#!/usr/bin/env bash
# Tests run/completion.bash, by calling it as bash would.
#
# usage: completion_test.sh PROGRAM
set -e

# shellcheck source=validate/scripts/expect.sh
source "$(dirname "$0")/expect.sh"
# shellcheck source=run/completion.bash
source "$(dirname "$0")/../../run/completion.bash"
program=$1

# The cursor is at the end of the last word.
offers() {
  COMP_WORDS=("$program" "$@")
  COMP_CWORD=$#
  _dwarfbench "$program" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
  echo "${COMPREPLY[*]}"
}

expect 0 'report run' offers r
expect 0 '--version' offers --v
expect 0 'sparse spectral spmv' offers run sp
expect 0 'hotspot' offers run --dry-run hots
expect 0 '--reps --resume' offers run spmv --re
expect 0 'large medium small tiny' offers run --size ''
expect 0 'large' offers run --size = l
expect 0 'metis mtx' offers convert --format m
expect 0 'pdf png' offers report --format p
expect 0 'cub' offers run reduce --variant cub
expect 0 'cub cublas' offers run --variant cub
expect 0 'n=' offers run reduce --set ''
expect 0 'kernel_fusion' offers explain kernel_fu
expect 0 'export' offers assignment e
expect 0 'gemm gravity' offers assignment export g
expect 0 '--rubric' offers assignment export --r
expect 0 'halos hotspot' offers grade h

# These are left to bash, which offers files.
expect 0 '' offers run --input ''
expect 0 '' offers run --out ''
expect 0 '' offers generate gemm -o ''
expect 0 '' offers run gemm --set n = ''
expect 0 '' offers compare ''
expect 0 '' offers assignment export gemm ''
