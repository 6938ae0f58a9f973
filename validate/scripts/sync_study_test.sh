#!/usr/bin/env bash
# Tests run/sync_study.sh without a GPU. usage: sync_study_test.sh PROGRAM
set -euo pipefail

study=$(cd "$(dirname "$0")/../../run" && pwd)/sync_study.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export REAL=$1 CUDA_VISIBLE_DEVICES=''

expect() { grep -qF -- "$1" "$scratch/out" || { cat "$scratch/out" && echo "missing: $1" && exit 1; }; }
run_study() {
  local expected=$1 status=0
  shift
  "$study" "$@" >"$scratch/out" 2>&1 || status=$?
  ((status == expected)) || { cat "$scratch/out" && echo "status $status, expected $expected" && exit 1; }
}

# Stands in for the program. The real one lists the cases and writes their rows, skipped for want of a GPU, and this
# fills in made-up figures: mechanism m takes 10 - m microseconds a step, but stream takes 20 past 1,000 steps.
cat >"$scratch/program" <<'PROGRAM'
#!/usr/bin/env bash
arguments=() energy=0
while (($# > 0)); do
  case $1 in
    --backend) shift ;;
    --out) out=$2 && shift ;;
    --energy) energy=1 ;;
    --resume) ;;
    *) arguments+=("$1") ;;
  esac
  shift
done
[[ -z ${DRY:-} ]] || exec "$REAL" "${arguments[@]}" --dry-run
rm -f "$out.rows.csv"
"$REAL" "${arguments[@]}" --out "$out.rows.csv"
[[ -s $out ]] || head -n 1 "$out.rows.csv" >"$out"
awk -F, -v OFS=, -v energy=$energy '
  NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
  {
    m = substr($column["variant"], 6, 1)
    match($0, /""steps"":[0-9]+/)
    steps = substr($0, RSTART + 10, RLENGTH - 10) + 0
    $column["status"] = m == 6 && $column["workload"] == "cavity" ? "wrong" : "ok"
    $column["run_s"] = (m == 2 && steps > 1000 ? 20 : 10 - m) * steps / 1e6
    $column["noisy"] = m == 4 ? "true" : "false"
    $column["gpu"] = "\"Card, made up\""
    reading = m == 5 ? "null,\"\"watts\"\":null" : m / 2 ",\"\"watts\"\":" 100 * m
    if (m == 3) reading = reading ",\"\"host_watts\"\":40"
    if (energy) sub(/}"$/, ",\"\"energy\"\":{\"\"joules\"\":" reading "}}\"")
    print
  }' "$out.rows.csv" >>"$out"
[[ ${arguments[*]} != *cavity* ]]
PROGRAM
chmod +x "$scratch/program"
small=(--program "$scratch/program" --out "$scratch/a folder" --n '4,8' --steps '10,1100')

run_study 0 "${small[@]}" empty heat
expect '### sync kernel=empty block=16x8, Card, made up'
expect '| 4 | 10 | dynamic | barrier | 4.00 | 9.00 | 8.00 | 7.00 | ~6.00 | 5.00 | 4.00 |'
expect '| 8 | 1100 | dynamic | barrier | 4.00 | 5.00 | 16.00 | 3.00 | ~2.00 | 1.00 | 0.00 |'
expect '| 8 | never | never | 10, 1100 |'

# A wrong variant is never the best, a missing reading is never zero, and a torn line loses nothing else.
echo '1,torn' >>"$scratch/a folder/times.csv"
run_study 1 "${small[@]}" cavity energy
expect '### heat block=16x8'
expect 'not a whole row'
expect '| 4 | 10 | dynamic | cooperative | 5.00 | 4.00 | 3.00 | 2.00 | ~1.00 | 0.00 | wrong |'
expect '### Power: heat block=16x8, Card, made up, n=8 steps=1000'
expect '| dynamic | 7.00 | -12.5% | 300.0 | +50.0% | 1.5 | 40.0 |'
expect '| cooperative | 5.00 | -37.5% | unavailable |  | unavailable | unavailable |'
expect '| barrier | wrong |'

# The whole study names only what exists, and has the paper's points.
DRY=1 run_study 2 --program "$scratch/program" --out "$scratch/dry"
expect 'nothing was measured'
cp "$scratch/dry/log" "$scratch/out"
for point in 'kernel=shared n=64 steps=5000 block=16x8' 'n=4096 steps=1100 re=100' 'n=128 steps=10000 diffusion'; do
  expect "$point"
done

run_study 2 --program "$REAL" --out "$scratch/real" empty
expect $'GPU\nwithout CUDA'
run_study 2 "${small[@]}" --steps 0
expect "'0' is not a list of positive integers"
run_study 2 "${small[@]}" heap
expect "unknown part 'heap'"
run_study 2 "${small[@]}" --n
expect '--n needs a value'
