# A thin front to CMake.
#
#   make          build build/dwarfbench
#   make bench    build it, run the suite, and write the report; ARGS go to `dwarfbench run`
#   make test     build and run the tests; ARGS go to ctest
#   make package  write build/dwarfbench-VERSION-SYSTEM.tar.gz, which can be unpacked anywhere
#   make readme   write the README's table and figure again, from the file that RESULTS names
#   make figures  the same, and the manual's tables, from docs/results.jsonl
#
# CMAKE_ARGS go to the configure step, as in CMAKE_ARGS=-DCMAKE_CUDA_ARCHITECTURES=80.

BUILD ?= build
RESULTS ?= docs/results.jsonl
JOBS ?= $(shell n=$$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN); echo $$((n < 16 ? n : 16)))
MAKEFLAGS += --no-print-directory

# What run/setup.sh installed with conda, if anything, comes before the system's.
WITH_ENV = if [ -d .env ]; then export PATH="$(CURDIR)/.env/bin:$$PATH" \
  CMAKE_PREFIX_PATH="$(CURDIR)/.env$${CMAKE_PREFIX_PATH:+:$$CMAKE_PREFIX_PATH}"; fi;
CONFIGURE = $(WITH_ENV) cmake -S . -B $(BUILD) $(CMAKE_ARGS)
COMPILE = $(WITH_ENV) cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all bench figures package readme test samples clean
.NOTPARALLEL:

all: $(BUILD)/setup-program.done
	@$(CONFIGURE)
	@$(COMPILE) --target dwarfbench

# The status is the run's: a failed row still gets its report, and a report that cannot be drawn fails nothing.
bench: all
	@mkdir -p results
	@stem=results/bench-$$(date +%Y%m%d-%H%M%S); status=0; \
	  $(BUILD)/dwarfbench run --out $$stem.jsonl $(ARGS) || status=$$?; \
	  if [ -s $$stem.jsonl ]; then $(BUILD)/dwarfbench report $$stem.jsonl -o $$stem.html || \
	    echo "There is no report. The results are in $$stem.jsonl." >&2; fi; \
	  exit $$status

package: all
	@$(WITH_ENV) cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

readme: all
	$(BUILD)/dwarfbench report $(RESULTS) --readme README.md

figures: readme
	$(BUILD)/dwarfbench explain --page docs/techniques.md
	python3 -B docs/figures/tables.py

test: $(BUILD)/setup-tests.done
	@$(CONFIGURE) -DDWARFBENCH_TESTS=ON
	@$(COMPILE)
	@$(WITH_ENV) ctest --test-dir $(BUILD) --output-on-failure --no-tests=error $(ARGS)

# Writes inputs/samples again: each workload's `tiny` input.
samples: all
	for folder in dwarfs/*/*/; do name=$$(basename $$folder); \
	  $(BUILD)/dwarfbench generate $$name --size tiny -o inputs/samples/$$name.h5 || exit; done

clean:
	rm -rf $(BUILD)

$(BUILD)/setup-%.done: run/setup.sh
	@run/setup.sh $*
	@mkdir -p $(BUILD) && touch $@
