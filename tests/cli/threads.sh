# shellcheck shell=bash
# Each command on four threads, with batches small enough that all of them work at once. These tests need a
# build with ThreadSanitizer, which ends the program at the first data race.

use_easy_reads

# as_on_one_thread COMMAND ARGUMENTS...: the variant's $PROGRAM, or its wfagpu, must write on four threads what
# the product writes on one.
as_on_one_thread() {
    "$VARIANT/${PROGRAM:-wfagpu}" "$1" --device "$DEVICE" -t 4 --stats stats.json "${@:2}" >four
    "$BUILD/wfagpu" "$1" --device cpu -t 1 --quiet "${@:2}" >one
    [[ -s one ]]
    cmp <(records four) <(records one)
}

records() { if [[ $(htsfile "$1") =~ (SAM|BAM|CRAM)\ version ]]; then samtools view -T lambda.fa "$1"; else cat "$1"; fi; }

make_inputs() {
    "$BUILD/make-reads" lambda.fa short 400 150 1 1.fq 2.fq
    "$BUILD/make-reads" lambda.fa hifi 12 2000 1 long.fq
    "$BUILD/make-pairs" lambda.fa 300 200 0.05 1 >pairs.seq
    printf 'GAATTC\nGGATCC\nACGTAC\n' >patterns.txt
}

test_a_data_race_is_caught() {
    if "$VARIANT/engine-tests" data_race 2>log; then echo "the race went unnoticed" >&2 && false; fi
    grep 'ThreadSanitizer: data race' log
}

test_threads_map() {
    make_inputs
    gzip 2.fq
    as_on_one_thread align -K 5k lambda.fa 1.fq 2.fq.gz
    as_on_one_thread align -K 5k --format bam lambda.fa 1.fq
    as_on_one_thread align -K 2k --format paf lambda.fa long.fq
}

test_threads_sort_and_spill() {
    make_inputs
    as_on_one_thread align -K 5k --format bam --sort lambda.fa 1.fq 2.fq
    as_on_one_thread align -K 5k --format bam --mark-duplicates --sort-memory 16K --temp-dir . lambda.fa 1.fq 2.fq
    grep -E '"spills": [0-9]{2,},' stats.json
}

test_threads_count_metrics_and_map_samples_side_by_side() {
    local name sets=()
    make_inputs
    for name in a b c; do sed '1~4s/$/:ACGT/' 1.fq 1.fq >$name.fq && sets+=(-R "@RG\\tID:$name\\tSM:$name" "$name.fq"); done
    as_on_one_thread align -K 5k --metrics m --unmapped u.fq.gz lambda.fa 1.fq 2.fq
    as_on_one_thread align -K 5k --metrics m --umi name --sort-memory 64K lambda.fa a.fq
    "$VARIANT/wfagpu" align --device "$DEVICE" -t 4 --umi name --metrics '{sample}' -o '{sample}.bam' lambda.fa "${sets[@]}"
    for name in a b c; do cmp m.flagstat $name.flagstat; done
}

# Extra threads read a plain file of pairs once it is large.
test_threads_align_pairs() {
    make_inputs
    "$BUILD/make-pairs" lambda.fa 1200 5000 0 3 >large.seq
    as_on_one_thread pairs -K 3k --format bam pairs.seq
    as_on_one_thread pairs -K 2M large.seq
}

test_threads_search() {
    local mode
    make_inputs
    # shellcheck disable=SC2086 # a mode is a list of words
    for mode in "-m 1" "-c" "--format bam" "--lines -n"; do
        as_on_one_thread search -K 3k $mode patterns.txt lambda.fa 1.fq
    done
    as_on_one_thread search -K 3k --records patterns.txt 1.fq
}

test_threads_share_several_gpus() {
    local PROGRAM=faulty-wfagpu DEVICE=2,0,1
    export PRETEND_GPUS=3
    make_inputs
    as_on_one_thread align -K 5k lambda.fa 1.fq 2.fq
    as_on_one_thread pairs -K 3k pairs.seq
    as_on_one_thread search -K 3k -c patterns.txt lambda.fa 1.fq
}

# With too little memory for a batch on each thread, the threads take turns.
test_threads_share_a_small_gpu() {
    local PROGRAM=faulty-wfagpu DEVICE=gpu
    "$BUILD/make-pairs" lambda.fa 300 1000 0.02 1 >pairs.seq
    as_on_one_thread pairs --gpu-memory 4000K pairs.seq
}
