# shellcheck shell=bash
# Each allocation, read, write, new thread and device call fails in turn; see tests/faults/fault.h.

use_easy_reads

tiny_inputs() {
    { echo '>a' && bases NC_001416.1:1-1500 && printf '\n>a_alt\n' && bases NC_001416.1:3001-3200 && echo; } >tiny.fa
    fastq x/1 "$(bases NC_001416.1:101-160)" >1.fq
    fastq x/2 "$(minus NC_001416.1:301-360)" >2.fq
    printf '>GATTACA\n<GATCA\n>ACGT\n<ACGT\n' >pairs.seq
    printf 'GGGCGGCGAC\nGCAGCGCAAC\n' >patterns.txt
    gzip -k tiny.fa 1.fq pairs.seq patterns.txt
    mkdir out
    shopt -s nullglob dotglob
}

# ended_well KIND STATUS: with one message and no file, or with the right output. Only a failed read
# may be blamed on the input. htslib prints a few lines of its own whatever its log level.
ended_well() {
    local files=(out/*) line messages=0
    while read -r line; do [[ $line != 'wfagpu: '* ]] || ((++messages)); done <err
    case "$1 $2" in
    'read 2' | *' 3') [[ ${#files[@]} == 0 && $messages == 1 ]] ;;
    *' 0') [[ $messages == 0 ]] && diff -r out right >/dev/null && rm out/* ;;
    *) false ;;
    esac
}

# htslib's CRAM writer leaves some of its own allocations and reads unchecked. A crash passes only if
# it is in htslib, and leaves no file. One that it works round may change the packing, but no record.
htslib_is_to_blame() {
    case $1 in
    139) [[ -z $(ls -A out) && $(sed -n '/libc\.so/,$p' err | grep -vm 1 'libc\.so') == *libhts* ]] ;;
    0) cmp -s <(samtools view -h --no-PG -T tiny.fa out/result || echo damaged) <(samtools view -h --no-PG -T tiny.fa right/result) ;;
    *) false ;;
    esac && rm -f out/*
}

# Files get their names one after another, so those before a rename that fails stay, and are whole.
remove_whole_sides() {
    local side
    for side in ${SIDES:-}; do ! cmp -s "$side" "out/${side#*/}" || rm "out/${side#*/}"; done
}

# survives COMMAND ARGUMENTS...: INDEX is the ending of an index that it writes too, and SIDES lists other files.
survives() {
    local kind call status failures=0
    local run=("$BUILD/faulty-wfagpu" "$1" --device gpu --quiet -t 2 -o out/result "${@:2}")
    TMPDIR=out "${run[@]}"
    rm -rf right && mv out right && mkdir out
    [[ $(echo right/*) == "right/result${INDEX:+ right/result.$INDEX}${SIDES:+ $SIDES}" ]]
    for kind in ${KINDS:-allocation read write thread device}; do
        for ((call = 1; ; call++)); do
            FAULT="$kind $call" TMPDIR=out "${run[@]}" 2>err && status=0 || status=$?
            [[ -s err || $status != 0 ]] || break
            ((status == 0)) || remove_whole_sides
            ended_well "$kind" $status && continue
            [[ $* == *'--format cram'* ]] && htslib_is_to_blame $status && continue
            echo "$kind $call of '$*': status $status, left '$(ls -A out)': $(tr '\n' ' ' <err)"
            rm -f out/*
            ((++failures < 20))
        done
        ((call > 1))
        diff -r out right
        rm out/*
    done
    ((failures == 0))
}

test_faults_in_align() {
    tiny_inputs
    echo a_alt >alts.txt
    fastq long "$(bases NC_001416.1:101-500)$(bases NC_001416.1:601-1000)" | cat 1.fq 2.fq - | gzip >mixed.fq.gz
    survives align -p --alt alts.txt tiny.fa.gz mixed.fq.gz
}

# Any index takes over a thousand device calls, and the format changes none of them.
align_survives() { KINDS='allocation read write thread' survives align "$@"; }

test_faults_in_align_of_rna() {
    tiny_inputs
    printf 'a\tx\t%s\t%s\t%s\t.\t+\t.\t%s\n' mRNA 1 900 'ID=t%31;Parent=g' exon 1 400 Parent=t1 exon 801 900 Parent=t1 >genes.gff
    SIDES='right/result.bam right/result.genes right/result.sj' align_survives -x splice:sr --annotation genes.gff \
        --junctions out/result.sj --gene-counts out/result.genes --transcriptome out/result.bam tiny.fa 1.fq 2.fq
}

test_faults_in_align_as_paf() {
    tiny_inputs
    align_survives --format paf tiny.fa 1.fq.gz 2.fq
}

test_faults_in_align_from_and_to_bam() {
    tiny_inputs
    samtools import -r ID:lane -o reads.bam 1.fq 2.fq
    align_survives --format bam tiny.fa reads.bam
}

test_faults_in_align_as_cram() {
    tiny_inputs
    KINDS='read write thread' survives align --format cram tiny.fa 1.fq
    ulimit -v $((64 << 20)) # only under such a limit can allocations fail
    KINDS=allocation survives align --format cram tiny.fa 1.fq
}

test_faults_in_sorting() {
    tiny_inputs
    cat 1.fq 1.fq 1.fq 1.fq 1.fq 1.fq >lane.fq
    INDEX=bai align_survives --format bam --mark-duplicates --sort-memory 1K tiny.fa \
        -R '@RG\tID:a\tLB:x' 1.fq 2.fq -R '@RG\tID:b\tLB:x' lane.fq
    grep -aq BAI right/result.bai
}

test_faults_in_metrics_umis_and_unmapped_reads() {
    tiny_inputs
    sed 's/^@x/@m:1:1:1:1:ACGT/' 1.fq 2.fq 1.fq 2.fq | cat - <(fastq none:ACGT NNNN) >umis.fq
    SIDES=$(echo right/result.{duplicate_metrics,flagstat,idxstats,insert_size_metrics,mosdepth.{global.dist,summary}.txt,zst}) \
        KINDS='allocation write' survives align -p --umi name --metrics out/result --unmapped out/result.zst tiny.fa umis.fq
}

test_faults_in_sorting_as_sam_and_cram() {
    tiny_inputs
    KINDS='allocation write' survives align --sort tiny.fa 1.fq 2.fq
    INDEX=crai KINDS=write survives align --sort --format cram tiny.fa 1.fq 2.fq
}

test_a_failed_write_keeps_an_older_file_and_its_index() {
    local call status=3
    tiny_inputs
    echo older | tee out/s.bam >out/s.bam.bai
    for ((call = 1; status != 0; call++)); do
        equal "$status $(echo out/*) $(cat out/* | xargs)" "3 out/s.bam out/s.bam.bai older older"
        FAULT="write $call" "$BUILD/faulty-wfagpu" align --sort -o out/s.bam tiny.fa 1.fq && status=0 || status=$?
    done
    equal "$((call > 8)) $(echo out/*) $(samtools view -c out/s.bam a)" "1 out/s.bam out/s.bam.bai 1"
}

# disk_steps COMMAND ARGUMENTS...: prints the run's syncs and renames, in order.
disk_steps() { FAULT='trace 0' "$BUILD/faulty-wfagpu" "$1" --device cpu --quiet -t 1 "${@:2}" 2>&1 >/dev/null | xargs; }

test_files_are_synced_before_their_rename_and_folders_after() {
    tiny_inputs
    equal "$(disk_steps align --sort --stats stats.json -o s.bam tiny.fa 1.fq)" \
        'sync-file sync-file sync-file rename sync-folder rename rename sync-folder sync-folder'
    equal "$(disk_steps pairs -o result pairs.seq)" 'sync-file rename sync-folder'
    equal "$(disk_steps pairs pairs.seq)$(disk_steps pairs -o /dev/null pairs.seq)" ''
    { head -c 5000000 /dev/zero && echo GGGCGGCGAC; } >long_line
    equal "$(disk_steps search --lines -o result patterns.txt long_line)" 'write-back sync-file rename sync-folder'
}

test_a_failed_sync_is_an_error_unless_the_file_system_has_none() {
    local call status run=("$BUILD/faulty-wfagpu" align --device cpu --quiet -t 1 --sort -o out/s.bam tiny.fa 1.fq)
    tiny_inputs
    for call in 1 2; do
        FAULT="sync $call" "${run[@]}" 2>err && status=0 || status=$?
        equal "$status $(grep -c 's.bam.*cannot write: Input/output error' err) $(ls -A out)" '3 1 '
    done
    for call in 1 2 3; do
        FAULT="sync-support $call" "${run[@]}" 2>err
        equal "$(<err) $(echo out/*)" 'fault out/s.bam out/s.bam.bai'
        rm out/*
    done
}

# Comparing each file with every other would take 60 * 59 calls.
test_each_read_set_costs_a_few_stat_calls() {
    local lane run=("$BUILD/faulty-wfagpu" align --device cpu --quiet -t 1 tiny.fa)
    tiny_inputs
    for lane in {1..60}; do : >"lane$lane.fq" && run+=(-R "@RG\\tID:$lane" "lane$lane.fq"); done
    equal "$(FAULT='stat 1' "${run[@]}" 2>&1 >/dev/null)" fault
    equal "$(FAULT='stat 1200' "${run[@]}" 2>&1 >/dev/null)" ''
}

test_faults_in_header_lines_and_tags() {
    tiny_inputs
    printf '@CO\tfrom a file\n' >header.txt
    sed '1s/$/ BC:Z:ACGT\tother/' 1.fq >tagged.fq
    align_survives -C -R '@RG\tID:a\tSM:b' -H header.txt --gpu-memory 1G tiny.fa tagged.fq
}

test_faults_in_pairs() {
    tiny_inputs
    local format
    for format in tsv wfa paf pretty; do survives pairs --format $format pairs.seq.gz; done
}

test_faults_in_pairs_as_sam() {
    tiny_inputs
    survives pairs --format sam 1.fq.gz 2.fq
}

test_faults_in_pairs_as_bam() {
    tiny_inputs
    survives pairs --format bam pairs.seq
}

test_faults_in_search() {
    tiny_inputs
    head -c 5000 lambda.fa >by_offset.fa
    survives search patterns.txt.gz tiny.fa.gz by_offset.fa
    survives search -c patterns.txt tiny.fa
    survives search --lines -n patterns.txt by_offset.fa
    survives search --records -v patterns.txt 1.fq
}

test_faults_in_search_as_sam() {
    tiny_inputs
    survives search --format sam patterns.txt tiny.fa
}

test_faults_in_search_as_bam() {
    tiny_inputs
    survives search --format bam patterns.txt tiny.fa
}

test_faults_in_decompression() {
    tiny_inputs
    zstd -q patterns.txt
    bzip2 tiny.fa
    xz 1.fq
    iconv -t UTF-16 patterns.txt >utf16.txt
    survives search patterns.txt.zst tiny.fa.bz2 1.fq.xz
    survives search utf16.txt tiny.fa.gz
}

# A GPU this small inflates the file in several rounds.
test_faults_in_inflating_on_the_gpu() {
    tiny_inputs
    awk 'BEGIN { for (i = 0; i < 12000; i++) printf "%44d\n", i * 997 }' | gzip -1 >large.gz
    PRETEND_GPU_MIB=10 survives search -c patterns.txt large.gz
}

test_faults_in_reading_bam() {
    tiny_inputs
    samtools import -o reads.bam 1.fq 2.fq
    survives search --records -v patterns.txt reads.bam
}

test_faults_in_reading_cram() {
    tiny_inputs
    samtools import -o reads.cram 1.fq 2.fq
    survives search --records -v patterns.txt reads.cram
}
