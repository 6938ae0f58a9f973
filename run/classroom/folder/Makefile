# make test       check your code on awkward sizes, smallest first
# make bench      time it on the cases that earn speed marks
# make profile    see where the time goes
#
# guide.md explains these, and the variables: TRACK, CASE, SEED, WITH, FLAGS, ARCH, RANKS and MPIRUN.

include harness/lab.mk

NVCC ?= nvcc
MPICXX ?= mpicxx
MPIRUN ?= mpirun
NCU ?= ncu

# Sites set names like these for other ends, so only make's command line may set them here.
LIMIT = 60
CASE =
WITH =
FLAGS =
RANKS =

CORES := $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
JOBS ?= $(shell echo $$(($(CORES) < 8 ? $(CORES) : 8)))
MAKEFLAGS += --no-builtin-rules --no-print-directory

ifndef TRACK
TRACK := $(firstword $(if $(shell command -v $(NVCC)),$(TRACKS),$(filter-out cuda,$(TRACKS)) $(TRACKS)))
endif
ifeq ($(filter $(TRACK),$(TRACKS)),)
$(error this lab has no track '$(TRACK)'; it has: $(TRACKS))
endif

SOURCE = $(LAB).$(if $(filter cuda,$(TRACK)),cu,cpp)
OUT = build/$(TRACK)
TESTS := $(if $(CASE),'$(CASE)',$(TEST_CASES))
TIMED := $(if $(CASE),'$(CASE)',$(TIMED_CASES_$(TRACK)))
export SEED

# ---- How your file is compiled. The grader does the same, without FLAGS.

ifeq ($(TRACK),cuda)
# The environment's ARCH often names the processor.
ifeq ($(filter 7% 8% 9% 10% 11% 12%,$(ARCH)),)
ARCH := $(or $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
                     grep -m1 -E '^[0-9]+[.][0-9]$$' | tr -d .),75)
endif
CUDA := $(NVCC) -ccbin $(CXX) -std=c++20 -arch=sm_$(ARCH)
COMPILE := $(CUDA) -O3 -lineinfo -Xcompiler=-Wall
LINK := $(CUDA) -Xcompiler=-fopenmp
SIDE := build/device-$(ARCH).o
else
NATIVE := $(shell $(CXX) -march=native -E -x c++ /dev/null >/dev/null 2>&1 && echo -march=native)
HOST := $(if $(filter mpi,$(TRACK)),$(MPICXX) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX,$(CXX))
COMPILE := $(HOST) -std=c++20 -O3 -g $(NATIVE) -fopenmp -ffp-contract=fast -fno-math-errno -Wall
LINK := $(HOST) -fopenmp
SIDE := build/no_device.o build/host.o
endif

# Your file is compiled again when the flags change, or the kind of processor.
STAMP := $(OUT)/flags-$(firstword $(shell (echo '$(SOURCE) $(COMPILE) $(FLAGS)'; \
                                   $(CXX) $(NATIVE) -dM -E -x c++ /dev/null | sort) | cksum))
SHARED := build/core.o build/inputs.o $(PROBLEM:%=build/%.o)
HARNESS := $(SHARED) $(SIDE) build/worker.o build/$(if $(filter mpi,$(TRACK)),ranks,one_rank).o

.PHONY: all programs harness test bench profile clean
.DELETE_ON_ERROR:

# Files are compiled in parallel, but `make test bench` runs one after the other.
all:
	@$(MAKE) -j$(JOBS) programs
programs: build/judge $(OUT)/worker
	@:
harness: build/judge $(HARNESS)

$(STAMP):
	@mkdir -p $(OUT) && rm -f $(OUT)/flags-* && touch $@

$(OUT)/student.o: $(SOURCE) lab.hpp $(STAMP)
	$(COMPILE) $(FLAGS) -I. -MD -MF $(OUT)/student.d -c $(SOURCE) -o $@

$(OUT)/worker: $(OUT)/student.o $(HARNESS)
	@$(LINK) $(FLAGS) $^ -ldl -o $@

# ---- The harness. It is compiled once, and you need not read it.

HARNESS_FLAGS := -std=c++20 -fopenmp -ffp-contract=off -fno-math-errno -w -I. -Iharness
CCACHE ?= $(shell command -v ccache)
LEVEL = -O2
build/core.o build/worker.o build/judge.o build/ranks.o build/one_rank.o: LEVEL = -O1
build/ranks.o: HARNESS_CXX = $(HOST)

build/%.o: harness/%.cpp
	@mkdir -p $(@D) && echo "compiling the harness: $(*F)"
	@$(CCACHE) $(or $(HARNESS_CXX),$(CXX)) $(HARNESS_FLAGS) $(LEVEL) -c $< -o $@

build/device-$(ARCH).o: harness/device.cu
	@mkdir -p $(@D) && echo "compiling the harness: device"
	@$(CCACHE) $(CUDA) -O2 --expt-relaxed-constexpr -Iharness -c $< -o $@

build/judge: build/judge.o build/no_device.o $(SHARED)
	@$(CXX) -fopenmp $^ -ldl -o $@

# ---- Running

JUDGE = build/judge $(1) --precision $(PRECISION) --seconds $(LIMIT)
DWARFBENCH ?= $(shell command -v dwarfbench)

ifeq ($(TRACK),mpi)
export OMP_NUM_THREADS = 1
export OMPI_MCA_rmaps_base_oversubscribe = 1
export PRTE_MCA_rmaps_default_mapping_policy = :oversubscribe
LAUNCH = $(MPIRUN) -n $(or $(RANKS),$(TIMED_RANKS))

test: all
	@for ranks in $(or $(RANKS),$(TEST_RANKS)); do $(call JUDGE,test) --label "RANKS=$$ranks" $(TESTS) -- \
	  $(MPIRUN) -n $$ranks $(WITH) $(OUT)/worker || exit; done
	@echo "All tests pass."
else
test: all
	@$(call JUDGE,test) $(TESTS) -- $(WITH) $(OUT)/worker
	@echo "All tests pass."
endif

bench: all
	@$(call JUDGE,bench) --label yours $(TIMED) -- $(LAUNCH) $(WITH) $(OUT)/worker
	@for rung in $(if $(DWARFBENCH),$(RUNGS_$(TRACK))); do $(call JUDGE,bench) --label $$rung $(TIMED) \
	  $(if $(filter cuda,$(TRACK)),--rungs $$rung) -- $(LAUNCH) $(DWARFBENCH) --serve-judge $(WORKLOAD) $$rung || :; done

profile: LIMIT = 3600
profile: all
ifeq ($(TRACK),cuda)
	@set -- $(TIMED); $(call JUDGE,once) "$$1" -- $(NCU) $(NCU_FLAGS) --set full --import-source yes \
	  --launch-count 8 --nvtx --nvtx-include lab/ -f -o $(LAB) $(OUT)/worker
	@$(NCU) --import $(LAB).ncu-rep --page details > $(LAB)-profile.txt
	@echo "Read $(LAB)-profile.txt, or open $(LAB).ncu-rep in Nsight Compute."
else
	@echo "Loops that the compiler vectorized:"
	@$(COMPILE) $(FLAGS) -I. -c $(SOURCE) -o /dev/null \
	  $$($(CXX) --version | grep -q clang && echo -Rpass=loop-vectorize || echo -fopt-info-vec-optimized) 2>&1 | \
	  grep -E 'loop vectorized|vectorized loop' | sort -u | grep . || echo "none"
	@n=1; while :; do $(if $(LAUNCH),,OMP_NUM_THREADS=$$n) $(call JUDGE,bench) \
	  --label "$(if $(LAUNCH),ranks,threads)=$$n" $(TIMED) -- $(if $(LAUNCH),$(MPIRUN) -n $$n) $(OUT)/worker || exit; \
	  most=$(or $(RANKS),$(CORES)); [ $$n -lt $$most ] || break; n=$$((2 * n < most ? 2 * n : most)); done
endif

clean:
	rm -rf build
