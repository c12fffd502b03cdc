# shellcheck shell=bash
# The CPU back end beside the peers, on chrX, with the same threads.

# slow_row LABEL READS PEER OPTION...: the seconds of mapping, for wfagpu with those options and for one peer.
# shellcheck disable=SC2034 # `map` reads the options
slow_row() {
    local step=cpu-${2##*/} own MINIMAP2_PRESET=map-hifi MAP_OPTIONS=("${@:4}")
    is_peer "$3" || return 0
    DEVICE=cpu timed_map wfagpu "$step-wfagpu" chrX.fa "$2" /dev/null
    own=$(calculate %.2f "$MAPPING + $(statistic "$step-wfagpu" insert_size)") MAP_OPTIONS=()
    timed_map "$3" "$step-$3" chrX.fa "$2" /dev/null
    row "$1" "$own" "$(title "$3")" "$(calculate %.2f "$MAPPING")" "$(calculate %.2f "$own / $MAPPING")"
}

slow_reads_table() {
    local donor pieces
    mkdir -p "$HARD" "$SCRATCH/$HARD"
    table "On chrX: seconds of mapping" wfagpu Peer "Its seconds" Ratio
    for donor in chr20 pf ont-real; do
        real_data "$donor.fa"
        cached_reads "foreign-$donor-$FOREIGN_READS" simulated_pairs "$donor.fa" "$FOREIGN_READS" 150
        slow_row "$FOREIGN_READS reads of 2 x 150 from ${donor/ont-real/E. coli}" "foreign-$donor-$FOREIGN_READS" bwa
    done
    for pieces in 100 1000; do
        make_hard_row "concatemer$pieces-hifi"
        slow_row "HiFi concatemers of $pieces pieces" "$HARD/concatemer$pieces-hifi" minimap2 -x map-hifi
    done
}

cpu_part() {
    local name=chrX-150-$CPU_READS-seed$SEED sam=$SCRATCH/cpu.sam mapper accuracy
    real_data chrX.fa
    for mapper in $PEERS; do spawn index_for "$mapper" chrX.fa; done
    spawn cached_reads "$name" simulated_pairs chrX.fa "$CPU_READS" 150
    join_jobs

    heading "Without a GPU"
    table "chrX, $CPU_READS reads of 2 x 150" "Mapping, k reads/s" "Whole process, s" \
        "Percent right / right at MAPQ 30 / wrong at MAPQ 30"
    for mapper in wfagpu $PEERS; do
        DEVICE=cpu timed_map "$mapper" "cpu-$mapper" chrX.fa "$name" "$sam"
        accuracy=$(score "$CPU_READS" <"$sam")
        rm "$sam"
        row "$(title "$mapper")" "$(calculate %.1f "$CPU_READS / $MAPPING / 1e3")" "$(calculate %.1f "$WHOLE")" "$accuracy"
    done
    if is_peer bwa || is_peer minibwa; then
        printf '\n%s\n' "bwa's and minibwa's indexes are made beforehand. The others make theirs within the whole time."
    fi
    slow_reads_table
}
