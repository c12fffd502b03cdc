# The rules that compile and link one variant of the programs into $(BUILD). The Makefile includes this.

WARNINGS := -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

# Kernels count bits, and host loops need byte shuffles. Every x86 CPU since 2009 has both.
MACHINE := $(if $(filter x86_64,$(shell uname -m)),-mpopcnt -msse4.2)

CPPFLAGS_ALL := -I. -Isrc -Iinclude -D_GNU_SOURCE $(if $(CHECKED),-DWFAGPU_CHECKED) $(if $(NVCC),-DWFAGPU_CUDA) $(CPPFLAGS)
CFLAGS_ALL := -std=c11 -pthread $(WARNINGS) $(MACHINE) $(CFLAGS) $(SANITIZERS)
LIBS := $(HTSLIB) $(if $(ISAL),-lisal) -lm

# Of each pair of alternatives, the one that this variant does without.
UNUSED := src/device/$(if $(CHECKED),one_lane,many_lanes).c src/io/inflater_$(if $(ISAL),zlib,isal).c \
          src/device/$(if $(NVCC),no_cuda,cuda).c

objects_of = $(patsubst %,$(BUILD)/objects/%.o,$(filter-out $(UNUSED),$(1)))
CORE := $(call objects_of,$(filter-out src/cli/%,$(wildcard src/*/*.c)))
CLI := $(call objects_of,$(wildcard src/cli/*.c))
TESTS := $(call objects_of,$(wildcard tests/unit/*.c))

ifneq ($(NVCC),)
# One build for each major architecture that this nvcc knows, and PTX for those that it does not.
ARCHS := $(if $(filter all,$(ARCH)),$(filter 75 80 90 100 120,$(subst sm_,,$(shell $(NVCC) --list-gpu-code))),$(ARCH:sm_%=%))
GENCODE := $(foreach arch,$(ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
           -gencode arch=compute_$(lastword $(ARCHS)),code=compute_$(lastword $(ARCHS))
NVCCFLAGS_ALL := -std=c++17 -O3 -lineinfo --threads 0 $(GENCODE) -Xcompiler -Wall,-Wextra \
                 $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
CUDA_HOME ?= $(dir $(realpath $(NVCC)))..
CPPFLAGS_ALL += -isystem $(CUDA_HOME)/include
CORE += $(BUILD)/objects/src/device/cub.cu.gpu.o $(BUILD)/objects/src/device/entries.c.gpu.o
TESTS += $(BUILD)/objects/tests/unit/entries.c.gpu.o
LIBS += -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -lstdc++ -ldl -lrt
endif

TOOLS := $(patsubst bench/%.c,$(BUILD)/%,$(wildcard bench/*-*.c))

programs: $(BUILD)/wfagpu
	@:

test-programs: $(BUILD)/wfagpu $(BUILD)/unit-tests $(if $(CHECKED),,$(TOOLS))
	@:

$(BUILD)/wfagpu: $(CLI)
$(BUILD)/unit-tests: $(TESTS)
$(BUILD)/wfagpu $(BUILD)/unit-tests: $(CORE)
	@echo "  link  $@"
	@$(CC) $(CFLAGS_ALL) $(LDFLAGS) -o $@ $^ $(LIBS)

$(TOOLS): $(BUILD)/%: bench/%.c $(filter-out $(wildcard bench/*-*.c),$(wildcard bench/*.[ch]))
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -O2 -fopenmp $(WARNINGS) -o $@ $(filter %.c,$^) -lm

$(BUILD)/objects/%.gpu.o: % $(BUILD)/settings
	@echo "  nvcc  $<"
	@mkdir -p $(@D)
	@$(NVCC) -x cu $(CPPFLAGS_ALL) $(NVCCFLAGS_ALL) -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

$(BUILD)/objects/%.c.o: %.c $(BUILD)/settings
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS_ALL) $(CFLAGS_ALL) -MMD -MP -c -o $@ $<

# Rewritten only when a setting changes, which then rebuilds everything.
SETTINGS := $(CC) $(CPPFLAGS_ALL) $(CFLAGS_ALL) $(NVCC) $(NVCCFLAGS_ALL) $(LDFLAGS) $(LIBS)
$(BUILD)/settings: FORCE
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' > $@

-include $(patsubst %.o,%.d,$(CORE) $(CLI) $(TESTS))
