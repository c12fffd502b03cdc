# shellcheck shell=bash
# --metrics. samtools and mosdepth are run beside it. The values for Picard's files are those that Picard 2.27 gives.

use_easy_reads

L=NC_001416.1

# Writes mixed.fq, interleaved: pairs with copies, pairs whose mates overlap across gaps, and long reads.
mixed_reads() {
    local start
    paste r1.fq r2.fq | awk -f "$TESTS/../bench/plant-duplicates.awk" >mixed.fq
    for start in 2001 2011 2021; do
        fastq "overlap$start" "$(bases $L:$start-2070)$(bases $L:2076-2150)"
        fastq "overlap$start" "$(minus $L:2113-$((start + 190)))$(minus $L:2076-2110)$(minus $L:2030-2070)"
    done >>mixed.fq
    { fastq same "$(bases $L:3001-3100)" && fastq same "$(minus $L:3001-3100)" && fastq nowhere NNNN; } >>mixed.fq
    "$BUILD/make-reads" lambda.fa ont 6 3000 1 long.fq
    cat long.fq >>mixed.fq
}

# as_samtools FILE: the counts must be samtools', and with as_mosdepth the depths mosdepth's.
as_samtools() {
    samtools flagstat "$1" | diff - m.flagstat
    samtools sort "$1" | samtools idxstats - | diff - m.idxstats
}

as_mosdepth() {
    mosdepth -n theirs "$1"
    diff theirs.mosdepth.summary.txt m.mosdepth.summary.txt
    diff theirs.mosdepth.global.dist.txt m.mosdepth.global.dist.txt
}

# rows ENDING: the rows of a Picard file's first table, and histogram ENDING those of its second.
rows() { sed -n '/^## METRICS/,/^$/p' "m.$1" | sed '1,2d; /^$/d' | tr '\t' ' ' | sed 's/ *$//' | paste -sd ,; }
histogram() { sed '1,/^## HISTOGRAM/d; /^$/d' "m.$1" | tr '\t' ' '; }

# pair NAME START INSERT
pair() { fastq "$1" "$(bases "$L:$2-$(($2 + 49))")" && fastq "$1" "$(minus "$L:$(($2 + $3 - 50))-$(($2 + $3 - 1))")"; }

test_counts_of_unsorted_records_are_samtools() {
    local options
    mixed_reads
    for options in '' '--secondary 3 -M' --mapped-only; do
        # shellcheck disable=SC2086 # several words
        align -p --metrics m -K 9000 $options ref.fa mixed.fq
        as_samtools out.sam
    done
    equal "$(echo m.*)" "m.flagstat m.idxstats m.insert_size_metrics"
}

test_counts_and_depths_of_sorted_records_are_samtools_and_mosdepths() {
    mixed_reads
    align -p --metrics m --sort --eqx --secondary 2 -o out.bam ref.fa mixed.fq
    as_samtools out.bam
    as_mosdepth out.bam
    [[ ! -e m.duplicate_metrics ]]
    align -p --metrics m --mark-duplicates -o out.bam ref.fa mixed.fq
    as_samtools out.bam
    as_mosdepth out.bam
}

test_introns_and_high_depths_are_as_in_mosdepth() {
    local i
    write_gene
    fastq r "$(transcript 251 350)" >first.fq
    fastq r "$(minus $L:281-380)" >second.fq
    for i in 1 2 3 4 5 6 7 8 9; do cat first.fq first.fq >twice && mv twice first.fq && cat second.fq second.fq >twice && mv twice second.fq; done
    awk 'NR % 4 == 1 { $0 = $0 NR } 1' first.fq >1.fq
    awk 'NR % 4 == 1 { $0 = $0 NR } 1' second.fq >2.fq
    align -x splice:sr --metrics m --sort -o out.bam gene.fa 1.fq 2.fq
    equal "$(sed -n 2p m.mosdepth.summary.txt | cut -f 3,6 | xargs)" "$((2 ** i * 130)) $((2 ** i))"
    as_mosdepth out.bam
}

test_a_cigar_in_a_tag_counts_in_the_depth() {
    awk 'BEGIN { srand(1); printf ">r\n"; for (i = 0; i < 700000; i++) printf "%s", substr("ACGT", int(4 * rand()) + 1, 1); print "" }' >large.fa
    sed '2s/\(.\{19\}\)./\1/g' large.fa >read.fa
    align --metrics m --sort -o out.bam large.fa read.fa
    (($(samtools view out.bam | cut -f 6 | tr -cd MD | wc -c) > 65535))
    as_mosdepth out.bam
}

test_reads_that_failed_qc_are_counted_apart() {
    printf '%s\t%s\t*\t0\t0\t*\t*\t0\t0\t%s\t*\n' failed 516 "$(bases $L:101-140)" passed 4 "$(bases $L:201-240)" | samtools view -o reads.bam
    align --metrics m --sort -o out.bam ref.fa reads.bam
    as_samtools out.bam
    as_mosdepth out.bam
}

test_insert_sizes_are_picards() {
    local i=0 insert
    for insert in 200 201 201 210 215 230 231 260 300 20000; do pair "in$((++i))" $((1000 + 300 * i)) $insert; done >reads.fq
    { fastq out "$(minus $L:101-150)" && fastq out "$(bases $L:401-450)" && pair copy 1300 200; } >>reads.fq
    align -p --metrics m --mark-duplicates ref.fa reads.fq
    equal "$(rows insert_size_metrics)" \
        "222.5 201 21.5 200 20000 227.555556 33.455609 10 FR 15 17 19 25 43 43 45 77 157 39557 39557,250 250 0 250 250 250 ? 1 RF 1 1 1 1 1 1 1 1 1 1 1"
    equal "$(histogram insert_size_metrics | paste -sd ,)" \
        "insert_size All_Reads.fr_count All_Reads.rf_count,200 1 0,201 2 0,210 1 0,215 1 0,230 1 0,231 1 0,250 0 1,260 1 0,300 1 0"
}

# In the first set three pairs form a chain, of which the ends are not close.
optical_reads() {
    local name
    for name in 1:1000:1000 1:1090:1000 1:1180:1050 1:5000:1000 2:1000:1000; do pair "m:1:$name" 1001 300; done
    pair m:1:1:10:10 2001 300 && pair m:1:1:10:111 2001 300 && pair m:1:1:10:20 3001 300
    fastq m:1:1:20:20 "$(bases $L:3001-3050)" && fastq m:1:1:30:30 NNNN
}

test_duplicate_metrics_are_picards() {
    optical_reads >reads.fq
    align -p --metrics m --mark-duplicates ref.fa reads.fq
    equal "$(rows duplicate_metrics)" "Unknown Library 1 8 0 1 1 5 2 0.647059 3"
    equal "$(histogram duplicate_metrics | sed -n '1,6p; $p' | paste -sd ,)" \
        "BIN CoverageMult all_sets optical_sets non_optical_sets,1.0 0.930517 1 0 1,2.0 0.995172 1 0 1,3.0 0.999665 0 1 1,4.0 0.999977 0 0 0,5.0 0.999998 1 0 0,100.0 1 0 0 0"
    mv out.sam usual.sam
    align -p --metrics m --mark-duplicates --optical-distance 101 ref.fa reads.fq
    equal "$(rows duplicate_metrics | cut -d ' ' -f 9)" 3
    gives_same <(grep -v '^@PG' usual.sam)
}

test_each_library_has_a_row_and_each_read_group_its_own_tiles() {
    local group
    for group in a b c; do pair "$group:1:1:10:10" 1001 300 >$group.fq; done
    align -p --metrics m --mark-duplicates ref.fa -R '@RG\tID:a\tLB:x' a.fq -R '@RG\tID:b\tLB:w' b.fq -R '@RG\tID:c\tLB:x' c.fq
    equal "$(rows duplicate_metrics)" "w 0 1 0 0 0 0 0 0,x 0 2 0 0 0 1 0 0.5 1"
    equal "$(histogram duplicate_metrics | paste -sd ,)" "set_size all_sets non_optical_sets,1.0 1 1,2.0 1 1"
}

test_a_tie_goes_to_the_first_on_the_flow_cell() {
    local name
    for name in 2:5:5 1:9:1 1:8:7 1:8:6; do pair "m:1:$name" 1001 300; done >reads.fq
    align -p --mark-duplicates ref.fa reads.fq
    equal "$(samtools view -F 1024 out.sam | cut -f 1 | uniq)" m:1:1:8:6
}

test_metrics_do_not_depend_on_spills() {
    local file
    mixed_reads
    sed -E 's/^@(pair|copy)(.)(.*)/@\1:1:\2:1\3:1/' mixed.fq >located.fq
    mkdir spilled
    expected -p --metrics m --mark-duplicates -t 1 ref.fa located.fq >right.sam
    align -p --metrics spilled/m --mark-duplicates --sort-memory 8K -K 2000 ref.fa located.fq
    gives_same right.sam
    for file in m.*; do cmp "$file" "spilled/$file"; done
    (($(rows duplicate_metrics | cut -d ' ' -f 9) > 0))
}

test_no_reads_give_metrics_of_nothing() {
    align --metrics m --mark-duplicates -o out.bam ref.fa /dev/null
    as_samtools out.bam
    as_mosdepth out.bam
    equal "$(rows insert_size_metrics)$(rows duplicate_metrics)" ""
}

test_metrics_appear_only_with_the_output() {
    refused 2 'record 2: the file ends' --metrics m --mark-duplicates ref.fa <(head -n 6 r1.fq)
    refused 2 "takes the start of the files' names, such as qc/sample" --metrics qc/ ref.fa r1.fq
    refused 3 'qc/m.flagstat: cannot write' --metrics qc/m ref.fa r1.fq
    refused 2 '--metrics needs a file of its own' --metrics m --stats m.idxstats ref.fa r1.fq
    equal "$(find . -name 'm.*')" ""
}
