# shellcheck shell=bash
# What the build promises, and tests that need other tools or very large inputs.

# compiles EXPRESSION: prints whether the compiler accepts it as a span in a kernel's arguments.
compiles() {
    cat >launch.c <<END
#include "engine/map/short_kernels.h"
void launch(Queue *queue, ByteSpan span, ByteView scratch, HostBuffer host, uint8_t *pointer) {
    Batch batch = {0};
    batch.letters = $1;
    launch_extend_reads(queue, (Grid){1, 0}, &batch);
}
END
    "${CC:-cc}" -std=c11 -fsyntax-only -I"$TESTS/.." -I"$TESTS/../src" launch.c 2>/dev/null && echo yes || echo no
}

test_only_device_memory_can_be_launched() {
    equal "$(compiles span) $(compiles scratch) $(compiles host) $(compiles pointer)" "yes no no no"
}

test_the_gpu_tests_skip_without_a_gpu() {
    CUDA_VISIBLE_DEVICES='' "$TESTS/run-gpu" "$BUILD" >log
    grep '^Skipped the GPU tests: no GPU' log
    equal "$(wc -l <log)" 1
}

# gpu_tests_given SCRIPT: prints the status and the verdict of tests/run-gpu, where `wfagpu devices` is that
# script. The machine's GPUs are those in dev/ and in the file gpus, which a stand-in for nvidia-smi prints.
gpu_tests_given() {
    local status=0
    mkdir -p stand-ins dev
    printf '#!/bin/sh\n%s\n' "$1" >stand-ins/wfagpu
    printf '#!/bin/sh\ncat gpus\n' >stand-ins/nvidia-smi
    chmod +x stand-ins/*
    PATH=$PWD/stand-ins:$PATH DEVICE_FILES=dev "$TESTS/run-gpu" stand-ins 'matches no test' >log 2>&1 || status=$?
    echo "$status $(grep -Eo '^(Skipped|FAILED|0 passed)' log)"
}

test_the_gpu_tests_skip_only_where_there_is_no_gpu() {
    local reason
    unset CUDA_VISIBLE_DEVICES
    for reason in 'no NVIDIA driver is installed' 'no CUDA-capable device is detected' 'this wfagpu was built without CUDA'; do
        rm -f gpus dev/nvidia0
        equal "$(gpu_tests_given "echo no GPU: $reason")" "0 Skipped"
        echo 'GPU 0: NVIDIA H100' >gpus
        equal "$(gpu_tests_given "echo no GPU: $reason")" "1 FAILED"
        equal "$(CUDA_VISIBLE_DEVICES='' gpu_tests_given "echo no GPU: $reason")" "0 Skipped"
        rm gpus && touch dev/nvidia0
        equal "$(gpu_tests_given "echo no GPU: $reason")" "1 FAILED"
    done
}

test_the_gpu_tests_fail_if_the_gpu_cannot_be_used() {
    local script usable='printf "0\tNVIDIA H100\t81000 MiB\n"'
    for script in 'kill -KILL $$' 'exit 3' true "$usable; exit 3" 'echo no GPU: no NVIDIA driver is installed; exit 3' \
        'printf "0\tunusable\tthis build has no code for the H100\n1\tNVIDIA T4\t15000 MiB\n"' \
        'echo no GPU: CUDA driver version is insufficient for CUDA runtime version'; do
        equal "$(gpu_tests_given "$script")" "1 FAILED"
    done
    equal "$(gpu_tests_given "$usable")" "1 0 passed" # it went on to the tests, and the pattern chose none
}

test_the_sample_maps() {
    align "$TESTS"/../data/lambda{.fa,_1.fq,_2.fq}.gz
    "$BUILD/score-sam" 1000 <out.sam | grep '^Q0 right 100.000% wrong 0.0000%'
}

test_long_pairs_cost_what_wfa2_lib_says() {
    local penalties
    "${CC:-cc}" -O2 -I/usr/include/wfa2lib -o oracle "$TESTS/wfa2_oracle.c" -lwfa2 -lm
    { "$BUILD/make-pairs" lambda.fa 1 32767 0.01 1 && "$BUILD/make-pairs" ref.fa 1 65536 0.005 2 && "$BUILD/make-pairs" ref.fa 1 24000 0.15 3; } >in.seq
    for penalties in 4,6,2 1,0,1 4,4,2,24,1; do
        pairs -g $penalties --stats "$penalties.json" in.seq
        cut -f 3 out.sam | cmp - <(./oracle $penalties <in.seq)
    done
    grep '"wide": 2, "huge": 1' 4,6,2.json
}

test_a_contig_too_long_for_sam_is_refused() {
    refused 2 'record 1: the contig has over 2147483647 bases' <(echo '>endless' && yes "$(bases NC_001416.1:1-4000)") r1.fq
}

# stand_in PROGRAM SCRIPT: puts the script in bin/.
stand_in() { mkdir -p bin && printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }

# settings_with RELEASE FOLDER: prints the build's settings, given an nvcc whose headers are in that folder.
settings_with() {
    stand_in nvcc "echo 'Cuda compilation tools, release $1, V$1.0'; echo '#\$ INCLUDES=\"-I$2\"' >&2"
    MAKEFLAGS='' make -s -C "$TESTS/.." BUILD="$PWD" NVCC="$PWD/bin/nvcc" ARCH=90 "$PWD/settings" 2>&1 && cat settings
}

test_cudas_headers_are_those_of_the_chosen_nvcc() {
    mkdir include
    export CUDA_HOME=/opt/other
    equal "$(settings_with 12.1 "$PWD/include" | grep -Eo -- '-isystem [^ ]+|/opt/other')" "-isystem $(pwd -P)/include"
    settings_with 12.1 /usr/include >shown
    equal "$(grep -c -- -isystem shown)" 0
}

test_old_versions_of_cuda_and_htslib_are_named() {
    local definition
    settings_with 12.0 /usr/include >shown || true
    grep '^wfagpu needs CUDA 12.1 or later, but .* is 12.0' shown
    mkdir htslib
    for definition in '' '#define HTS_VERSION 101000'; do
        echo "$definition" >htslib/hts.h
        CPPFLAGS=-I$PWD settings_with 12.1 /usr/include >shown || true
        grep '^wfagpu needs htslib 1.[0-9]* or later' shown
    done
    [[ ! -e settings ]]
}

# Runs install-deps on a machine that has only the stand-ins, which note their arguments in calls.
deps_of_a_bare_machine() {
    ln -s "$(command -v dirname)" "$(command -v env)" bin
    stand_in sudo 'shift; "$@"'
    stand_in true ''
    CC=cc PATH=$PWD/bin "$BASH" "$TESTS/../scripts/install-deps" build
}

test_a_package_that_apt_lacks_stops_nothing() {
    stand_in apt-get 'echo "$*" >>calls'
    # shellcheck disable=SC2016 # the stand-in expands it
    stand_in apt-cache '[ "$2" = libwfa2-dev ] || echo "  Candidate: 1.0"'
    deps_of_a_bare_machine | grep 'no package for libwfa2-dev\.'
    equal "$(grep -c '^install .* libhts-dev ' calls) $(grep -c libwfa2 calls)" "1 0"
}

test_dnf_gets_its_own_names() {
    stand_in dnf 'echo "$*" >>calls'
    deps_of_a_bare_machine | grep 'no package for seqkit libwfa2-dev\.'
    grep '^install -y --setopt=strict=0 gcc glibc-devel zlib-devel .* htslib-devel ' calls
}
