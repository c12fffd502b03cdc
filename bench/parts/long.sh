# shellcheck shell=bash
# Bases a second for HiFi and ONT reads on `big`, beside minimap2 with its preset for each.

# make_long_reads PLATFORM COUNT FIRST_COUNT
make_long_reads() {
    cached_reads "$BIG-$1-$2" simulated_long "$BIG.fa" "$1" "$2" 15000
    cached_reads "$BIG-$1-$3" first_reads "$BIG-$1-$2" "$3"
}

peer_share() { echo $(($1 * LONG_PEER_PERCENT / 100)); }

# long_row MAPPER PLATFORM COUNT [WFAGPU_RATE]: sets RATE, in Mbp/s.
long_row() {
    local name=$BIG-$2-$3 step=big-$2-$3-$1 sam=$SCRATCH/long.sam bases accuracy memory=
    MINIMAP2_PRESET=map-$2 timed_map "$1" "$step" "$BIG.fa" "$name" "$sam"
    accuracy=$(score "$3" <"$sam")
    rm "$sam"
    [[ $1 != wfagpu ]] || memory="$(gigabytes "$(statistic "$step" peak_device_bytes)") on $(statistic "$step" device)"
    bases=$(($(sed -n 2~4p "${name}_1.fq" | wc -c) - $3))
    RATE=$(calculate %.2f "$bases / $MAPPING / 1e6")
    row "$2, $3 reads, $((bases / 1000000)) Mbp" "$(title "$1")" "$RATE" "${4:+$(calculate %.1f "$4 / $RATE")}" \
        "$(calculate %.2f "$MAPPING")" "$(calculate %.2f "$WHOLE")" "$accuracy" "$memory"
}

# long_rows PLATFORM COUNT: wfagpu maps minimap2's share once more, to be scored on the same reads.
long_rows() {
    local rate first
    first=$(peer_share "$2")
    long_row wfagpu "$1" "$2"
    rate=$RATE
    is_peer minimap2 || return 0
    ((first == $2)) || long_row wfagpu "$1" "$first"
    long_row minimap2 "$1" "$first" "$rate"
}

long_part() {
    make_big
    spawn make_long_reads hifi "$HIFI_READS" "$(peer_share "$HIFI_READS")"
    spawn make_long_reads ont "$ONT_READS" "$(peer_share "$ONT_READS")"
    join_jobs
    # This write warms the page cache for the SAM files: `warm_page_cache` says why.
    cat "$BIG"-{"hifi-$HIFI_READS","ont-$ONT_READS"}_1.fq >"$SCRATCH/warm"
    rm "$SCRATCH/warm"

    heading "Long reads"
    table "big (synthetic), SAM to a file" Mapper Mbp/s "wfagpu on all reads, times this" "Mapping, s" "Whole process, s" \
        "Percent right / right at MAPQ 30 / wrong at MAPQ 30" "Device memory, GB"
    long_rows hifi "$HIFI_READS"
    long_rows ont "$ONT_READS"
}
