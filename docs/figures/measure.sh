#!/usr/bin/env bash
# Takes the records behind the manual's figures. It needs a Hopper card and some twelve minutes; called again, it goes
# on where it was stopped.
#
# usage: docs/figures/measure.sh PROGRAM FILE.jsonl
set -euo pipefail
usage='usage: docs/figures/measure.sh PROGRAM FILE.jsonl'
program=${1:?$usage}
out=${2:?$usage}

run() { "$program" run "$@" --resume --out "$out"; }

run --size large --variant '[!m]*,mpi-cuda'

run gemm --size large --precision f64 --variant 'cu*,mpi-cuda'
run gemm --size large --precision bf16 --variant 'cuda-[89]-*,cuda-1[012]-*,cublas'
run spmv --size large --set matrix=kronecker --variant 'cuda-[79]-*,cusparse,mpi-cuda'
run bfs sssp --size large --set graph=grid --variant omp,cuda-7-local,cuda-6-run-ahead
run fft --set shape=512x512x512 --set batch=1 --variant 'cuda-10-*,cufft'
run fft --set shape=1048576 --set batch=128 --variant 'cuda-10-*,cufft'
run fft --set shape=32768 --set batch=4096 --variant 'cuda-10-*,cufft'
run fft --set shape=1009 --set batch=133020 --variant 'cuda-10-*,cufft'

run pnorm --size small
run pnorm --size small --precision f64 --variant cuda-9-tuned,cuda-11-fused
run pnorm --set k=8000 --precision f32,f64 --variant cuda-9-tuned,cuda-10-constant
run gravity barnes_hut --set steps=1 --set n=16384,32768,40960,49152,65536,131072 --variant cuda-5-symmetric,cuda-4-lists
