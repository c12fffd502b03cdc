# shellcheck shell=bash
# What the build promises.

# compiles EXPRESSION: as a launch's span.
compiles() {
    cat >launch.c <<END
#include "engine/map/short_kernels.h"
void launch(Queue *queue, ByteSpan span, ByteView scratch, HostBuffer host, uint8_t *pointer) {
    Batch batch = {0};
    batch.letters = $1;
    launch_pack_reads(queue, (Grid){1, 0}, &batch);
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
