# shellcheck shell=bash
# How many reads each mapper maps to their true position: a line for each of ROWS.

# Sets label, reference, name and count for a row, and recipe to what makes its reads.
describe_row() {
    reference=chrX.fa count=$ACCURACY_READS
    case $1 in
    chrX-150) label="chrX, 2 x 150" recipe=(simulated_pairs chrX.fa "$count" 150) ;;
    chrX-100-single) label="chrX, 100 single" recipe=(simulated_singles chrX.fa "$count" 100) ;;
    chrX-50) label="chrX, 2 x 50" recipe=(simulated_pairs chrX.fa "$count" 50) ;;
    pf-150) label="pf, 2 x 150" reference=pf.fa recipe=(simulated_pairs pf.fa "$count" 150) ;;
    dwgsim) label="chrX, dwgsim, 2 x 150, 2% error" count=$DWGSIM_READS recipe=(dwgsim_pairs chrX.fa "$DWGSIM_READS") ;;
    bee) label="bee: mapped / properly paired" reference=dwv.fa recipe=(bee_pairs) ;;
    *) die "there is no row $1: bench/settings.sh lists them" ;;
    esac
    name=$1-$count-seed$SEED
    [[ $1 != bee ]] || name=bee
}

make_accuracy_workloads() {
    local id peer label reference name count recipe
    local -A references=()
    for id in $ROWS; do
        describe_row "$id"
        real_data "$reference"
        references[$reference]=1
        [[ $id != bee ]] || real_data bee.fq.gz
        [[ $id != dwgsim || -e ${name}_1.fq ]] || need dwgsim
    done
    for reference in "${!references[@]}"; do
        for peer in $PEERS; do spawn index_for "$peer" "$reference"; done
    done
    for id in $ROWS; do
        describe_row "$id"
        spawn cached_reads "$name" "${recipe[@]}"
    done
    join_jobs
}

# judge COLUMN < SAM: prints the cell for the row last described, and adds to the column's calibration.
# Real reads have no truth, so they are counted.
judge() {
    local counts reads mapped proper
    if [[ $name != bee ]]; then
        score --calibration "$SCRATCH/$1.calibration" "$count"
        return
    fi
    counts=$(limited awk -f "$HERE/count-flags.awk")
    read -r reads mapped proper <<<"$counts"
    expect "bee's primary records" "$reads" $(($(wc -l <bee_1.fq) / 2))
    echo "$mapped / $proper"
}

accuracy_row() {
    local label reference name count recipe peer cells=()
    describe_row "$1"
    cells+=("$(map wfagpu "$1-wfagpu" "$reference" "$name" - | judge wfagpu)")
    # wfagpu plans its index by the reference's length, so padding gives a small one a human genome's seeds.
    if ((PADDED_BASES > 0)); then
        cells+=("$(padded "$reference" | map wfagpu "$1-wfagpu-padded" - "$name" - | judge padded)")
    fi
    for peer in $PEERS; do cells+=("$(map "$peer" "$1-$peer" "$reference" "$name" - | judge "$peer")"); done
    row "$label" "${cells[@]}"
}

accuracy_part() {
    local id peer columns=(wfagpu) calibrations=("$SCRATCH/wfagpu.calibration")
    make_accuracy_workloads
    ((PADDED_BASES == 0)) || columns+=("wfagpu, as for a human genome") calibrations+=("$SCRATCH/padded.calibration")
    for peer in $PEERS; do columns+=("$(title "$peer")") calibrations+=("$SCRATCH/$peer.calibration"); done
    heading "Accuracy"
    printf '\n%s\n' "$ACCURACY_READS reads in a simulated row; $DWGSIM_READS in dwgsim's."
    table "Percent right / right at MAPQ 30 / wrong at MAPQ 30" "${columns[@]}"
    for id in $ROWS; do accuracy_row "$id"; done
    [[ -e ${calibrations[0]} ]] || return 0
    table "MAPQ, in all simulated rows: mapped reads / wrong reads" "${columns[@]}"
    awk -f "$HERE/calibration.awk" "${calibrations[@]}"
}
