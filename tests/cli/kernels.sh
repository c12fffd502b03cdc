# shellcheck shell=bash
# Small runs that reach every kernel, for the slow checkers: 32 lanes and compute-sanitizer.

test_pairs_equal_the_cpu() {
    head -n 160 r1.fq >1.fq
    head -n 160 r2.fq >2.fq
    expected ref.fa 1.fq 2.fq >expected.sam
    align ref.fa 1.fq 2.fq
    gives_same expected.sam
}

test_noisy_and_odd_reads_equal_the_cpu() {
    "$BUILD/make-reads" ref.fa ont 8 200 1 1.fq 2.fq
    awk 'NR % 2 == 0 { $0 = substr($0, 1, 500) } 1' 1.fq 2.fq >reads.fq
    {
        fastq empty "" && fastq unknown NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN
        fastq overhang "ACGTTGCATG$(bases short9)TTGACCAGTA"
        fastq rescued/1 "$(bases NC_001416.1:5001-5100)"
        fastq rescued/2 "$(minus NC_001416.1:5301-5400 | diverged)"
    } >>reads.fq
    expected -p ref.fa reads.fq >expected.sam
    align -p ref.fa reads.fq
    gives_same expected.sam
    valid
}
