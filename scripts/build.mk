# The rules that compile and link one variant of the programs into $(BUILD). The Makefile includes this file.

WARNINGS := -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)

# SANITIZE=yes means ASan and UBSan. SANITIZE=thread means TSan, which cannot share a build with ASan.
SANITIZER_KINDS := $(if $(filter thread,$(SANITIZE)),thread,address undefined)
SANITIZERS := $(if $(SANITIZE),-O1 $(SANITIZER_KINDS:%=-fsanitize=%) -fno-sanitize-recover=all)

# Kernels need POPCNT, and host loops need byte shuffles. Every x86-64-v2 CPU has both.
MACHINE := $(if $(filter x86_64,$(shell uname -m)),-mpopcnt -msse4.2)

CPPFLAGS_ALL := -I. -Isrc -Iinclude -D_GNU_SOURCE $(if $(CHECKED),-DWFAGPU_CHECKED) $(if $(NVCC),-DWFAGPU_CUDA) $(CPPFLAGS)
CFLAGS_ALL := -std=c11 -pthread -fPIC -fno-semantic-interposition $(WARNINGS) $(MACHINE) $(CFLAGS) $(SANITIZERS)

# The sources that this variant leaves out: one of each pair of alternatives, and the failing system calls
# under a sanitizer, which replaces those calls itself.
UNUSED := src/device/$(if $(CHECKED),one_lane,many_lanes).c src/io/compress/codec_$(if $(ISAL),zlib,isal).c \
          src/device/$(if $(NVCC),no_cuda,cuda).c $(if $(SANITIZE),tests/faults/system_calls.c)

objects_of = $(patsubst %,$(BUILD)/objects/%.o,$(filter-out $(UNUSED),$(1)))
objects_in = $(call objects_of,$(wildcard $(1:%=%/*.c) $(1:%=%/*/*.c)))

# The engines, with all that they need. They link without htslib and the compression libraries.
ENGINES := $(filter-out %/reference_path.c.o,$(call objects_in,src/base src/device src/engine src/library src/pipeline))
# What the library needs besides, to read a reference from a file.
READERS := $(call objects_in,src/io) \
           $(call objects_of,src/library/reference_path.c $(wildcard $(addprefix src/commands/align/,reference_*.c *_index.c joined_contigs.c)))
CORE = $(ENGINES) $(sort $(READERS) $(call objects_in,src/commands src/metrics src/rna src/sort))
CLI := $(call objects_in,src/cli)
UNIT_TESTS := $(call objects_in,tests/unit) $(call objects_of,tests/engine/brute_force.c)
ENGINE_TESTS := $(call objects_in,tests/engine) $(call objects_of,tests/unit/main.c)
FAULTS := $(call objects_in,tests/faults)
FUZZING := $(call objects_in,tests/fuzz)
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))

ifneq ($(NVCC),)
# Kernels get machine code for each major architecture that this nvcc knows, and PTX for later ones.
ARCHS := $(if $(filter all,$(ARCH)),$(filter 75 80 90 100 120,$(subst sm_,,$(shell $(NVCC) --list-gpu-code))),$(ARCH:sm_%=%))
GENCODE := $(foreach arch,$(ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
           -gencode arch=compute_$(lastword $(ARCHS)),code=compute_$(lastword $(ARCHS))
NVCCFLAGS_ALL := -std=c++17 -O3 -lineinfo --threads 0 $(GENCODE) -Xcompiler -fPIC,-fno-gnu-unique,-Wall,-Wextra \
                 $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
# nvcc says where its own headers and libraries are. With -isystem, /usr/include would come before the C++
# library's headers and break them, and Debian's toolkit is there.
CUDA_FOLDERS := $(subst ",,$(shell $(NVCC) --dryrun -E -x cu /dev/null 2>&1 | sed -En 's/^.. (INCLUDES|LIBRARIES)=//p'))
cuda_folders = $(realpath $(patsubst $(1)%,%,$(filter $(1)%,$(CUDA_FOLDERS))))
CPPFLAGS_ALL += $(addprefix -isystem ,$(filter-out /usr/include,$(call cuda_folders,-I)))
ENGINES += $(patsubst %,$(BUILD)/objects/%.gpu.o,src/device/cub.cu $(wildcard src/engine/*/*_entries.c src/engine/*/*_loops.cu))
ENGINES += $(BUILD)/objects/src/engine/loops.linked.o
ENGINE_TESTS += $(patsubst %,$(BUILD)/objects/%.gpu.o,$(wildcard tests/engine/*entries.c))
CUDA_LIBS := $(addprefix -L,$(filter-out %/stubs,$(call cuda_folders,-L)))
ENGINE_LIBS := $(CUDA_LIBS) -lcudadevrt -lcudart_static -lstdc++ -ldl -lrt
endif

ENGINE_LIBS += -lm -pthread
FILE_LIBS := $(HTSLIB) -lzstd -lbz2 -llzma $(if $(ISAL),-lisal)
LIBS := $(FILE_LIBS) $(ENGINE_LIBS)

TOOLS := $(patsubst bench/%.c,$(BUILD)/%,$(wildcard bench/*-*.c))

programs: $(BUILD)/wfagpu $(BUILD)/libwfagpu.a $(BUILD)/libwfagpu.so $(BUILD)/wfagpu.pc
	@:

test-programs: programs $(BUILD)/unit-tests $(BUILD)/engine-tests \
               $(if $(CHECKED),,$(BUILD)/faulty-wfagpu) $(if $(CHECKED)$(SANITIZE),,$(TOOLS))
	@:

$(BUILD)/wfagpu: $(CLI)
$(BUILD)/unit-tests: $(UNIT_TESTS)
$(BUILD)/wfagpu $(BUILD)/unit-tests $(FUZZERS): $(CORE)
$(BUILD)/faulty-wfagpu: $(FAULTS) $(CLI) $(filter-out %cuda.c.o,$(CORE))
$(FUZZERS): $(BUILD)/%: $(call objects_of,tests/fuzz/%.c tests/fuzz/fuzz.c) $(filter-out %/main.c.o,$(CLI))
$(BUILD)/faulty-wfagpu: LINKING := -Wl,--wrap=main
$(BUILD)/faulty-wfagpu: LIBS += -ldl
$(FUZZERS): LINKING := -fsanitize=fuzzer
$(BUILD)/command_line_fuzz: LINKING += -Wl,--wrap=output_open
$(BUILD)/wfagpu $(BUILD)/unit-tests $(BUILD)/faulty-wfagpu $(FUZZERS):
	@echo "  link  $@"
	@$(CC) $(CFLAGS_ALL) $(LINKING) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/engine-tests: $(ENGINE_TESTS) $(ENGINES)
	@echo "  link  $@"
	@$(CC) $(CFLAGS_ALL) $(LDFLAGS) -o $@ $^ $(ENGINE_LIBS)

include scripts/library.mk

# The program for `make dist`. Only glibc and ISA-L, of which Debian has no static library, stay shared.
# Unused sections are dropped, because some of libstdc++'s would need a later glibc.
# The linker lists the files that it read, so that scripts/dist knows whose notices to include.
$(BUILD)/portable-wfagpu: $(CLI) $(CORE)
	@echo "  link  $@"
	@$(CC) $(CFLAGS_ALL) $(LDFLAGS) -static-libgcc -Wl,--gc-sections -Wl,-rpath,'$$ORIGIN/../lib/wfagpu' -o $@ $^ \
	    -Wl,-Bstatic $(HTSLIB) -lhtscodecs -ldeflate -lzstd -lbz2 -llzma -Wl,-Bdynamic -ldl \
	    $(if $(ISAL),-lisal) $(ENGINE_LIBS:-lstdc++=-l:libstdc++.a) -Wl,--trace > $@.inputs

$(TOOLS): $(BUILD)/%: bench/%.c $(filter-out $(wildcard bench/*-*.c),$(wildcard bench/*.[ch]))
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -O2 -fopenmp $(WARNINGS) -o $@ $(filter %.c,$^) -lm

$(BUILD)/objects/%.gpu.o: % $(BUILD)/settings
	@echo "  nvcc  $<"
	@mkdir -p $(@D)
	@$(NVCC) -x cu $(CPPFLAGS_ALL) $(NVCCFLAGS_ALL) $(if $(filter %_loops.cu,$<),-rdc=true) -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

$(BUILD)/objects/src/engine/loops.linked.o: $(filter %_loops.cu.gpu.o,$(CORE))
	@$(NVCC) -dlink -Xcompiler -fPIC $(GENCODE) $(CUDA_LIBS) -o $@ $^ -lcudadevrt

$(BUILD)/objects/%.c.o: %.c $(BUILD)/settings
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS_ALL) $(CFLAGS_ALL) -MMD -MP -c -o $@ $<

# Every object depends on the settings file, which is rewritten only when a setting changes.
SETTINGS := $(CC) $(CPPFLAGS_ALL) $(CFLAGS_ALL) $(NVCC) $(NVCCFLAGS_ALL) $(LDFLAGS) $(LIBS)
$(BUILD)/settings: FORCE
	@scripts/check-versions '$(NVCC)' $(CC) $(CPPFLAGS_ALL) $(CFLAGS_ALL)
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' > $@

-include $(patsubst %.o,%.d,$(CORE) $(CLI) $(UNIT_TESTS) $(ENGINE_TESTS) $(FAULTS) $(FUZZING))
