# shellcheck shell=bash
# The files of --metrics, beside those that samtools, Picard and mosdepth make of the same BAM. This part needs no GPU.
# A file that differs is kept with the peer's, as logs/metrics-ROW.{wfagpu,peer}.*.

OPTICAL_DISTANCE=100 # a caller of metrics_row may set another

# Picard's files start with comments that have its command line and the date.
without_picard_comments() { sed '1,/^## METRICS CLASS/d' "$1"; }

# same_metrics STEP EXTENSION [FILTER]: prints whether the two files agree, or nothing if neither exists.
same_metrics() {
    local own=$SCRATCH/metrics/wfagpu.$2 peer=$SCRATCH/metrics/peer.$2 file
    [[ -e $own || -e $peer ]] || return 0
    if [[ ! -e $own || ! -e $peer ]]; then
        echo "only $([[ -e $own ]] && echo wfagpu || echo the peer)"
    elif cmp -s <("${3:-cat}" "$own") <("${3:-cat}" "$peer"); then
        echo same
    else
        for file in "$own" "$peer"; do cp "$file" "logs/$1.${file##*/}"; done
        echo DIFFERENT
    fi
}

# peer_metrics STEP BAM PREFIX: a BAM with an index is taken to be sorted and marked. Another is sorted first: in
# unsorted input, Picard would stop counting insert sizes at the first unmapped pair.
peer_metrics() {
    local sorted=$2
    if [[ ! -e $2.bai ]]; then
        sorted=$3.bam
        logged "$1-sort" samtools sort --write-index -o "$sorted" "$2"
    fi
    logged "$1-flagstat" samtools flagstat "$2" >"$3.flagstat"
    logged "$1-idxstats" samtools idxstats "$sorted" >"$3.idxstats"
    logged "$1-insert-sizes" PicardCommandLine CollectInsertSizeMetrics -I "$sorted" -O "$3.insert_size_metrics" -H "$3.pdf" >&2
    [[ $sorted == "$2" ]] || return 0
    logged "$1-mosdepth" mosdepth -n "$3" "$2"
    logged "$1-duplicates" PicardCommandLine MarkDuplicates -I "$2" -O /dev/null --COMPRESSION_LEVEL 0 \
        -M "$3.duplicate_metrics" --OPTICAL_DUPLICATE_PIXEL_DISTANCE "$OPTICAL_DISTANCE" >&2
}

# Prints the bases that mosdepth 0.3.3 loses: if both mates have a CIGAR of one operation, and the later ends first,
# it takes their overlap to reach to the end of the earlier.
# shellcheck disable=SC2016 # an awk program
lost_by_mosdepth() {
    limited samtools view -f PROPER_PAIR -F UNMAP,SECONDARY,SUPPLEMENTARY,DUP "$1" | awk '
        $6 !~ /^[0-9]+M$/ { next }
        ($1 in ends) && ends[$1] > $4 + $6 { lost += ends[$1] - $4 - $6 }
        { ends[$1] = $4 + $6 }
        END { print lost + 0 }'
}

covered_bases() { awk '$1 == "total" { print $3 }' "$SCRATCH/metrics/$1.mosdepth.summary.txt"; }

same_depth_summary() {
    local verdict
    verdict=$(same_metrics "$1" mosdepth.summary.txt)
    [[ $verdict != DIFFERENT ]] ||
        verdict="$(($(covered_bases wfagpu) - $(covered_bases peer))) more bases; mosdepth loses $(lost_by_mosdepth "$2")"
    echo "$verdict"
}

# Prints the duplicate pairs and the optical ones, of all libraries.
duplicate_pairs() {
    [[ ! -e $1 ]] || without_picard_comments "$1" | awk -F '\t' '!NF { exit } NR > 1 { all += $7; optical += $8 } END { print all " / " optical }'
}

# metrics_row ROW TITLE ARGUMENT...
metrics_row() {
    local step=metrics-$1 own=$SCRATCH/metrics/wfagpu
    rm -rf "$SCRATCH/metrics"
    mkdir "$SCRATCH/metrics"
    say "comparing: $step"
    logged "$step" wfagpu align --device "$DEVICE" -t "$THREADS" --metrics "$own" --optical-distance "$OPTICAL_DISTANCE" \
        -o "$own.bam" "${@:3}"
    peer_metrics "$step" "$own.bam" "$SCRATCH/metrics/peer"
    row "$2" "$(limited samtools view -c "$own.bam")" "$(duplicate_pairs "$own.duplicate_metrics")" \
        "$(same_metrics "$step" flagstat)" "$(same_metrics "$step" idxstats)" \
        "$(same_metrics "$step" insert_size_metrics without_picard_comments)" \
        "$(same_metrics "$step" duplicate_metrics without_picard_comments)" \
        "$(same_depth_summary "$step" "$own.bam")" "$(same_metrics "$step" mosdepth.global.dist.txt)"
}

planted_metrics_rows() {
    local OPTICAL_DISTANCE=$OPTICAL_DISTANCE PLANTED_LANES
    plant_on_lanes
    metrics_row unsorted "Planted duplicates, unsorted" chrX.fa -p "${PLANTED_LANES[@]}"
    for OPTICAL_DISTANCE in 100 2500; do
        metrics_row "planted-$OPTICAL_DISTANCE" "Planted duplicates, optical distance $OPTICAL_DISTANCE" \
            --mark-duplicates chrX.fa -p "${PLANTED_LANES[@]}"
    done
}

simulated_metrics_rows() {
    local trimmed=trimmed-$DUPLICATE_READS-seed$SEED rna=$SPLICED/pairs100-0.5-$SPLICED_READS
    cached "$trimmed.fq" limited "$HERE/facility/trimmed_pairs.py" ont-real.fa $((DUPLICATE_READS / 2)) "$SEED"
    metrics_row trimmed "Trimmed, overlapping mates" --mark-duplicates -p ont-real.fa "$trimmed.fq"
    mkdir -p "$SPLICED" "$SCRATCH/$SPLICED"
    make_annotations
    make_rna_reads pairs100-0.5 "$SPLICED_READS" "$rna"
    metrics_row rna "RNA, 2 x 100" --mark-duplicates -x splice:sr "$SPLICED_REFERENCE" "$rna"_[12].fq
}

real_metrics_rows() {
    local name
    metrics_row bee "Real: bee viruses, 2 x 72" --mark-duplicates dwv.fa bee_[12].fq
    metrics_row ont-real "Real: E. coli, nanopore" --mark-duplicates ont-real.fa ont-real_1.fq
    [[ $REAL_DIR ]] || return 0
    for name in na hg2 wgs; do
        metrics_row "$name" "Real: \`$name\`" --mark-duplicates "$SPLICED_REFERENCE" "$REAL_DIR/$name"_[12].fq.*
    done
    metrics_row hifi "Real: \`hg003_hifi\`" --mark-duplicates "$REAL_DIR"/{grch38.chr20_and_21_10M.fa.gz,hg003_hifi.fa.xz}
}

metrics_part() {
    local name
    for name in samtools PicardCommandLine mosdepth; do need "$name"; done
    for name in chr20.fa chrX.fa dwv.fa bee.fq.gz ont-real.fa ont-real_1.fq; do real_data "$name"; done
    cached "$SPLICED_REFERENCE" awk 1 chr20.fa chrX.fa
    cached_reads bee bee_pairs
    heading "Metrics"
    table Reads Records "Duplicate pairs / optical" flagstat idxstats "Insert sizes" "Duplicate metrics" "Depth summary" \
        "Depth distribution"
    planted_metrics_rows
    simulated_metrics_rows
    real_metrics_rows
    printf '\n%s\n' "Picard's comments, which have its command line and the date, are not compared. Without pairs, it writes no insert sizes." \
        "mosdepth 0.3.3 loses bases where one mate lies within the other; \`samtools depth -s\` does not."
}
