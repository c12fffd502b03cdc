# shellcheck shell=bash
# The molecules that --umi finds in simulated panels, beside the truth and UMI-tools' directional method; and the
# time for one crowded locus. This part needs no GPU. facility/panel.py has the error rates.

PANEL_REFERENCE=ont-real.fa # E. coli
PANEL_MAPQ=20               # copies of a molecule in a repeat are placed apart, so all counts leave those out
# Each is the molecules at a locus, and the length of the UMI or of its two parts.
PANELS=("2 8" "2 12" "2 6+6" "20 8" "20 6+6" "200 8" "200 10" "1000 8" "1000 12" "1000 6+6" "1000 9+9")
CROWDED_LENGTHS=(10 12 16)

# panel_reads MOLECULES PER_LOCUS UMI: prints the file's name, and makes it if need be.
panel_reads() {
    local reads=panel-$1-$2-$3-seed$SEED.fq
    cached "$reads" limited "$HERE/facility/panel.py" "$PANEL_REFERENCE" "$@" "$SEED"
    echo "$reads"
}

# mark_panel STEP READS OPTION...: sets WHOLE.
mark_panel() { timed "$1" wfagpu align --device "$DEVICE" -t "$THREADS" -p "${@:3}" -o "$SCRATCH/panel.bam" "$PANEL_REFERENCE" "$2"; }

# first_mates [SAMTOOLS_OPTION]...: prints those of the panel that count.
first_mates() { limited samtools view -q "$PANEL_MAPQ" -f READ1 -F SECONDARY,SUPPLEMENTARY "$@" "$SCRATCH/panel.bam"; }
kept_pairs() { first_mates -c -F DUP; }
distinct_matches() { grep -o "$1" | sort -u | wc -l; }

# beside COUNT STANDARD
beside() { echo "$1 ($(calculate %+.2f "100 * ($1 / $2 - 1)")%)"; }

# UMI-tools reads the UMIs from the names, and takes marked records as any others.
umi_tools_molecules() {
    logged "$1-umi-tools" umi_tools dedup --paired --method directional --umi-separator : --random-seed "$SEED" \
        --mapping-quality "$PANEL_MAPQ" --log2stderr -I "$SCRATCH/panel.bam" -S "$SCRATCH/umi-tools.bam"
    limited samtools view -c -f READ1 "$SCRATCH/umi-tools.bam"
}

# panel_row PER_LOCUS UMI
panel_row() {
    local step=umis-$1-$2 reads truth without own peer='' difference=''
    reads=$(panel_reads "$PANEL_MOLECULES" "$1" "$2")
    mark_panel "$step-without" "$reads" --mark-duplicates
    without=$(kept_pairs)
    mark_panel "$step" "$reads" --umi name
    own=$(kept_pairs)
    expect "distinct values of MI" "$(first_mates | distinct_matches 'MI:Z:[0-9]*')" "$own"
    truth=$(first_mates | distinct_matches '^m[0-9]*')
    if is_peer umi_tools; then
        peer=$(umi_tools_molecules "$step")
        difference=$(calculate %+.2f "100 * ($own / $peer - 1)")%
        peer=$(beside "$peer" "$truth")
    fi
    row "$1" "$2" "$truth" "$without" "$(beside "$own" "$truth")" "$peer" "$difference"
}

crowded_row() {
    local reads edits cells=()
    reads=$(panel_reads "$CROWDED_UMIS" distinct "$1")
    for edits in 0 1 2 3; do
        mark_panel "umis-crowded-$1-$edits" "$reads" --umi name --umi-edits "$edits"
        cells+=("$(calculate %.1f "$WHOLE") ($(kept_pairs))")
    done
    row "$1" "${cells[@]}"
}

umis_part() {
    local panel length
    need samtools
    real_data "$PANEL_REFERENCE"
    heading "UMIs"
    table "Molecules at a locus" "UMI bases" Truth "Without --umi" "wfagpu (against the truth)" \
        "UMI-tools (against the truth)" "wfagpu against UMI-tools"
    # shellcheck disable=SC2086 # two words
    for panel in "${PANELS[@]}"; do panel_row $panel; done
    table "Bases in each of $CROWDED_UMIS UMIs at one locus" "--umi-edits 0: seconds (molecules)" 1 2 3
    for length in "${CROWDED_LENGTHS[@]}"; do crowded_row "$length"; done
}
