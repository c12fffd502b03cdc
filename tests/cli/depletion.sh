# shellcheck shell=bash
# --unmapped, --min-aligned and --min-identity.

use_easy_reads

L=NC_001416.1
FOREIGN=GATCCGTTAGCATGCAAGTCTAGGCTAACGTTCGATCAGGTACCTATGCGA

# 1.fq and 2.fq get a pair that maps, one that half does, and two that do not.
mixed_pairs() {
    { fastq 'a/1 first' $FOREIGN && fastq host/1 "$(bases $L:1001-1050)" && fastq half/1 $FOREIGN && fastq $'z/1\t1:N:0' ''; } >1.fq
    { fastq 'a/2 second' NNACGT && fastq host/2 "$(minus $L:1201-1250)" && fastq half/2 "$(bases $L:2001-2050)" && fastq z/2 ACGT; } >2.fq
    sed 5,12d 1.fq >right1.fq
    sed 5,12d 2.fq >right2.fq
}

test_unmapped_pairs_are_written_as_they_came() {
    mixed_pairs
    align --unmapped u1.fq,u2.fq ref.fa 1.fq 2.fq
    cmp u1.fq right1.fq
    cmp u2.fq right2.fq
    gives_same <(expected ref.fa 1.fq 2.fq)
    align --unmapped u.fq --sort --mapped-only -K 50 ref.fa <(sed 's/$/\r/' 1.fq) 2.fq
    cat <(head -n 4 right1.fq) <(head -n 4 right2.fq) <(tail -n 4 right1.fq) <(tail -n 4 right2.fq) | cmp - u.fq
}

test_unmapped_reads_are_compressed_as_the_name_says() {
    local kind
    sed '2~4y/ACGT/CATG/' r1.fq >reads.fq
    for kind in gz:gzip zst:zstd bz2:bzip2 xz:xz; do
        align --unmapped "u.fq.${kind%:*}" --min-aligned 0.9 -K 40k lambda.fa reads.fq
        "${kind#*:}" -dc "u.fq.${kind%:*}" | cmp - reads.fq
        align --unmapped "none.${kind%:*}" lambda.fa /dev/null
        equal "$("${kind#*:}" -dc "none.${kind%:*}" | wc -c)" 0
    done
}

test_unmapped_reads_from_bam_and_fasta() {
    fastq r $FOREIGN >read.fq
    samtools import -0 read.fq -o read.bam
    align --unmapped u.fq ref.fa read.bam
    cmp u.fq read.fq
    align --unmapped u.fq ref.fa <(printf '>r x\nAC\nGT\n')
    equal "$(paste -s u.fq)" $'@r x\tACGT\t+\t""""'
}

test_unmapped_files_that_cannot_be_right_are_refused() {
    refused 2 "the read 'r' has no mate, so give --unmapped one file" --unmapped u1.fq,u2.fq ref.fa <(fastq r ACGT)
    refused 2 'one file, or two with a comma' --unmapped u1.fq, ref.fa r1.fq
    refused 2 '--unmapped needs a file of its own' --unmapped u.fq,u.fq ref.fa r1.fq r2.fq
    refused 2 'u.bam: --unmapped cannot write this format' --unmapped u.bam ref.fa r1.fq
    refused 2 'u.fa.gz: --unmapped cannot write this format' --unmapped u.fa.gz ref.fa r1.fq
    refused 2 'both an input and an output' --unmapped r1.fq ref.fa r1.fq
    equal "$(find . -name 'u*.fq')" ""
}

test_a_read_needs_so_much_of_its_length_aligned() {
    { fastq half "$(bases $L:1001-1050)$(bases $L:1051-1100 | tr ACGT CGTA)" && fastq split "$(bases $L:1001-1050)$(minus $L:9001-9050)"; } >reads.fq
    align --min-aligned 0.5 ref.fa reads.fq
    equal "$(samtools view -c -f 4 out.sam)" 0
    align --min-aligned 0.51 ref.fa reads.fq
    equal "$(samtools view -f 4 out.sam | cut -f 1) $(samtools view -c -F 4 out.sam)" "half 2"
    refused 2 "'90' is not a number from 0 to 1" --min-aligned 90 ref.fa reads.fq
}

test_identity_counts_a_gap_once() {
    { fastq changed "$(bases $L:1001-1100 | changed 30 50 70)" && fastq gap "$(bases $L:1001-1050)$(bases $L:1061-1110)"; } >reads.fq
    align --min-identity 0.97 ref.fa reads.fq
    equal "$(columns 2)" "0,0,"
    align --min-identity 0.98 ref.fa reads.fq
    equal "$(columns 2)" "4,0,"
    refused 2 'does not go with --bisulfite' --min-identity 0.9 --bisulfite ref.fa reads.fq
}

test_the_mate_of_a_rejected_read_is_rated_alone() {
    printf '>twice\n%s\n' "$(bases $L:1-5000)$(bases $L:1001-1100)$(bases $L:9001-9500)" >twice.fa
    fastq r "$(bases $L:1001-1100)" >1.fq
    fastq r "$(minus $L:1201-1300 | changed 30 50 70)" >2.fq
    align -I 300 twice.fa 1.fq 2.fq
    (($(columns 5 | cut -d , -f 1) > 30))
    align -I 300 --min-identity 0.98 --explain r twice.fa 1.fq 2.fq
    equal "$(columns 2,5)" "73 0,133 0,"
    grep -q '/2: unmapped; .*--min-identity' err
}

test_a_mate_under_a_threshold_breaks_its_pair() {
    { fastq kept "$(bases $L:1001-1100 | changed 30 50 70)" && fastq weak "$(bases $L:2001-2100 | changed 30 50 70)"; } >1.fq
    { fastq kept "$(minus $L:1201-1300)" && fastq weak "$(minus $L:2276-2300)"; } >2.fq
    align -I 300 ref.fa 1.fq 2.fq
    equal "$(columns 2)" "99,147,99,147,"
    align -I 300 --min-identity 0.98 --unmapped u.fq ref.fa 1.fq 2.fq
    equal "$(columns 2,4) $(grep -c '^@weak' u.fq)" "101 1201,153 1201,77 0,141 0, 2"
    valid
}
