# shellcheck shell=bash
# Bisulfite, ancient DNA, miRNA and assemblies, each beside its peer: a table for each of ASSAYS. This part needs no GPU.

MASON=/usr/lib/seqan/bin
MASON_LEVELS=(--meth-cg-mu 0.7 --meth-cg-sigma 0.2 --meth-chg-mu 0.02 --meth-chg-sigma 0.008
    --meth-chh-mu 0.02 --meth-chh-sigma 0.008)
SITES_START=20000000 SITES_BASES=30000 SITES_PAIRS=100000 # the part of chrX whose calls are compared, at 1,000x
# Each is a preset, and a reference and a query of Debian's ragout-examples.
STRAINS=("asm5 MG1655-K12 DH1" "asm5 MG1655-K12 mg1655_contigs" "asm5 COL usa300_contigs" "asm5 O1_biovar H1"
    "asm5 N315 COL" "asm10 N315 RF122" "asm10 O1_biovar O395" "asm10 G27 ELS37" "asm20 G27 Gambia94_24"
    "asm20 Puno120 SJM180_contigs")

# assay STEP ARGUMENT...: prints wfagpu's records.
assay() { logged "$1" wfagpu align --device "$DEVICE" -t "$THREADS" --stats "logs/$1.json" "${@:2}"; }

mason_levels() {
    logged mason "$MASON/mason_methylation" -i "$1" -o "$SCRATCH/levels.fa" --seed "$SEED" --methylation-levels \
        "${MASON_LEVELS[@]}" >&2
    mv "$SCRATCH/levels.fa" "$1.levels.fa"
}

# mason_pairs REFERENCE PAIRS LENGTH [OPTION]... OUT1 OUT2: with conversion, mason gives positions within the fragment.
# So the truth is from a run without, which draws the same fragments.
mason_pairs() {
    local outputs=("${@: -2}") mate
    [[ -e $1.levels.fa ]] || mason_levels "$1"
    local mason=("$MASON/mason_simulator" -ir "$1" -n "$2" --illumina-read-length "$3" --seed "$SEED"
        -o "$SCRATCH/0.fq" -or "$SCRATCH/1.fq")
    logged mason "${mason[@]}" -oa "$SCRATCH/truth.sam" >&2
    logged mason "${mason[@]}" --enable-bs-seq --methylation-levels --meth-fasta-in "$1.levels.fa" "${@:4:$#-5}" >&2
    for mate in 0 1; do
        limited "$HERE/assays/mason_names.py" "$SCRATCH/truth.sam" <"$SCRATCH/$mate.fq" >"${outputs[mate]}"
    done
}

# mason draws fragments from runs of N too.
without_n() { grep '>' "$1" && grep -v '>' "$1" | tr -d Nn | tr -d '\n' | fold -w 60 && echo; }

bisulfite_row() {
    local name=bisulfite-$1-$2-$BISULFITE_READS-seed$SEED kind=non-directional peer=''
    [[ $2 == undirectional ]] || kind=$2
    cached_reads "$name" mason_pairs chrX-no-n.fa $((BISULFITE_READS / 2)) "$1" --bs-seq-protocol "$2"
    if [[ $2 == directional ]] && is_peer minibwa; then
        [[ -e chrX-no-n.fa.meth.mbw ]] || logged minibwa-index-meth minibwa index --meth -t "$THREADS" chrX-no-n.fa >&2
        peer=$(logged "$name-minibwa" minibwa map --meth -t "$THREADS" chrX-no-n.fa "$name"_[12].fq | score "$BISULFITE_READS")
    fi
    row "2 x $1, $kind" "$(assay "$name" --bisulfite="$kind" chrX-no-n.fa "$name"_[12].fq | score "$BISULFITE_READS")" "$peer"
}

methylation_row() {
    local part=$SCRATCH/part.fa counts
    { echo '>part' && grep -v '>' chrX-no-n.fa | tr -d '\n' | cut -c $((SITES_START + 1))-$((SITES_START + SITES_BASES)); } >"$part"
    mason_pairs "$part" $SITES_PAIRS 150 "$SCRATCH"/sites_{1,2}.fq
    counts=$(assay methylation --bisulfite chrX-no-n.fa "$SCRATCH"/sites_[12].fq |
        limited "$HERE/assays/methylation.py" "$part.levels.fa" $SITES_START)
    row "Cytosines; correlation of their calls with their levels" "${counts/ /; }" ''
}

bisulfite_assay() {
    real_data chrX.fa
    cached chrX-no-n.fa without_n chrX.fa
    table "Bisulfite: percent right / right at MAPQ 30 / wrong at MAPQ 30" wfagpu "minibwa --meth"
    bisulfite_row 100 directional
    bisulfite_row 150 directional
    bisulfite_row 100 undirectional
    methylation_row
}

# shellcheck disable=SC2016 # an awk program
ancient_cells() { limited "$HERE/assays/ancient.py" judge | awk '{ print $4 " / " $5 }'; }

ancient_assay() {
    local reads=ancient-$ANCIENT_READS-seed$SEED.fq
    real_data chrX.fa
    cached "$reads" limited "$HERE/assays/ancient.py" make chrX.fa "$ANCIENT_READS" "$SEED"
    assay ancient -x ancient chrX.fa "$reads" | limited "$HERE/assays/ancient.py" judge >"$SCRATCH/own"
    truncate -s 0 "$SCRATCH/padded" "$SCRATCH/bwa"
    ((PADDED_BASES == 0)) || padded chrX.fa | assay ancient-padded -x ancient - "$reads" | ancient_cells >"$SCRATCH/padded"
    if is_peer bwa; then
        index_for bwa chrX.fa
        cached "$reads.sai" logged bwa-aln bwa aln -n 0.01 -l 1024 -o 2 -t "$THREADS" chrX.fa "$reads"
        logged bwa-samse bwa samse chrX.fa "$reads.sai" "$reads" | ancient_cells >"$SCRATCH/bwa"
    fi
    table "Ancient DNA: right / wrong at MAPQ 25" Reads wfagpu "wfagpu, as for a human genome" "bwa aln"
    awk '{ print $1 " to " $2 " bases|" $3 "|" $4 " / " $5 }' "$SCRATCH/own" | paste -d '|' - "$SCRATCH"/{padded,bwa} |
        sed 's/|/ | /g; s/.*/| & |/'
}

# A miRNA is right if it is placed, without a difference, on a hairpin.
mirna_assay() {
    cached hairpin.fa from_debian seqkit-examples hairpin.fa.gz gzip -dc
    cached mature.fa from_debian seqkit-examples mature.fa.gz gzip -dc
    table "miRBase's miRNAs" "Of 16 bases or more" "Placed exactly on a hairpin"
    assay mirna -x mirna hairpin.fa mature.fa |
        awk '!/^@/ && length($10) >= 16 { all++; exact += /\tNM:i:0\t/ } END { print "| All species | " all " | " exact " |" }'
}

# shellcheck disable=SC2016 # an awk program
matched_bases() { awk '/\ttp:A:P/ { bases += $10; records++ } END { print bases " in " records }'; }

# strain_row PRESET REFERENCE QUERY
strain_row() {
    local name peer=''
    for name in "$2" "$3"; do cached "$name.fa" from_debian ragout-examples "$name.fasta.gz" gzip -dc; done
    ! is_peer minimap2 || peer=$(logged "$3-minimap2" minimap2 -c -x "$1" -t "$THREADS" "$2.fa" "$3.fa" | matched_bases)
    row "$3 on $2, $1" "$(assay "$3" -x "$1" --format paf "$2.fa" "$3.fa" | matched_bases)" "$peer"
}

# planted_row TITLE QUERY COMMAND...
planted_row() {
    local counts
    timed "planted-$1" "${@:3}" -t "$THREADS" -x asm5 --cs -c chrX.fa "$2" >"$SCRATCH/planted.paf"
    read -ra counts < <(limited "$HERE/assays/planted_assembly.py" judge chrX.fa "$2.truth" <"$SCRATCH/planted.paf")
    row "$1" "${counts[@]}" "$(calculate %.1f "$WHOLE")"
}

assembly_assay() {
    local strains query=planted-$ASSEMBLY_BASES-seed$SEED.fa
    table "Assemblies: matched bases, in so many records" wfagpu minimap2
    # shellcheck disable=SC2086 # three words
    for strains in "${STRAINS[@]}"; do strain_row $strains; done
    real_data chrX.fa
    cached "$query" limited "$HERE/assays/planted_assembly.py" make chrX.fa "$ASSEMBLY_BASES" "$SEED" "$query.truth"
    table "$ASSEMBLY_BASES bases of chrX with variants" "Matched bases" Planted "Right in cs" "Others in cs" Seconds
    planted_row wfagpu "$query" wfagpu minimap2 --device "$DEVICE"
    ! is_peer minimap2 || planted_row minimap2 "$query" minimap2
}

assays_part() {
    local name
    heading "Other assays"
    for name in $ASSAYS; do "${name}_assay"; done
}
