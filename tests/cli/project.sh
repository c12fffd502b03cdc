# shellcheck shell=bash
# What the build promises.

# compiles EXPRESSION: as a launch's span.
compiles() {
    cat >launch.c <<END
#include "device/launch.h"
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
