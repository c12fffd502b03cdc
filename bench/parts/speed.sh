# shellcheck shell=bash
# Reads a second on `big`, beside the peers and the rate at which a file can be written at all.
# Nothing else runs during a timed step. bwa is left out, as its index of `big` takes an hour, and so is
# minibwa, whose index takes 18 bytes of memory a base to make.

ALL_READS=$BIG-$SPEED_READS
FIRST_READS=$BIG-$PEER_READS

make_speed_workloads() {
    local mate
    make_big
    cached_reads "$ALL_READS" simulated_pairs "$BIG.fa" "$SPEED_READS" 150
    for mate in 1 2; do
        spawn cached "${FIRST_READS}_$mate.fq" limited head -n $((2 * PEER_READS)) "${ALL_READS}_$mate.fq"
        spawn cached "${ALL_READS}_$mate.fq.gz" gzipped "${ALL_READS}_$mate.fq"
    done
    join_jobs
}

# record KIND LABEL READS: adds the step just timed to the file TIMES, or by default to the results.
record() { printf '%s\t%s\t%s\t%s\t%s\n' "$@" "$MAPPING" "$WHOLE" >>"${TIMES:-$SCRATCH/times.tsv}"; }

score_and_delete() {
    score "$PEER_READS" <"$SCRATCH/$1.sam" >"$SCRATCH/$1.score"
    rm "$SCRATCH/$1.sam"
}

# compare_on_first_reads MAPPER...: times each on the same reads, scores it, and prints a table.
compare_on_first_reads() {
    local mapper
    local -A mapping whole
    for mapper; do
        timed_map "$mapper" "big-$mapper" "$BIG.fa" "$FIRST_READS" "$SCRATCH/$mapper.sam"
        mapping[$mapper]=$MAPPING whole[$mapper]=$WHOLE
        [[ $mapper == wfagpu ]] || record "$mapper" "$(title "$mapper"), FASTQ to a SAM file" "$PEER_READS"
    done
    for mapper; do spawn score_and_delete "$mapper"; done
    join_jobs

    heading "Speed on $(statistic big-wfagpu device)"
    table "big (synthetic), the first $PEER_READS reads" "Mapping, s" "Whole process, s" "Whole, times wfagpu's" \
        "Percent right / right at MAPQ 30 / wrong at MAPQ 30"
    for mapper; do
        row "$(title "$mapper")" "$(calculate %.2f "${mapping[$mapper]}")" "$(calculate %.2f "${whole[$mapper]}")" \
            "$(calculate %.1f "${whole[$mapper]} / ${whole[wfagpu]}")" "$(<"$SCRATCH/$mapper.score")"
    done
}

# time_wfagpu STEP LABEL READS OUTPUT: every such run must map as many reads as the first.
time_wfagpu() {
    timed_map wfagpu "$1" "$BIG.fa" "$3" "$4"
    expect "reads of $1" "$(statistic "$1" reads)" "$SPEED_READS"
    expect "mapped reads of $1" "$(statistic "$1" mapped)" "$(statistic big-sam mapped)"
    record wfagpu "wfagpu, $2" "$SPEED_READS"
}

# check_sam FILE: sets SAM_BYTES.
check_sam() {
    local counts
    say "checking the SAM"
    counts=$(in_pieces "$1" awk -f "$HERE/count-flags.awk" |
        awk '{ reads += $1; mapped += $2 } END { printf "%d %d", reads, mapped }')
    expect "primary and mapped records in the SAM" "$counts" "$SPEED_READS $(statistic big-sam mapped)"
    SAM_BYTES=$(stat -c %s "$1")
}

# time_sam ROUND: after the first round, the file is checked by its size alone.
time_sam() {
    local sam=$SCRATCH/all.sam
    time_wfagpu big-sam "FASTQ to a SAM file" "$ALL_READS" "$sam"
    if (($1 == 1)); then check_sam "$sam"; fi
    expect "the SAM's size" "$(stat -c %s "$sam")" "$SAM_BYTES"
    rm "$sam"
}

time_bam() {
    local bam=$SCRATCH/all.bam count
    time_wfagpu big-bam "gzip to a BAM file" "$ALL_READS.gz" "$bam"
    say "checking the BAM"
    count=$(limited samtools view -c -F 0x900 -@ "$THREADS" "$bam")
    expect "primary records in the BAM" "$count" "$SPEED_READS"
    rm "$bam"
}

seconds_to_write() {
    local start=$EPOCHREALTIME
    limited dd if=/dev/zero of="$1" bs=4M count="$SAM_BYTES" iflag=count_bytes status=none
    seconds_since "$start"
}

# A virtual machine writes more slowly to memory that it has never touched. Whichever write came first would pay for that.
warm_page_cache() {
    SAM_BYTES=$((3 * $(stat -c %s "${ALL_READS}_1.fq")))
    seconds_to_write "$SCRATCH/zeros" >/dev/null
    rm "$SCRATCH/zeros"
}

# dd also spends time on reading its zeros. That is taken off, or the ceiling would look too low.
time_plain_write() {
    local reading
    say "writing $SAM_BYTES bytes"
    WHOLE=$(seconds_to_write "$SCRATCH/zeros")
    rm "$SCRATCH/zeros"
    reading=$(seconds_to_write /dev/null)
    MAPPING=$(calculate %.4f "$WHOLE > $reading ? $WHOLE - $reading : $WHOLE")
    record write "Plain write of that SAM, $(calculate %.1f "$SAM_BYTES / $MAPPING / 1e9") GB/s" "$SPEED_READS"
}

# The rate of writing varies much from one minute to the next. So wfagpu and dd take turns, and each one's
# median time is kept.
time_writing() {
    local TIMES=logs/writing.tsv round kind
    : >"$TIMES"
    for round in $(seq "$WRITE_ROUNDS"); do
        time_sam "$round"
        time_plain_write
    done
    for kind in wfagpu write; do
        grep "^$kind" "$TIMES" | sort -t $'\t' -k 4,4g | sed -n "$(((WRITE_ROUNDS + 1) / 2))p" >>"$SCRATCH/times.tsv"
    done
}

# The pipe is closed at the first record, so wfagpu's status says nothing. The check is that a record came.
seconds_to_first_record() {
    local start=$EPOCHREALTIME
    { (map wfagpu big-first-record "$BIG.fa" "$FIRST_READS" -) 2>/dev/null || true; } | {
        grep -q -v '^@' || die "wfagpu wrote no record: see $PWD/logs/big-first-record.log"
        seconds_since "$start"
    }
}

report_start() {
    local first_record reference index insert_size
    say "waiting for a first record"
    first_record=$(seconds_to_first_record)
    reference=$(statistic big-sam reference)
    index=$(statistic big-sam index)
    insert_size=$(statistic big-sam insert_size)
    table "Start, s" Reference Index "Insert size" Together "To the first record, by the wall clock"
    row wfagpu "$reference" "$index" "$insert_size" "$(calculate %.3f "$reference + $index + $insert_size")" \
        "$(calculate %.2f "$first_record")"
}

speed_part() {
    local peer mappers=()
    need samtools
    ((PEER_READS <= SPEED_READS)) || die "PEER_READS is more than SPEED_READS"
    for peer in $PEERS; do [[ $peer == bwa || $peer == minibwa ]] || mappers+=("$peer"); done
    make_speed_workloads
    compare_on_first_reads "${mappers[@]}" wfagpu
    warm_page_cache
    time_writing
    time_wfagpu big-null "FASTQ to /dev/null" "$ALL_READS" /dev/null
    time_bam
    mv "$SCRATCH/times.tsv" logs/times.tsv
    awk -f "$HERE/speed-table.awk" logs/times.tsv | tee logs/speed.md
    report_start
}
