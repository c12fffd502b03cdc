# shellcheck shell=bash
# The installed C library maps as the command does, through docs/map_example.c.

# maps_as_the_command PRESET REFERENCE READS [MATES]
maps_as_the_command() {
    example "$@" | sort >got
    align -Y -x "$@"
    samtools view -F 0x104 out.sam |
        awk -v OFS='\t' '{ print $1, int($2 / 64) % 4, $3, $4, int($2 / 16) % 2 ? "-" : "+", $5, $6 }' | sort >wanted
    sed -E 's|^([^\t]*)/[12]\t([12])|\1\t\2|' got | sort | cmp - wanted
    [[ -s wanted ]]
}

# The pairs make three batches, and the leading ones come from repeats, where names break ties.
test_the_library_maps_short_pairs_as_the_command_does() {
    build_example
    "$BUILD/make-reads" lambda.fa short 45000 100 2 more1.fq more2.fq
    cat r1.fq more1.fq >all1.fq
    cat r2.fq more2.fq >all2.fq
    gzip <ref.fa >ref.fa.gz
    maps_as_the_command auto ref.fa.gz all1.fq all2.fq
}

test_the_library_maps_long_reads_as_the_command_does() {
    build_example
    "$BUILD/make-reads" lambda.fa hifi 1400 5000 1 long.fq
    fastq split "$(bases NC_001416.1:1001-4000)$(minus NC_001416.1:30001-32000)" >>long.fq
    maps_as_the_command map-hifi ref.fa long.fq
    equal "$(grep -c ^split got)" 2
    "$BUILD/make-reads" lambda.fa ont 30 3000 1 noisy.fq
    maps_as_the_command auto ref.fa noisy.fq
}

test_the_library_takes_each_kind_of_preset() {
    build_example
    write_gene
    fastq spliced "$(transcript 231 380)" >rna.fq
    maps_as_the_command splice:sr gene.fa rna.fq
    equal "$(cut -f 7 got)" 70M1012N80M
    fastq tiny "$(bases NC_001416.1:5001-5028 | changed 14)" >tiny.fq
    maps_as_the_command ancient ref.fa tiny.fq
    fastq contig "$(bases NC_001416.1:1-20000)$(bases NC_001416.1:20101-40000)" >contig.fq
    maps_as_the_command asm5 ref.fa contig.fq
}

test_the_library_names_a_bad_reference_or_read() {
    build_example
    equal "$(example auto missing.fa r1.fq 2>&1 || echo $?)" $'example: missing.fa: No such file or directory\n2'
    equal "$(example sr:hq ref.fa r1.fq 2>&1 || echo $?)" $'example: there is no preset \'sr:hq\'\n2'
    { fastq good ACGT && fastq bad AC1T; } >bad.fq
    equal "$(example auto ref.fa bad.fq 2>&1 || echo $?)" $'example: reads[1]: it has \'1\', which is no base\n2'
}
