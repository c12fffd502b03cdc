# shellcheck shell=bash
# The variants that bcftools calls from each mapper's output, against those planted in a region of chrX.
# Reads are mapped to all of chrX, and a call outside the region is false.

COVERAGE=30

# alleles STEP < VCF: prints one left-aligned allele a line.
alleles() {
    logged "$1-norm" bcftools norm -Ou -m - -f chrX.fa | limited bcftools query -f '%CHROM %POS %REF %ALT\n' | sort -u
}

# region_pairs NAME READS OUT1 OUT2: also writes NAME.truth.
region_pairs() {
    local contig
    contig=$(awk '{ print $1; exit }' chrX.fa.fai)
    limited samtools faidx chrX.fa "$contig:$((VARIANT_START + 1))-$((VARIANT_START + VARIANT_BASES))" |
        sed "1c>$contig" >"$SCRATCH/region.fa"
    expect "bases in the region" "$(sed 1d "$SCRATCH/region.fa" | tr -d '\n' | wc -c)" "$VARIANT_BASES"
    dwgsim_pairs "$SCRATCH/region.fa" "${@:2}"
    awk -v OFS='\t' -v start="$VARIANT_START" '!/^#/ { $2 += start } { print }' "$3.mutations.vcf" |
        alleles truth >"$1.truth"
}

# call_variants MAPPER NAME READS: prints the mapper's rows.
call_variants() {
    local step=variants-$1 bam=$SCRATCH/variants-$1.bam
    map "$1" "$step" chrX.fa "$2" - | logged "$step-sort" samtools sort -l 1 -o "$bam"
    expect "primary records of $step" "$(limited samtools view -c -F 0x900 "$bam")" "$3"
    say "calling: $step"
    logged "$step-mpileup" bcftools mpileup -Ou -f chrX.fa "$bam" | logged "$step-call" bcftools call -Ou -m -v |
        alleles "$step" >"$SCRATCH/$step.calls"
    rm "$bam"
    awk -v mapper="$(title "$1")" -f "$HERE/score-variants.awk" "$2.truth" "$SCRATCH/$step.calls"
}

variants_part() {
    local name=variants-$VARIANT_START-$VARIANT_BASES-seed$SEED mapper mappers=(wfagpu)
    local reads=$((2 * (VARIANT_BASES * COVERAGE / 300)))
    need samtools
    need bcftools
    [[ -e ${name}_1.fq ]] || need dwgsim
    if is_peer bwa; then mappers+=(bwa); fi
    real_data chrX.fa
    limited samtools faidx chrX.fa
    spawn index_for bwa chrX.fa
    spawn cached_reads "$name" region_pairs "$name" "$reads"
    join_jobs
    for mapper in "${mappers[@]}"; do spawn call_variants "$mapper" "$name" "$reads" >"$SCRATCH/$mapper.rows"; done
    join_jobs

    heading "Variant calls"
    table "$VARIANT_BASES bases of chrX at ${COVERAGE}x" Planted Missed False "Precision, %" "Recall, %" "F1, %"
    for mapper in "${mappers[@]}"; do cat "$SCRATCH/$mapper.rows"; done | sort -s -t : -k 1,1
}
