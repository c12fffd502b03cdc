# The rules that make the C library and its pkg-config file. build.mk includes this file.

# The number changes only if a program that was linked with an earlier release could not run.
SONAME := libwfagpu.so.0

$(BUILD)/libwfagpu.so: $(ENGINES) $(READERS) scripts/libwfagpu.map
	@echo "  link  $@"
	@$(CC) $(CFLAGS_ALL) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=scripts/libwfagpu.map \
	    $(if $(SANITIZE),,-Wl,-z,defs) $(LDFLAGS) -o $(BUILD)/$(SONAME) $(ENGINES) $(READERS) $(LIBS)
	@ln -sf $(SONAME) $@

# The archive has two members, so that a program that opens no file needs no library for files. Inner names get
# a prefix, so that none can clash with a user's.
MEMBERS := $(BUILD)/engines.o $(BUILD)/readers.o
$(BUILD)/libwfagpu.a: $(ENGINES) $(READERS)
	@echo "  ar    $@"
	@$(LD) -r --force-group-allocation -o $(BUILD)/engines.o $(ENGINES) $(if $(NVCC),$(CUDA_LIBS) -lcudadevrt)
	@$(LD) -r --force-group-allocation -o $(BUILD)/readers.o $(READERS)
	@nm -g --defined-only $(MEMBERS) | awk 'NF == 3 && $$3 !~ /^wfagpu_/ && !seen[$$3]++ { print $$3, "wfagpu__" $$3 }' > $@.names
	@for member in $(MEMBERS); do objcopy --redefine-syms=$@.names $$member || exit; done
	@rm -f $@ && $(AR) rcs $@ $(MEMBERS)

# The paths are relative to the file's own folder, so the installed tree can be moved. The run path lets a
# program find the shared library under any prefix.
VERSION := $(shell sed -n 's/.*WFAGPU_VERSION "\(.*\)"/\1/p' include/wfagpu.h)
$(BUILD)/wfagpu.pc: include/wfagpu.h scripts/library.mk $(BUILD)/settings
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' 'Name: wfagpu' \
	    'Description: Read mapping, exact alignment and pattern search on GPUs' 'Version: $(VERSION)' \
	    'Cflags: -I$${prefix}/include' \
	    'Libs: -L$${prefix}/lib -Wl,-rpath,$${prefix}/lib -lwfagpu $(filter-out -lcudadevrt,$(ENGINE_LIBS))' \
	    'Libs.private: $(FILE_LIBS)' > $@
