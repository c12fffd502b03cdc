# shellcheck shell=bash
# --device with a list: on GPU 0 named twice, or else on the pretend GPUs of tests/faults.

if [[ $DEVICE == gpu ]]; then
    PROGRAM=$VARIANT/wfagpu LIST=0,0
else
    PROGRAM=$BUILD/faulty-wfagpu LIST=2,0,1
    export PRETEND_GPUS=3
fi

# as_on_one COMMAND ARGUMENTS...: in batches enough to reach every GPU.
as_on_one() {
    "$PROGRAM" "$1" --device $LIST -t 5 -K 2000 --stats stats.json "${@:2}" | grep -v '^@PG' >several
    "$BUILD/wfagpu" "$1" --device cpu "${@:2}" | grep -v '^@PG' | cmp - several
    grep -Eq '"device": ".* and [12] more"' stats.json
    [[ -s several ]]
}

test_several_gpus_map_as_one() {
    "$BUILD/make-reads" lambda.fa hifi 20 3000 1 long.fq
    as_on_one align --mark-duplicates ref.fa -R '@RG\tID:a' r1.fq r2.fq -R '@RG\tID:b' long.fq
}

test_several_gpus_share_the_samples() {
    local name sets=()
    for name in a b c d; do cp easy1.fq $name.fq && sets+=(-R "@RG\\tID:$name\\tSM:$name" "$name.fq"); done
    "$PROGRAM" align --device $LIST -t 5 -K 20k --mark-duplicates -o '{sample}.sam' lambda.fa "${sets[@]}"
    for name in a b c d; do
        expected --mark-duplicates -R "@RG\\tID:$name\\tSM:$name" lambda.fa $name.fq | cmp - <(grep -v '^@PG' $name.sam)
    done
}

test_several_gpus_align_pairs_as_one() {
    "$BUILD/make-pairs" lambda.fa 300 500 0.05 1 >pairs.seq
    "$BUILD/make-pairs" lambda.fa 4 24000 0.15 1 >>pairs.seq
    as_on_one pairs pairs.seq
    grep '"huge": 4' stats.json
}

test_several_gpus_search_as_one() {
    printf 'GAATTC\nGGATCC\nACGTAC\n' >patterns.txt
    as_on_one search patterns.txt lambda.fa r1.fq
    as_on_one search -c -H patterns.txt lambda.fa r1.fq patterns.txt
    printf ">%d\n$(bases NC_001416.1:1001-1012)\n" {1..300} >heavy.fa
    as_on_one search heavy.fa lambda.fa r1.fq
}

test_a_list_of_gpus_is_checked() {
    local list status=0
    for list in '0,' ,0 0,,1 0,cpu '0, 1' 0,-1; do refused 2 "--device: '$list' is not" --device "$list" ref.fa r1.fq; done
    refused 2 'at most 16' --device "$(seq -s , 0 16)" ref.fa r1.fq
    "$PROGRAM" align --device 0,99 ref.fa r1.fq >out 2>err || status=$?
    equal "$status $(wc -c <out) $(cut -d ';' -f 1 err)" "3 0 wfagpu: there is no GPU 99"
    "$PROGRAM" align --device $LIST -t 1 ref.fa r1.fq 2>err | grep -v '^@PG' | cmp - <(expected ref.fa r1.fq)
    grep -q 'warning: each GPU needs a thread' err
}
