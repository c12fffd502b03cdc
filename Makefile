# `make help` lists the targets and settings.

BUILD   ?= build
PREFIX  ?= /usr/local
CFLAGS  ?= -O3 -g
NVCC    ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
ARCH    ?= all
ISAL    ?= $(shell pkg-config --exists libisal 2>/dev/null && echo yes)
HTSLIB  ?= -lhts -lz

TOOLCHAIN ?= $(BUILD)/toolchain

FUZZ         ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 180

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all help deps demo test test-gpu fuzz bench lint lint-code format install dist clean programs test-programs tarball FORCE

include scripts/build.mk
include scripts/dist.mk

# Sub-makes look for the compiler and libraries afresh, after `deps` has installed them. They use every core
# unless -j says otherwise. A recipe line that starts one needs its +, or make keeps the job slots from it.
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))
GOALS := all demo test test-gpu fuzz bench lint lint-code install dist
$(GOALS): | $(filter deps,$(MAKECMDGOALS))

# Goals take turns, since their sub-makes build the same files. Each sub-make still runs in parallel.
ifneq ($(filter $(GOALS) clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

all: ## Build build/wfagpu and the C library
	@$(if $(NVCC),,echo "nvcc was not found: building the CPU back end only.")
	+@$(SUBMAKE) programs

deps: ## Install what is missing (with apt or dnf), or print what to install
	@scripts/install-deps $(or $(filter demo test test-gpu fuzz bench lint format install dist,$(MAKECMDGOALS:-code=)),build)

demo: all ## Map the sample in data/
	$(BUILD)/wfagpu align -o $(BUILD)/demo.sam data/lambda.fa.gz data/lambda_1.fq.gz data/lambda_2.fq.gz
	@head -n 5 $(BUILD)/demo.sam | cut -f 1-9

# -g1 gives the sanitizers their line numbers, and compiles the kernels much faster than -g.
test: ## Run the tests on the CPU: in the product, in a checked build under ASan and UBSan, and under TSan
	+@$(SUBMAKE) test-programs $(BUILD)/portable-wfagpu
	+@$(SUBMAKE) test-programs BUILD=$(BUILD)/checked CHECKED=yes SANITIZE=yes NVCC= ISAL= CFLAGS=-g1
	+@$(SUBMAKE) test-programs BUILD=$(BUILD)/tsan SANITIZE=thread NVCC= ISAL= CFLAGS=-g1
	@tests/run $(BUILD)

test-gpu: ## Run the tests on the GPU: against the CPU, in a checked build, and under compute-sanitizer
	+@$(SUBMAKE) test-programs
	+@$(SUBMAKE) test-programs BUILD=$(BUILD)/checked-gpu CHECKED=yes
	@tests/run-gpu $(BUILD)

fuzz: ## Fuzz each parser for FUZZ_SECONDS (default: 180), under ASan and UBSan
	+@$(SUBMAKE) programs BUILD=$(BUILD)/cpu NVCC=
	+@$(SUBMAKE) $(FUZZ:%=$(BUILD)/fuzz/%_fuzz) BUILD=$(BUILD)/fuzz CC=clang CHECKED=yes SANITIZE=yes NVCC= \
	    CFLAGS="-g -fsanitize=fuzzer-no-link -DHTS_ALLOW_UNALIGNED=0"
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ)

bench: ## Measure accuracy and speed beside the peers on PATH; bench/settings.sh lists the settings
	+@$(SUBMAKE) programs $(TOOLS) >&2
	@BUILD=$(BUILD) bench/run $(PARTS)

lint-code:
	@scripts/lint $(CPPFLAGS_ALL)

lint: lint-code ## Check format, lint, and compile with warnings as errors
	+@$(SUBMAKE) test-programs BUILD=$(BUILD)/lint WERROR=yes ARCH=75
	+@$(SUBMAKE) programs BUILD=$(BUILD)/lint-checked WERROR=yes CHECKED=yes NVCC= ISAL= CFLAGS=-O1

format: ## Reformat the code
	@scripts/lint --format

install: all ## Copy the program, the library, the manual and the workflow to PREFIX
	@scripts/install $(BUILD) "$(DESTDIR)$(PREFIX)"

dist: ## Pack what install copies into a tarball in build/, which needs only glibc 2.28
	@$(if $(TOOLCHAIN),scripts/dist-toolchain $(DIST_TOOLS) $(DIST_GLIBC))
	+@$(SUBMAKE) tarball TARBALL_FOLDER=$(BUILD) $(if $(TOOLCHAIN),$(DIST_SETTINGS))

clean: ## Remove what was built
	rm -rf $(BUILD)

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo "  ARCH=90       Build for one GPU architecture (default: sm_75 and later, plus PTX)"
	@echo "  NVCC=         Build the CPU back end only"
	@echo "  PREFIX=DIR    Where to install (default: /usr/local); DESTDIR works too"
	@echo "  TOOLCHAIN=DIR Where dist keeps its compilers (default: build/toolchain); empty for this machine's"
	@echo "  CHECKED=yes   Test every kernel's memory accesses"
