# shellcheck shell=bash
# Starting ranks with srun, Open MPI's mpirun or MPICH's mpiexec. Sourced after common.sh.

# An MPI that setup.sh has installed comes first, as it did in the build.
[[ ! -x ${here:?}/../.env/bin/mpirun ]] || PATH=$here/../.env/bin:$PATH

# A step would inherit the batch job's shape through these, and each step here has its own.
forget_job_shape() {
  unset SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_NTASKS_PER_SOCKET SLURM_NTASKS_PER_GPU \
    SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_DISTRIBUTION
}

# use_launcher COMMAND: sets $launcher to its words, and $launcher_kind to srun, openmpi, hydra, intel or other.
use_launcher() {
  if [[ -f $1 ]]; then launcher=("$1"); else read -r -a launcher <<<"$1"; fi
  has "${launcher[0]}" || fail "the launcher '${launcher[0]}' was not found: load the MPI module, or use --launcher"
  time_limiter=$(type -P timeout || type -P gtimeout) || fail "the command 'timeout', of GNU coreutils, was not found"
  launcher_kind=other
  if [[ $(basename "${launcher[0]}") == srun ]]; then
    launcher_kind=srun
  else
    case $("${launcher[0]}" --version 2>&1 </dev/null) in
      *'Open MPI'* | *OpenRTE*) launcher_kind=openmpi ;;
      *'Intel(R) MPI'*) launcher_kind=intel ;;
      *HYDRA*) launcher_kind=hydra ;;
    esac
  fi
}

# Whether the launcher's own words hold any of these.
launcher_says() {
  local part
  for part in "$@"; do [[ "${launcher[*]:1}" != *"$part"* ]] || return 0; done
  return 1
}

# Open MPI gives ranks on other hosts only the variables that it is told to.
start_launch() {
  local name
  launch=("${launcher[@]}")
  [[ $launcher_kind == openmpi && -z $OMPI_MCA_mca_base_env_list ]] || return 0
  for name in $(compgen -e); do
    case $name in LD_LIBRARY_PATH | OMP_* | OPENBLAS_* | HDF5_* | DWARFBENCH_*) launch+=(-x "$name") ;; esac
  done
}

# launch_on_host HOST RANKS: sets $launch to the words that start independent, unbound ranks there.
launch_on_host() {
  start_launch
  case $launcher_kind in
    srun)
      launcher_says --mpi || launch+=(--mpi=none)
      launcher_says --cpu-bind || launch+=(--cpu-bind=none)
      launch+=(--kill-on-bad-exit=0 --wait=0 --nodes=1 --nodelist="$1" --ntasks="$2")
      ;;
    openmpi)
      launcher_says -bind-to || launch+=(--bind-to none)
      launch+=(--host "$1:$2" --oversubscribe -n "$2")
      ;;
    *) launch+=(-host "$1" -n "$2") ;;
  esac
}

# launch_ranks RANKS PER_NODE THREADS CORES: sets $launch to the words that start one MPI job. It fills a node
# before it uses the next, and gives each rank cores of its own if the node's CORES are enough.
launch_ranks() {
  local ranks=$1 per_node=$(($1 < $2 ? $1 : $2)) threads=$3
  local fits=$((per_node * threads <= $4))
  start_launch
  case $launcher_kind in
    srun)
      launch+=(--kill-on-bad-exit=1 --nodes=$(((ranks + per_node - 1) / per_node)) --ntasks="$ranks")
      launch+=(--ntasks-per-node="$per_node" --cpus-per-task="$threads")
      ((!fits)) || launcher_says --cpu-bind --hint --threads-per-core || launch+=(--threads-per-core=1)
      ;;
    openmpi)
      if launcher_says -bind-to -map-by -rankfile -npernode; then
        :
      elif ((fits)); then
        launch+=(--map-by "ppr:$per_node:node:PE=$threads" --oversubscribe --bind-to core)
      else
        launch+=(--map-by "ppr:$per_node:node" --oversubscribe --bind-to none)
      fi
      launch+=(-n "$ranks")
      ;;
    hydra)
      launcher_says -ppn || launch+=(-ppn "$per_node")
      ((!fits)) || launcher_says -bind-to || launch+=(-bind-to "core:$threads")
      launch+=(-n "$ranks")
      ;;
    intel) launch+=(-ppn "$per_node" -n "$ranks") ;; # which pins by itself
    *) launch+=(-n "$ranks") ;;
  esac
}

# The physical cores among the CPUs that this process may use. It needs no other function, so it can be sent to a node.
usable_cores() {
  local allowed
  allowed=$(awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/self/status 2>/dev/null)
  awk -v allowed="$allowed" -v online="$(getconf _NPROCESSORS_ONLN)" 'BEGIN {
    for (i = split(allowed, ranges, ","); i > 0; i--) {
      last = split(ranges[i], ends, "-")
      for (cpu = ends[1] + 0; cpu <= ends[last] + 0; cpu++) {
        file = "/sys/devices/system/cpu/cpu" cpu "/topology/thread_siblings_list"
        if ((getline core <file) > 0 && !seen[core]++) cores++
        close(file)
      }
    }
    print cores ? cores : online
  }'
}

# The hosts of the batch job, a line each; nothing outside one.
job_hosts() {
  if [[ -n $SLURM_JOB_ID && -n $SLURM_JOB_NODELIST ]]; then
    scontrol show hostnames "$SLURM_JOB_NODELIST"
  elif [[ -r $PBS_NODEFILE ]]; then
    awk 'NF && !seen[$1]++ { print $1 }' "$PBS_NODEFILE"
  fi
}

# within SECONDS COMMAND...: its status, or 124 or 137 if it had to be stopped. 0 seconds is no limit.
within() {
  "$time_limiter" --foreground --kill-after=20 "$@" </dev/null &
  wait $!
}

# Makes a signal to this shell, or this subshell, end what it has started.
pass_signals_on() {
  trap 'stop_jobs 129' HUP
  trap 'stop_jobs 130' INT
  trap 'stop_jobs 143' TERM
}

stop_jobs() {
  trap '' HUP INT TERM
  local job
  for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
  wait
  exit "$1"
}
