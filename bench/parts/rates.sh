# shellcheck shell=bash
# The rate of mapping, with the output discarded, on easy reads and on the kinds that are slow to map.

BIG_HARD=$BIG-hard # big with satellite arrays
BIG_REAL=$BIG-real # big with the part of GRCh38 that the real long reads come from
ABSENT_REPEATS=400 HIFI_REPEATS=50

satellites() { limited "$HERE/satellites.py" "$SEED" "$1"; }
big_with() { cat "$BIG.fa" && "$@"; }

# The donor has other satellite arrays than the reference, and a chromosome that it lacks.
hard_pairs() {
    big_with satellites $((SEED + 1)) | cat - chr20.fa >"$SCRATCH/donor.fa"
    simulated_pairs "$SCRATCH/donor.fa" "$SPEED_READS" 150 "$@"
    rm "$SCRATCH/donor.fa"
}

make_hard() {
    make_big
    real_data chr20.fa
    spawn cached "$BIG_HARD.fa" big_with satellites "$SEED"
    cached_reads "$BIG_HARD-$SPEED_READS" hard_pairs
    join_jobs
}

random_pairs() {
    awk -v x="$SEED" 'BEGIN { srand(x); print ">random"; while (n++ < 5e6) printf "%s", substr("ACGT", 1 + int(4 * rand()), 1) }' >"$SCRATCH/random.fa"
    simulated_pairs "$SCRATCH/random.fa" "$PEER_READS" 150 "$@"
}

# repeated_real TIMES FILE: prints a compressed file of REAL_DIR so many times.
repeated_real() {
    local tool=gzip
    [[ $2 != *.xz ]] || tool=xz
    "$tool" -dc "$REAL_DIR/$2" >"$SCRATCH/$2.once"
    repeated "$1" cat "$SCRATCH/$2.once"
}

# big has contigs of the same names.
real_contigs() { repeated_real 1 grch38.chr20_and_21_10M.fa.gz | sed 's/^>/>real_/'; }

make_real_workloads() {
    spawn cached "$BIG_REAL.fa" big_with real_contigs
    spawn cached absent_1.fq repeated_real $ABSENT_REPEATS wgs_1.fq.gz
    spawn cached absent_2.fq repeated_real $ABSENT_REPEATS wgs_2.fq.gz
    spawn cached real-hifi_1.fq repeated_real $HIFI_REPEATS hg003_hifi.fa.xz
    spawn cached hard-hifi_1.fq repeated_real $HIFI_REPEATS na12878_hifi_chr21.fa.xz
    join_jobs
}

make_rate_workloads() {
    make_hard
    cached_reads "$ALL_READS" simulated_pairs "$BIG.fa" "$SPEED_READS" 150
    spawn cached_reads "random-$PEER_READS" random_pairs
    spawn cached_reads "$BIG-hifi-$HIFI_READS" simulated_long "$BIG.fa" hifi "$HIFI_READS" 15000
    spawn cached_reads "$BIG-ont-$ONT_READS" simulated_long "$BIG.fa" ont "$ONT_READS" 15000
    join_jobs
    [[ ! $REAL_DIR ]] || make_real_workloads
}

# bases_in FILE: of FASTA, or of FASTQ with four lines to a record.
bases_in() {
    if [[ $(head -c 1 "$1") == '>' ]]; then grep -v '^>' "$1"; else sed -n 2~4p "$1"; fi | wc -lc | awk '{ printf "%.0f", $2 - $1 }'
}

# rate_row LABEL REFERENCE READS [BASES]: the rate is of the bases if their number is given, and else of the reads.
rate_row() {
    local step=rate-${1// /-} reads rate
    timed_map wfagpu "$step" "$2.fa" "$3" /dev/null
    reads=$(statistic "$step" reads)
    if (($# > 3)); then rate=$(calculate '%.3f Gbp/s' "$4 / $MAPPING / 1e9"); else rate=$(calculate '%.2f M reads/s' "$reads / $MAPPING / 1e6"); fi
    row "$1" "$reads" "$(calculate %.1f "100 * $(statistic "$step" mapped) / $reads")" "$MAPPING" "$rate" \
        "$(gigabytes "$(statistic "$step" peak_device_bytes)")"
}
long_rate_row() { rate_row "$@" "$(bases_in "$3_1.fq")"; }

rates_part() {
    make_rate_workloads
    heading "Rates of mapping"
    table "Output discarded" Reads "Percent mapped" "Mapping, s" Rate "Device memory, GB"
    rate_row hard "$BIG_HARD" "$BIG_HARD-$SPEED_READS"
    rate_row big "$BIG" "$ALL_READS"
    rate_row "random bases" "$BIG" "random-$PEER_READS"
    long_rate_row HiFi "$BIG" "$BIG-hifi-$HIFI_READS"
    long_rate_row ONT "$BIG" "$BIG-ont-$ONT_READS"
    [[ $REAL_DIR ]] || return 0
    rate_row absent "$BIG_REAL" absent
    long_rate_row "real HiFi" "$BIG_REAL" real-hifi
    long_rate_row "hard HiFi" "$BIG_REAL" hard-hifi
}
