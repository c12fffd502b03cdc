# shellcheck shell=bash
# Host depletion: the reads that --unmapped keeps under each of HOST_OPTIONS, with chr20 and chrX as the host.
# This part needs no GPU. Simulated species are mixed in one sample, and a read's name starts with its source.

# -T drops chance matches of microsatellites; --min-aligned drops those in proper pairs, which -T spares.
HOST_RECIPE="-T 60 --min-aligned 0.5 --min-identity 0.9"
HOST_OPTIONS=("" "-T 60" "--min-aligned 0.5 --min-identity 0.9" "$HOST_RECIPE" "-T 70 --min-aligned 0.5 --min-identity 0.9"
    "--min-aligned 0.8 --min-identity 0.9")
HOST_LONG_OPTIONS=("" "$HOST_RECIPE" "--min-aligned 0.5")
declare -A HOST_GENOMES=([human]=chr20X.fa [pf]=pf.fa [coli]=ont-real.fa)
REAL_REGION=(20 9990000 10110000) # where `na` and `hg2` were taken from

# fragment_lines FASTQ...: prints a line for each read or pair, with four fields for a read.
fragment_lines() {
    if (($# == 1)); then paste - - - - <"$1"; else paste <(fragment_lines "$1") <(fragment_lines "$2"); fi
}

# from_source SOURCE: starts the names in fragment lines with SOURCE, and drops make-reads' reads from nowhere.
from_source() { sed "/^[^\t]*![*]!/d; s/^@/@$1:/; s/\t@\([^\t]*\t[^\t]*\t+\)/\t@$1:\1/"; }

# Cuts the adapters from fragment lines of make-reads, whose names tell how much of a read is not adapter.
# shellcheck disable=SC2016 # an awk program
without_adapters() {
    awk -F '\t' -v OFS='\t' '{ split($1, truth, "!"); for (i = 2; i <= NF; i += 2) $i = substr($i, 1, truth[4] - truth[3]); print }'
}

# as_mixed_fastq FILE...: takes a fragment line from each in turn.
as_mixed_fastq() { paste "$@" | tr -s '\t' '\n' | sed /^$/d; }

mixed_pairs() {
    local source
    for source in human pf coli; do
        simulated_pairs "${HOST_GENOMES[$source]}" "$HOST_READS" "$1" "$SCRATCH"/{1,2}.fq
        fragment_lines "$SCRATCH"/{1,2}.fq | from_source "$source" >"$SCRATCH/$source.lines"
        [[ $source != human ]] || fragment_lines "$SCRATCH"/{1,2}.fq | without_adapters | from_source trimmed >"$SCRATCH/trimmed.lines"
    done
    as_mixed_fastq "$SCRATCH"/{human,trimmed,pf,coli}.lines
}

mixed_long_reads() {
    local source
    for source in human pf coli; do
        simulated_long "${HOST_GENOMES[$source]}" "$1" "$HOST_LONG_READS" 10000 "$SCRATCH/1.fq"
        fragment_lines "$SCRATCH/1.fq" | from_source "$source" >"$SCRATCH/$source.lines"
    done
    as_mixed_fastq "$SCRATCH"/{human,pf,coli}.lines
}

decompressed() { xz -dcf "$1" | gzip -dcf; }

# real_pairs NAME: a pair is "held" by the reference if minimap2 puts either read where the pairs were taken from.
# shellcheck disable=SC2016 # an awk program
real_pairs() {
    logged "host-$1-minimap2" minimap2 -a -x sr -t "$THREADS" "${HOST_GENOMES[human]}" \
        <(decompressed "$REAL_DIR/$1"_1.fq.*) <(decompressed "$REAL_DIR/$1"_2.fq.*) >"$SCRATCH/real.sam"
    awk -v contig="${REAL_REGION[0]}" -v start="${REAL_REGION[1]}" -v end="${REAL_REGION[2]}" '
        FNR == NR { if ($3 == contig && $4 >= start && $4 <= end) held[$1]; next }
        { print (/^@/ ? "" : $1 in held ? "human:" : "elsewhere:") $0 }' "$SCRATCH/real.sam" "$SCRATCH/real.sam" |
        logged "host-$1-fastq" samtools fastq -n -
}

# add_host_sample SAMPLE FILE: adds to the caller's arrays.
add_host_sample() {
    sample_files[$1]=$2
    sample_arguments+=(-R "@RG\tID:$1\tSM:$1" "$2")
}

# deplete STEP REFERENCE OPTIONS: writes the kept reads of each of the caller's samples to SCRATCH/SAMPLE.kept.fq.
deplete() {
    say "depleting: $1"
    # shellcheck disable=SC2086 # a list of words
    logged "$1" wfagpu align --device "$DEVICE" -t "$THREADS" -p $3 --unmapped "$SCRATCH/{sample}.kept.fq" \
        -o "$SCRATCH/{sample}.bam" "$2" "${sample_arguments[@]}"
}

count_from() { awk -v start="@$1:" 'NR % 4 == 1 && index($0, start) == 1 { reads++ } END { print reads + 0 }' "$2"; }

# shares removed|kept SOURCE SAMPLE...: prints a percentage for each of the samples that the caller has.
shares() {
    local sample kept cell=''
    for sample in "${@:3}"; do
        [[ -v sample_files[$sample] ]] || continue
        kept="100 * $(count_from "$2" "$SCRATCH/$sample.kept.fq") / $(count_from "$2" "${sample_files[$sample]}")"
        [[ $1 == kept ]] || kept="100 - $kept"
        cell+=" / $(calculate %.2f "$kept")"
    done
    echo "${cell# / }"
}

options_title() { if [[ $1 ]]; then echo "\`$1\`"; else echo None; fi; }

host_pairs_row() {
    row "$1" "$(shares removed human 150 100)" "$(shares removed trimmed 150 100)" "$(shares removed human na hg2)" \
        "$(shares kept pf 150 100)" "$(shares kept coli 150 100)"
}

host_pairs_table() {
    local name index sample_arguments=()
    local -A sample_files=()
    for name in 150 100; do
        cached "host-$name-$HOST_READS-seed$SEED.fq" mixed_pairs $name
        add_host_sample $name "host-$name-$HOST_READS-seed$SEED.fq"
    done
    if [[ $REAL_DIR ]] && is_peer minimap2; then
        need samtools
        for name in na hg2; do
            cached "host-$name.fq" real_pairs $name
            add_host_sample $name "host-$name.fq"
        done
    fi
    table "Percent of pairs, 2 x 150 / 2 x 100" "Human removed" "Trimmed human removed" "Real human removed, \`na\` / \`hg2\`" \
        "*P. falciparum* kept" "*E. coli* kept"
    for index in "${!HOST_OPTIONS[@]}"; do
        deplete "host-$index" "${HOST_GENOMES[human]}" "${HOST_OPTIONS[index]}"
        host_pairs_row "$(options_title "${HOST_OPTIONS[index]}")"
    done
    ((PADDED_BASES > 0)) || return 0
    padded "${HOST_GENOMES[human]}" | deplete host-padded - "$HOST_RECIPE"
    host_pairs_row "$(options_title "$HOST_RECIPE"), as for a human genome"
}

# Prints the real human long reads as FASTQ.
real_long_reads() {
    decompressed "$REAL_DIR/$1.fa.xz" | awk -v RS='>' -F '\n' 'NF {
        bases = ""
        for (i = 2; i <= NF; i++) bases = bases $i
        qualities = bases
        gsub(/./, "I", qualities)
        print "@human:" $1 "\n" bases "\n+\n" qualities }'
}

host_long_table() {
    local name index sample_arguments=()
    local -A sample_files=()
    for name in hifi ont; do
        cached "host-$name-$HOST_LONG_READS-seed$SEED.fq" mixed_long_reads $name
        add_host_sample $name "host-$name-$HOST_LONG_READS-seed$SEED.fq"
    done
    for name in ${REAL_DIR:+hg003_hifi hg002_r10}; do
        cached "host-$name.fq" real_long_reads "$name"
        add_host_sample "$name" "host-$name.fq"
    done
    table "Percent of long reads, HiFi / ONT" "Human removed" "Real human removed" "*P. falciparum* kept" "*E. coli* kept"
    for index in "${!HOST_LONG_OPTIONS[@]}"; do
        deplete "host-long-$index" "${HOST_GENOMES[human]}" "${HOST_LONG_OPTIONS[index]}"
        row "$(options_title "${HOST_LONG_OPTIONS[index]}")" "$(shares removed human hifi ont)" \
            "$(shares removed human hg003_hifi hg002_r10)" "$(shares kept pf hifi ont)" "$(shares kept coli hifi ont)"
    done
}

host_part() {
    local name
    for name in chr20.fa chrX.fa pf.fa ont-real.fa; do real_data "$name"; done
    cached "${HOST_GENOMES[human]}" awk 1 chr20.fa chrX.fa
    heading "Host depletion"
    host_pairs_table
    host_long_table
}
