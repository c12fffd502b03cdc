# shellcheck shell=bash
# The CPU back end beside the peers, on chrX, with the same threads.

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
}
