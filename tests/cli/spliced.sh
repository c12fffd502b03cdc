# shellcheck shell=bash
# Reads across introns, in each kind of output.

test_a_spliced_read_has_n_and_the_tags_of_rna() {
    write_gene
    { fastq plus "$(transcript 241 360)" && fastq minus "$(minus NC_001416.1:241-360)" && fastq exon "$(transcript 1 100)"; } >reads.fq
    align -x splice:sr --cs gene.fa reads.fq
    equal "$(grep -v ^@ out.sam | cut -f 1,2,4,6,12- | xargs)" \
        "plus 0 241 60M1012N60M NM:i:0 MD:Z:120 AS:i:120 NH:i:1 HI:i:1 ts:A:+ XS:A:+ cs:Z::60~gt1012ag:60 minus 16 241 60M1012N60M NM:i:0 MD:Z:120 AS:i:120 NH:i:1 HI:i:1 ts:A:- XS:A:+ cs:Z::60~gt1012ag:60 exon 0 1 100M NM:i:0 MD:Z:100 AS:i:100 NH:i:1 HI:i:1 cs:Z::100"
}

test_introns_are_no_columns_of_paf() {
    write_gene
    fastq whole "$(transcript 1 900)" >reads.fq
    align -x splice:hq --format paf gene.fa reads.fq
    equal "$(cut -f 8-11 out.sam | xargs) $(grep -o 'ts:A:.\|cg:Z:[0-9MN]*\|de:f:.*' out.sam | xargs)" \
        "0 3924 900 900 ts:A:+ cg:Z:300M1012N300M2012N300M de:f:0"
}

test_spliced_reads_are_sorted_marked_and_indexed() {
    write_gene
    { fastq a "$(transcript 541 660)" && fastq b "$(transcript 241 360)" && fastq c "$(transcript 241 360)"; } >reads.fq
    align -x splice:sr --mark-duplicates -o out.bam gene.fa reads.fq
    equal "$(samtools view out.bam | cut -f 2,4 | sort -n | xargs)" "0 1553 0 241 1024 241"
    equal "$(samtools view out.bam gene:3630-3640 | cut -f 1)" a
}

test_spliced_reads_reach_the_junction_table_and_the_transcriptome() {
    write_gene
    printf 'gene\t0\t3924\tt\t0\t+\t0\t0\t0\t3\t300,300,300\t0,1312,3624\n' >genes.bed
    { fastq a "$(transcript 205 304)" && fastq b "$(transcript 241 640)"; } >reads.fq
    align -x splice:sr --annotation genes.bed --junctions sj.tab --transcriptome tx.bam gene.fa reads.fq
    equal "$(xargs <sj.tab)" "gene 301 1312 1 1 1 2 0 60 gene 1613 3624 1 1 1 1 0 40"
    equal "$(samtools view tx.bam | cut -f 1,3,4,6 | xargs)" "a t 205 100M b t 241 400M"
}

test_reads_that_look_spliced_get_a_warning_under_auto() {
    local i
    write_gene
    for i in {1..30}; do fastq "r$i" "$(transcript $((210 + i)) $((309 + i)))"; done >short.fq
    for i in {1..30}; do fastq "r$i" "$(transcript "$i" 900)"; done >long.fq
    for i in {1..30}; do fastq "r$i" "$(transcript $((7 * i)) $((7 * i + 70)))AGATCGGAAGAGCACACGTCTGAACTCC"; done >adapter.fq
    align gene.fa short.fq
    grep 'warning: .* give -x splice:sr$' err
    align gene.fa long.fq
    grep 'warning: .* give -x splice$' err
    for i in "gene.fa adapter.fq" "-x sr gene.fa short.fq" "-x splice:sr gene.fa short.fq"; do
        # shellcheck disable=SC2086 # a list of words
        align $i
        equal "$(grep -c warning err)" 0
    done
}
