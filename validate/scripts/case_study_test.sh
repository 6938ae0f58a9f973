#!/usr/bin/env bash
# Tests run/case_study.sh with the real program on the CPU, and with a stand-in that makes up GPU times.
# usage: case_study_test.sh PROGRAM
set -euo pipefail

top=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# study STATUS ARGUMENT...: runs the script, and keeps what it prints with single spaces.
study() {
  local status=0
  "$top/run/case_study.sh" "${@:2}" >"$scratch/raw" 2>&1 || status=$?
  sed -E 's/ +/ /g; s/^ //' "$scratch/raw" >"$scratch/out"
  ((status == $1)) || { cat "$scratch/raw" && echo "status $status, not $1, for ${*:2}" && exit 1; }
}
expect() {
  for line in "$@"; do
    grep -qxE "$line" "$scratch/out" || { cat "$scratch/raw" && echo "missing: $line" && exit 1; }
  done
}

# Without a GPU, the CPU is measured and nothing else is claimed.
CUDA_VISIBLE_DEVICES='' study 0 --program "$1" --precision f32 --out "$scratch/all.csv" 32000 100
expect 'omp 5 1.00 - [0-9.e-]+ 1.00 -( noisy)?' 'cuda-9-tuned 0.31 16.13 1.03 - - - skipped' \
  'The findings cannot be compared.*' 'n = 128, k = 100, f32' 'cuda-9-tuned - - - - - - skipped' '.*GPU variants are skipped.*'
[[ $(grep -c '^format,' "$scratch/all.csv") -eq 1 && $(grep -c ',pnorm,omp,' "$scratch/all.csv") -eq 2 ]]

cat >"$scratch/program" <<'PROGRAM'
#!/usr/bin/env bash
cat >"${*: -1}" <<CSV
variant,status,run_s,noisy
omp,ok,0.008,false
cuda-1-a,ok,0.064,false
cuda-2-a,ok,0.032,true
cuda-3-a,ok,0.016,false
cuda-4-a,ok,0.020,false
cuda-5-a,${FIFTH:-ok},0.002,false
cuda-6-a,ok,0.001,false
cuda-7-a,ok,0.001,false
cuda-8-a,ok,0.0005,false
cuda-9-a,ok,0.0004,false
cuda-10-a,skipped,,
cuda-11-a,ok,1e-04,false
cublas,ok,0.0002,false
CSV
[[ -z ${FIFTH:-} ]]
PROGRAM
chmod +x "$scratch/program"

study 0 --program "$scratch/program"
expect 'cuda-2-a 3.35 1.49 9.56 32 0.25 2.00 noisy' 'cuda-11-a - - - 0.1 80.00 4.00' 'cublas - - - 0.2 40.00 -' \
  'versions no faster than the one before none 4,7' 'the version with the largest step 2 5' \
  'the first version ahead of the CPU 2 5' 'the first version ahead of the CPU 3 5' \
  'the gain from version 2 to version 8 10.47 64.00' 'the gain from version 8 to version 9 1.02 1.25' \
  'n = 128, k = 8000, f64'

# The page and the script give the same figures for the paper.
rows=0
while IFS='|' read -r _ version _ _ small _ large _; do
  expect "cuda-${version// /}-a$small.*" "cuda-${version// /}-a$large.*"
  rows=$((rows + 1))
done < <(grep -E '^\| [1-9] \|' "$top/docs/case-study.md" | tr -d '()')
((rows == 9))

FIFTH=wrong study 1 --program "$scratch/program" 32000
expect 'cuda-5-a 0.89 5.62 2.09 - - - wrong' 'The findings cannot be compared.*'

study 2 --program "$1" 32k && expect ".*K must be a positive integer, not '32k'"
study 2 --program "$1" --precision f16 && expect ".*--precision must be .*'f16'"
study 2 --program "$1" --out "$scratch/no/such.csv" && expect '.*such.csv cannot be written'
study 2 --program "$scratch/none" && expect '.*none is no program.*'
study 2 --out && expect '.*--out needs a value'
