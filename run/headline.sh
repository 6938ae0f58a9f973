#!/usr/bin/env bash
# Measures the headline cases, and prints each figure beside its floor and its goal. It needs a large GPU and a few
# minutes. The status is 1 if a variant was wrong or failed; a missed floor is reported, and is no failure.
#
# usage: run/headline.sh [--program FILE] [--cases FILE] [--out FILE.csv] [WORKLOAD...]
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=run/lib/common.sh
source "$here/lib/common.sh"
program=
cases=$here/headline.txt
out=
workloads=

while (($# > 0)); do
  case $1 in
    --program) program=${2:?needs a file} && shift ;;
    --cases) cases=${2:?needs a file} && shift ;;
    --out) out=${2:?needs a file} && shift ;;
    -h | --help) show_help ;;
    -*) fail "usage: run/headline.sh [--program FILE] [--cases FILE] [--out FILE.csv] [WORKLOAD...]" ;;
    *) workloads+=" $1" ;;
  esac
  shift
done
find_program
[[ -r $cases ]] || fail "$cases cannot be read"
[[ -z $out || $out == *.csv ]] || fail "--out must end in .csv"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

awk -v wanted="$workloads " '/^[^#]/ && NF > 0 && (wanted == " " || index(wanted, " " $1 " ")) {
  gsub(/[ \t\r]*\|[ \t]*/, "|"); sub(/[ \t\r]+$/, ""); print }' "$cases" >"$scratch/cases"
for workload in $workloads; do
  grep -q "^${workload}[ |]" "$scratch/cases" || fail "$cases has no case of '$workload'"
done

# The first columns of a CSV result hold no commas, so awk can split them.
# shellcheck disable=SC2016 # an awk program
judge='
  NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
  $column["status"] != "ok" { if ($column["status"] != "skipped") failed[$column["variant"]] = $column["status"]; next }
  { seconds[$column["variant"]] = $column["run_s"] + 0 }
  index(" " ours " ", " " $column["variant"] " ") && (best == "" || seconds[$column["variant"]] < seconds[best]) {
    best = $column["variant"]; rate = $column["rate"]; unit = $column["rate_unit"]; limit = $column["limit_fraction"]
  }
  END {
    other = substr(measure, 3); sign = 1; figure = ""
    if (best != "") {
      if (measure == "rate") { figure = rate; measure = unit }
      else if (measure == "ms") { figure = 1000 * seconds[best]; sign = -1 }
      else if (measure == "limit") { figure = limit; measure = "of the limit" }
      else if (other in seconds) figure = seconds[other] / seconds[best]
    }
    if (figure == "") verdict = "not run"
    else verdict = sign * figure >= sign * goal ? "goal met" : sign * figure >= sign * floor ? "floor met" : "BELOW FLOOR"
    for (name in failed) if (name == other || index(" " ours " ", " " name " ")) verdict = name ": " failed[name]
    printf "  %-22s %10s %8s %-16s floor %-5s goal %-5s %s\n", (best == "" ? ours : best),
      (best == "" ? "" : sprintf("%.4g ms", 1000 * seconds[best])), (figure == "" ? "" : sprintf("%.4g", figure)),
      measure, floor, goal, verdict
  }'

status=0
said=
ran=false
while IFS= read -r arguments; do
  awk -F'|' -v arguments="$arguments" '$1 == arguments' "$scratch/cases" >"$scratch/rows"
  variants=$(awk -F'|' '{ print $2; if ($3 ~ /^x /) print substr($3, 3) }' "$scratch/rows" | xargs | tr ' ' ,)
  results=$scratch/results.csv
  : >"$results"
  # shellcheck disable=SC2086 # a list of words
  if "$program" run $arguments --variant "$variants" --out "$results" >"$scratch/log" 2>&1 </dev/null; then
    ran=true
  else
    grep -q '^dwarfbench: nothing could run' "$scratch/log" || { status=1 && cat "$scratch/log" >&2; }
  fi

  while IFS= read -r hardware; do
    [[ $said == *"$hardware"* ]] || echo "$hardware"
    said+=$hardware
  done < <(grep -E '^(CPU|GPU)' "$scratch/log")
  echo "$arguments"
  while IFS='|' read -r _ ours measure floor goal; do
    awk -F, -v ours="$ours" -v measure="$measure" -v floor="$floor" -v goal="$goal" "$judge" "$results"
  done <"$scratch/rows"

  if [[ -n $out && -s $out ]]; then
    tail -n +2 "$results" >>"$out"
  elif [[ -n $out ]]; then
    cat "$results" >>"$out"
  fi
done < <(awk -F'|' '!seen[$1]++ { print $1 }' "$scratch/cases")
$ran || ((status != 0)) || fail "nothing could run"
exit $status
