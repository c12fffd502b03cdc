# shellcheck shell=bash
# How well wfagpu and minimap2 map long reads: simulated ones of chrX, and real ones of E. coli.
# This part needs no GPU.

make_long_accuracy_workloads() {
    local file platform count=$LONG_ACCURACY_READS
    for file in chrX.fa {ont,clr}-real{.fa,_1.fq}; do real_data "$file"; done
    spawn cached_reads "clr-real-$CLR_READS" first_reads clr-real "$CLR_READS"
    for platform in hifi ont; do
        spawn cached_reads "chrX-$platform-$count-seed$SEED" simulated_long chrX.fa "$platform" "$count" 10000
    done
    join_jobs
}

# count_aligned READS < SAM: prints reads mapped / Mbp aligned / their primary and supplementary records.
count_aligned() {
    limited samtools stats | awk -F '\t' -v reads="$1" '
        $1 == "SN" { n[$2] = $3 }
        END {
            if (n["sequences:"] != reads) { print "bench: reads are missing" > "/dev/stderr"; exit 1 }
            printf "%d / %.2f / %d\n", n["reads mapped:"], n["bases mapped (cigar):"] / 1e6,
                n["reads mapped:"] + n["supplementary alignments:"]
        }'
}

# long_accuracy_row LABEL JUDGE REFERENCE READS PRESET
long_accuracy_row() {
    local mapper count cells=()
    count=$(($(wc -l <"$4_1.fq") / 4))
    for mapper in "${LONG_MAPPERS[@]}"; do
        cells+=("$(MINIMAP2_PRESET=$5 map "$mapper" "$4-$mapper" "$3" "$4" - | "$2" "$count")")
    done
    row "$1, $count reads" "${cells[@]}"
}

long_accuracy_part() {
    local platform titles=(wfagpu) LONG_MAPPERS=(wfagpu)
    need samtools
    if is_peer minimap2; then LONG_MAPPERS+=(minimap2) titles+=("$(title minimap2)"); fi
    make_long_accuracy_workloads

    heading "Long-read accuracy"
    table "Percent right / right at MAPQ 30 / wrong at MAPQ 30" "${titles[@]}"
    for platform in hifi ont; do
        long_accuracy_row "chrX, $platform" score chrX.fa "chrX-$platform-$LONG_ACCURACY_READS-seed$SEED" "map-$platform"
    done
    table "Mapped / Mbp aligned / primary and supplementary records" "${titles[@]}"
    long_accuracy_row ont-real count_aligned ont-real.fa ont-real map-ont
    long_accuracy_row clr-real count_aligned clr-real.fa "clr-real-$CLR_READS" map-pb
}
