# shellcheck shell=bash
# Reads across introns, in each kind of output.

test_a_spliced_read_has_n_and_the_tags_of_rna() {
    write_gene
    { fastq plus "$(transcript 241 360)" && fastq minus "$(minus NC_001416.1:241-360)" && fastq exon "$(transcript 1 100)"; } >reads.fq
    align -x splice:sr --cs gene.fa reads.fq
    equal "$(grep -v ^@ out.sam | cut -f 1,2,4,6,12- | xargs)" \
        "plus 0 241 60M1012N60M NM:i:0 MD:Z:120 AS:i:120 NH:i:1 HI:i:1 ts:A:+ XS:A:+ cs:Z::60~gt1012ag:60 minus 16 241 60M1012N60M NM:i:0 MD:Z:120 AS:i:120 NH:i:1 HI:i:1 ts:A:- XS:A:+ cs:Z::60~gt1012ag:60 exon 0 1 100M NM:i:0 MD:Z:100 AS:i:100 NH:i:1 HI:i:1 cs:Z::100"
}

# The read is the first gene's, with one error that makes its last exon equal to the second gene's.
test_a_long_read_stays_in_one_gene_of_a_tandem_family() {
    local gene
    write_gene
    gene=$(sed 1d gene.fa)
    printf '>family\n%s\n' "$gene$(bases NC_001416.1:5001-7000)$(changed 101 201 1451 3801 <<<"$gene")" >family.fa
    fastq r "$(transcript 1 900 | changed 777)" >reads.fq
    align -x splice:hq family.fa reads.fq
    equal "$(columns 2,4,6)" "0 1 300M1012N300M2012N300M,"
}

test_a_long_read_takes_the_better_of_two_similar_exons() {
    local gene
    write_gene
    gene=$(sed 1d gene.fa)
    printf '>gene\n%s\n' "${gene:0:1312}$(changed 151 <<<"${gene:1312:300}")GTAAGT$(bases NC_001416.1:5001-6000)TTTCAG${gene:1312}" >twice.fa
    { fastq first "$(transcript 1 900 | changed 451)" && fastq second "$(transcript 1 900)"; } >reads.fq
    align -x splice:hq twice.fa reads.fq
    equal "$(columns 1,6)" "first 300M1012N300M3324N300M,second 300M2324N300M2012N300M,"
}

# The exons differ only between two of the reads' gaps, where no seed fits.
test_a_noisy_long_read_takes_the_better_of_two_similar_exons() {
    local i gene exon
    gene=$(transcript 1 200)
    i=2001
    for exon in "$(transcript 301 400 | changed 77 81)" "$(transcript 301 400)"; do
        gene+=GTAAGT$(bases NC_001416.1:$i-$((i + 987)))TTTCAG$exon
        fastq r "$(transcript 1 200)${exon:0:70}${exon:72:12}${exon:87}$(transcript 601 800)"
        i=$((i + 1000))
    done >reads.fq
    printf '>gene\n%s\n' "${gene}GTAAGT$(bases NC_001416.1:8001-8988)TTTCAG$(transcript 601 800)" >twice.fa
    align -x splice twice.fa reads.fq
    equal "$(columns 6 | grep -o '[0-9]*N' | xargs)" "1000N 2100N 2100N 1000N"
}

test_a_long_read_skips_exons_in_an_array_of_similar_ones() {
    local i gene exon exons=()
    gene=$(transcript 1 200)
    for i in {0..3}; do
        exon=$(transcript 301 500 | changed $((40 * i + 30)) $((40 * i + 40)))
        exons+=("$exon")
        gene+=GTAAGT$(bases "NC_001416.1:$((1000 * i + 2001))-$((1000 * i + 2988))")TTTCAG$exon
    done
    printf '>gene\n%s\n' "${gene}GTAAGT$(bases NC_001416.1:8001-8988)TTTCAG$(transcript 601 800)" >array.fa
    fastq r "$(transcript 1 200)${exons[0]}${exons[3]}$(transcript 601 800)" >reads.fq
    align -x splice:hq array.fa reads.fq
    equal "$(columns 6)" "200M1000N200M3400N200M1000N200M,"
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

test_mates_across_introns_are_a_proper_pair_whatever_the_insert_size() {
    write_gene
    fastq p "$(transcript 101 200)" >1.fq
    fastq p "$(minus NC_001416.1:701-800)" >2.fq
    align -x splice:sr -I 300,10 gene.fa 1.fq 2.fq
    equal "$(columns 2,9)" "99 3724,147 -3724,"
}

# The second contig is a copy of the first two exons.
test_the_secondary_records_of_spliced_mates_are_pairs() {
    write_gene
    { cat gene.fa && echo '>copy' && sed 1d gene.fa | cut -c 1-1700; } >two.fa
    fastq p "$(transcript 251 350)" >1.fq
    fastq p "$(minus NC_001416.1:401-500)" >2.fq
    align -x splice:sr two.fa 1.fq 2.fq
    equal "$(columns 5,7,9)" "0 = 1262,0 = 1262,0 = -1262,0 = -1262,"
    equal "$(grep -o 'NH:i:2.HI:i:.' out.sam | xargs)" "NH:i:2 HI:i:1 NH:i:2 HI:i:2 NH:i:2 HI:i:1 NH:i:2 HI:i:2"
    equal "$(columns 3 | tr , '\n' | sort | uniq -c | xargs)" "2 copy 2 gene"
    align -x splice:sr --alt <(echo copy) two.fa 1.fq 2.fq
    equal "$(columns 3)" "gene,gene,"
}

test_a_poly_a_tail_gets_no_record_of_its_own() {
    local tail preset
    write_gene
    tail=$(printf 'A%.0s' {1..70})
    printf '>run\n%s\n' "$(bases NC_001416.1:9001-9100)$tail$(bases NC_001416.1:9101-9200)" >>gene.fa
    fastq tailed "$(transcript 841 900)$tail" >reads.fq
    for preset in splice:sr splice:hq; do
        align -x $preset gene.fa reads.fq
        equal "$(columns 3,4)" "gene 3865,"
    done
}
