# shellcheck shell=bash
# From gzip to a sorted, marked and indexed BAM file on `hard` and `big`, beside strobealign and samtools. Both compress at level 1.

SORTED_GROUP='@RG\tID:a\tSM:s\tPL:ILLUMINA'

# How a row of wfagpu's differs from the first: its workload, the ending of its inputs, whether they are pipes, and its cores.
SORTED_REFERENCE=$BIG SORTED_READS=$ALL_READS SORTED_INPUT=.fq.gz SORTED_PIPES='' SORTED_CORES=''

sort_by_wfagpu() {
    local reads=("$SORTED_READS"[_.]*"$SORTED_INPUT")
    local command=(logged "$1" ${SORTED_CORES:+taskset -c "0-$((SORTED_CORES - 1))"} wfagpu align --device "$DEVICE"
        -t "${SORTED_CORES:-$THREADS}" --stats "logs/$1.json" --mark-duplicates -R "$SORTED_GROUP" --temp-dir "$SCRATCH" -o "$2" "${@:3}" "$SORTED_REFERENCE.fa")
    if [[ $SORTED_PIPES ]]; then "${command[@]}" <(cat "${reads[0]}") <(cat "${reads[1]}"); else "${command[@]}" "${reads[@]}"; fi
}

# samtools gets memory enough never to spill, and compresses only at the end.
sort_by_samtools() {
    logged "$1" strobealign -t "$THREADS" --rg-id a --rg SM:s --rg PL:ILLUMINA "$SORTED_REFERENCE.fa" "$SORTED_READS"_[12].fq.gz |
        logged "$1-fixmate" samtools fixmate -@ "$THREADS" -u -m - - |
        logged "$1-sort" samtools sort -@ "$THREADS" -u -m $((SPEED_READS / THREADS / 1000 + 768))M -T "$SCRATCH/sort" |
        logged "$1-markdup" samtools markdup -@ "$THREADS" -O bam,level=1 --write-index - "$2"
}

# time_sorting COMMAND STEP OPTION...: sets WHOLE, CPU_SECONDS and BAM_BYTES. The index must account for every read.
time_sorting() {
    local bam=$SCRATCH/sorted.bam TIMEFORMAT='%R %U %S' user system
    say "mapping and sorting: $2"
    { time "$1" "$2" "$bam" "${@:3}" 2>&3; } 3>&2 2>"$SCRATCH/time"
    read -r WHOLE user system <"$SCRATCH/time"
    CPU_SECONDS=$(calculate %.0f "$user + $system")
    BAM_BYTES=$(stat -c %s "$bam")
    limited samtools quickcheck "$bam"
    (($(limited samtools idxstats "$bam" | awk '{ n += $3 + $4 } END { printf "%d", n }') >= SPEED_READS)) ||
        die "the index of $2 has too few records"
    limited samtools view "$bam" "$(sed -n '1{s/^>//;s/ .*//;p;q}' "$BIG.fa"):1-20000000" | cksum >"$SCRATCH/$2.sum"
    rm "$bam"*
}

# sorted_row STEP LABEL PEER_SECONDS OPTION...
sorted_row() {
    time_sorting sort_by_wfagpu "$1" "${@:4}"
    expect "reads of $1" "$(statistic "$1" reads)" "$SPEED_READS"
    expect "the checksum of a region in $1" "$(<"$SCRATCH/$1.sum")" "$(<"$SCRATCH/${1%%-*}-sorted.sum")"
    row "$2" "$(calculate %.1f "$WHOLE")" "$CPU_SECONDS" "${3:+$(calculate %.1f "$3 / $WHOLE")}" \
        "$(statistic "$1" mapping) / $(statistic "$1" marking) / $(statistic "$1" merging)" \
        "$(gigabytes "$(statistic "$1" peak_host_bytes)")" "$(gigabytes "$(statistic "$1" spilled_bytes)")" "$(gigabytes "$BAM_BYTES")"
}

# in_members FILE: prints it as gzip members of 1 MB of text each, as some sequencers write.
in_members() {
    local folder
    folder=$(mktemp -d -p "$SCRATCH")
    split -a 6 -b 1M "$1" "$folder/"
    find "$folder" -type f -print0 | limited xargs -0 -n 64 -P "$THREADS" pigz -4 -p 1
    find "$folder" -type f -print0 | sort -z | xargs -0 cat
    rm -r "$folder"
}

make_sorted_workloads() {
    local mate
    make_speed_workloads
    make_hard
    spawn cached "$ALL_READS.bam" limited samtools import -@ "$THREADS" -O bam,level=4 "$ALL_READS"_[12].fq
    for mate in 1 2; do
        cached "${ALL_READS}_$mate.fq.bgz" limited bgzip -c -l 4 -@ "$THREADS" "${ALL_READS}_$mate.fq"
        cached "${ALL_READS}_$mate.members.gz" in_members "${ALL_READS}_$mate.fq"
        cached "$BIG_HARD-${SPEED_READS}_$mate.fq.gz" gzipped "$BIG_HARD-${SPEED_READS}_$mate.fq"
    done
    join_jobs
}

# start_sorted_table WORKLOAD: prints the rows of the peer and of wfagpu, and sets PEER_SECONDS.
start_sorted_table() {
    PEER_SECONDS=
    table "$1 (synthetic), $SPEED_READS reads from gzip" "Whole process, s" "CPU, s" "Times the peer" \
        "Mapping / marking / merging, s" "Host memory, GB" "Spilled, GB" "BAM, GB"
    if is_peer strobealign; then
        time_sorting sort_by_samtools "$1-samtools"
        PEER_SECONDS=$WHOLE
        row "$(title strobealign) and $(samtools --version | sed -n 1p)" "$(calculate %.1f "$WHOLE")" "$CPU_SECONDS" "" "" "" "" "$(gigabytes "$BAM_BYTES")"
    fi
    sorted_row "$1-sorted" wfagpu "$PEER_SECONDS"
}

sorted_part() {
    need samtools
    need bgzip
    make_sorted_workloads
    warm_page_cache
    heading "Sorted, marked and indexed"
    SORTED_REFERENCE=$BIG_HARD SORTED_READS=$BIG_HARD-$SPEED_READS start_sorted_table hard
    start_sorted_table big
    SORTED_PIPES=yes sorted_row big-pipes "From two pipes" "$PEER_SECONDS"
    SORTED_INPUT=.fq.bgz sorted_row big-bgzf "From BGZF" "$PEER_SECONDS"
    SORTED_INPUT=.members.gz sorted_row big-members "From members of 1 MB" "$PEER_SECONDS"
    SORTED_INPUT=bam sorted_row big-bam "From unaligned BAM" "$PEER_SECONDS"
    ((THREADS <= 4)) || SORTED_CORES=4 sorted_row big-four "On four cores" ""
    sorted_row big-spilled "\`--gpu-memory 22G --sort-memory 2G\`" "$PEER_SECONDS" --gpu-memory 22G --sort-memory 2G
}
