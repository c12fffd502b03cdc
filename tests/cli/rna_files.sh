# shellcheck shell=bash
# The options for RNA-seq: the annotation, and the files that are written beside the records.

L=NC_001416.1
ALL_FILES=(--junctions sj.tab --gene-counts genes.tab --transcriptome tx.bam)

# exon START END STRAND GENE TRANSCRIPT
exon() { printf '%s\tx\texon\t%s\t%s\t.\t%s\t.\tgene_id "%s"; transcript_id "%s";\n' $L "$@"; }

write_genes() {
    { exon 1001 2000 + a a1 && exon 3001 9000 + a a1 && exon 1001 9000 + a a2 && exon 20001 40000 - b b1; } >genes.gtf
    "$BUILD/make-reads" lambda.fa short 300 100 1 1.fq 2.fq
}

rna() { align -x splice:sr --annotation genes.gtf "$@"; }
left_behind() { find . -name '*.tab' -o -name tx.bam -o -name '.wfagpu*'; }

test_rna_pairs_are_counted_and_put_on_transcripts() {
    write_genes
    { fastq p "$(bases $L:3101-3200)" && fastq q "$(bases $L:30001-30100)" && fastq r "$(bases $L:45001-45100)"; } >1.fq
    { fastq p "$(minus $L:3301-3400)" && fastq q "$(minus $L:30201-30300)" && fastq r "$(minus $L:45201-45300)"; } >2.fq
    rna "${ALL_FILES[@]}" lambda.fa 1.fq 2.fq
    equal "$(grep -c 'insert size' err) $(wc -c <sj.tab)" "0 0"
    equal "$(xargs <genes.tab)" "N_unmapped 0 0 0 N_multimapping 0 0 0 N_noFeature 1 2 2 N_ambiguous 0 0 0 a 1 1 0 b 1 0 1"
    samtools quickcheck tx.bam
    equal "$(samtools view -H tx.bam | grep ^@SQ | cut -f 2,3 | xargs)" "SN:a1 LN:7000 SN:a2 LN:8000 SN:b1 LN:20000"
    equal "$(samtools view tx.bam | cut -f 1,3,4,9 | xargs)" \
        "p a1 1101 300 p a1 1301 -300 p a2 2101 300 p a2 2301 -300 q b1 9901 -300 q b1 9701 300"
    equal "$(samtools view tx.bam | tail -n 2 | cut -f 10 | xargs)" "$(minus $L:30001-30100) $(minus $L:30201-30300)"
}

test_rna_files_do_not_depend_on_threads_batches_or_the_outputs_format() {
    write_genes
    all_files() { cat sj.tab genes.tab && samtools view tx.bam; }
    rna -t 1 "${ALL_FILES[@]}" lambda.fa 1.fq 2.fq
    all_files >first
    (($(samtools view -c tx.bam) > 200))
    equal "$(awk '{ a += $2; b += $3; c += $4 } END { print a, b, c }' genes.tab)" "300 300 300"
    rna -t 3 -K 2k --mark-duplicates --format cram "${ALL_FILES[@]}" lambda.fa 1.fq 2.fq
    all_files | cmp - first
}

test_rna_annotations_may_be_compressed_or_piped_in_any_format() {
    write_genes
    rna --gene-counts first.tab lambda.fa 1.fq
    awk -F '\t' -v OFS='\t' '{ split($9, ids, "\""); $9 = "Parent=" ids[4]; print; $3 = "mRNA"; $9 = "ID=" ids[4] ";Parent=" ids[2] } 1' \
        genes.gtf | sed 's/$/\r/' | gzip >genes.gz
    rna --annotation genes.gz --gene-counts genes.tab lambda.fa 1.fq
    cmp genes.tab first.tab
    printf '%s\t20000\t40000\tb\t0\t-\t0\t0\t0\t1\t20000,\t0,\n' $L | rna --annotation - --gene-counts genes.tab lambda.fa 1.fq
    equal "$(tail -n 1 genes.tab)" "$(tail -n 1 first.tab)"
}

test_rna_annotations_that_do_not_fit_are_named() {
    write_genes
    sed "s/^$L/1/" genes.gtf >other.gtf
    refused 2 "other.gtf: none of its contigs is in the reference: .*'1'.*'$L'" -x splice --annotation other.gtf "${ALL_FILES[@]}" lambda.fa 1.fq
    refused 2 'standard input: line 5: it ends at 48503' -x splice --annotation - lambda.fa 1.fq < <(cat genes.gtf && exon 1 48503 + c c)
    refused 2 'lambda.fa: not GTF, GFF3 or BED' -x splice --annotation lambda.fa lambda.fa 1.fq
    refused 2 "transcript 'a b': the name has" -x splice --annotation <(exon 1 99 + a 'a b') "${ALL_FILES[@]}" lambda.fa 1.fq
    equal "$(left_behind)" ""
    rna --annotation <(cat other.gtf genes.gtf) lambda.fa 1.fq
    equal "$(grep -c "warning: .*the reference lacks 1 of its 2 contigs, such as '1'" err)" 1
}

test_rna_runs_that_fail_leave_no_file_and_wait_for_no_pipe() {
    write_genes
    refused 2 'record 300' -x splice:sr -K 2k --annotation genes.gtf "${ALL_FILES[@]}" lambda.fa <(head -n -1 1.fq)
    refused 3 '/dev/full' -x splice:sr --annotation genes.gtf "${ALL_FILES[@]}" --gene-counts /dev/full lambda.fa 1.fq
    equal "$(left_behind)" ""
    mkfifo silent
    refused 2 'this is FASTQ' -x splice --annotation silent 1.fq 2.fq
}

test_rna_options_need_their_preset_and_annotation() {
    local option
    write_genes
    for option in --annotation --junctions --gene-counts --transcriptome --max-intron; do
        refused 2 "$option needs -x splice" $option 100 lambda.fa 1.fq
    done
    for option in --gene-counts --transcriptome; do refused 2 "$option needs --annotation" -x splice $option x lambda.fa 1.fq; done
    refused 2 "'19' is not a length from 20" -x splice --max-intron 19 lambda.fa 1.fq
    refused 2 'genes.gtf: this is both an input and an output' -x splice --annotation genes.gtf --junctions genes.gtf lambda.fa 1.fq
    refused 2 '--gene-counts needs a file of its own' -x splice --annotation genes.gtf --junctions x --gene-counts ./x lambda.fa 1.fq
    refused 2 '--junctions needs a file of its own' -x splice --junctions out.sam lambda.fa 1.fq
    refused 2 'x.gz: --junctions cannot write this format' -x splice --junctions x.gz lambda.fa 1.fq
}

test_rna_options_of_minimap2_are_taken() {
    write_genes
    printf '%s\t2000\t3000\t.\t0\t+\n' $L >introns.bed
    run minimap2 -ax splice:sr -G 5k --junc-bed introns.bed lambda.fa 1.fq 2.fq
    equal "$(samtools view -c -f 1 -F 0x900 out.sam)" 600
    run minimap2 -ax splice -uf -k14 lambda.fa 1.fq
    grep -q 'ignoring -k -u' err
    export COMMAND=minimap2
    refused 2 '--junc-bed needs -x splice' --junc-bed introns.bed lambda.fa 1.fq
    refused 2 '-G needs -x splice' -G 5k lambda.fa 1.fq
    refused 2 'not both' -x splice --junc-bed introns.bed --annotation genes.gtf lambda.fa 1.fq
    refused 2 'introns.bed: it has only introns' -x splice --junc-bed introns.bed --gene-counts x lambda.fa 1.fq
    refused 2 '--write-junc is refused' -x splice --write-junc lambda.fa 1.fq
}
