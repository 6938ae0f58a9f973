#!/usr/bin/env bash
# Repeats Harb and Feng's study of global synchronization, as docs/sync-study.md describes, and prints its tables as
# Markdown. It needs a GPU. The status is 1 if a variant was wrong or failed.
#
# usage: run/sync_study.sh [--program FILE] [--out FOLDER] [--n LIST] [--steps LIST] [--block SHAPE] [--quick] [PART...]
#
# A PART is empty, local, shared, global, heat, cavity or energy; none means all. A LIST has commas. FOLDER gets the
# records and the program's own output. Naming it again resumes the study, and the tables cover all that it holds.
# --quick takes three samples a row, and starts no workers, so a crash ends the study.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=run/lib/common.sh
source "$here/lib/common.sh"
program=
out=results/sync-study-$(date +%Y%m%d-%H%M%S)
sides=64,128,256,1024,4096
steps=1,10,100,1000,1100,1200,2000,4500,5000,5500,10000
block=16x8
energy_steps=1000
all_parts=(empty local shared global heat cavity energy)
parts=()
pace=()

while (($# > 0)); do
  [[ ! $1 =~ ^--(program|out|n|steps|block)$ || -n ${2:-} ]] || fail "$1 needs a value"
  case $1 in
    --program) program=$2 && shift ;;
    --out) out=$2 && shift ;;
    --n) sides=$2 && shift ;;
    --steps) steps=$2 && shift ;;
    --block) block=$2 && shift ;;
    --quick) pace=(--reps 3 --in-process) ;;
    -h | --help) show_help ;;
    -*) fail "$(sed -n 's/^# usage/usage/p' "$0")" ;;
    *)
      [[ " ${all_parts[*]} " == *" $1 "* ]] || fail "unknown part '$1' (known: ${all_parts[*]})"
      parts+=("$1")
      ;;
  esac
  shift
done
((${#parts[@]} > 0)) || parts=("${all_parts[@]}")
find_program
for list in "$sides" "$steps"; do
  [[ $list =~ ^[1-9][0-9]*(,[1-9][0-9]*)*$ ]] || fail "'$list' is not a list of positive integers, such as 64,128"
done
mkdir -p -- "$out" || fail "$out cannot be made a folder"
out=$(cd -- "$out" && pwd)

# measure FILE ARGUMENTS...: runs the six mechanisms. A wrong variant costs its own row; bad usage ends the study.
status=0
measure() {
  local file=$1 result=0
  shift
  echo "sync_study.sh: run $*" >&2
  "$program" run "$@" --set "block=$block" --backend cuda --variant 'cuda-[1-6]-*' --resume --out "$out/$file" \
    ${pace[@]+"${pace[@]}"} >>"$out/log" 2>&1 </dev/null || result=$?
  ((result <= 1)) || fail "$(tail -n 1 "$out/log") (status $result; see $out/log)"
  ((result == 0)) || status=1
}

sweep=(--set "n=$sides" --set "steps=$steps")
largest=$(tr , '\n' <<<"$sides" | sort -n | tail -n 1)
for part in "${parts[@]}"; do
  case $part in
    heat | cavity) measure times.csv "$part" "${sweep[@]}" ;;
    energy) measure energy.csv heat cavity --set "n=$largest" --set "steps=$energy_steps" --energy ;;
    *) measure times.csv sync --set "kernel=$part" "${sweep[@]}" ;;
  esac
done

files=()
for file in "$out/times.csv" "$out/energy.csv"; do
  [[ ! -s $file ]] || files+=("$file")
done
((${#files[@]} > 0)) || fail "nothing was measured; see $out/log"
LC_ALL=C awk -f "$here/sync_study.awk" "${files[@]}"
echo "sync_study.sh: the records are in $out" >&2
exit $status
