# shellcheck shell=bash
# --umi.

use_easy_reads

L=NC_001416.1

# copies COUNT UMI [START]: so many interleaved pairs of one fragment, with the UMI in their names.
copies() {
    local i first second start=${3:-1001}
    first=$(bases "$L:$start-$((start + 49))") second=$(minus "$L:$((start + 200))-$((start + 249))")
    for ((i = 0; i < $1; i++)); do fastq "r$start.$i:$2" "$first" && fastq "r$start.$i:$2" "$second"; done
}

# molecules: the UMIs of each molecule in out.sam, with the number of its unmarked pairs.
molecules() {
    samtools view -f 64 out.sam | awk '{ match($0, /RX:Z:[^\t]*/); umi = substr($0, RSTART + 5, RLENGTH - 5)
        match($0, /MI:Z:[^\t]*/); m = substr($0, RSTART, RLENGTH)
        if (!seen[m, umi]++) umis[m] = umis[m] umi " "
        kept[m] += $2 < 1024 }
        END { for (m in umis) print umis[m] kept[m] }' | sort | paste -sd ,
}

family() { copies 9 AAAAAA && copies 5 AAAAAC && copies 1 AAAACC && copies 6 AAAAGA && copies 1 TTTTTT && copies 1 AAAAAA 1002; }

test_umis_are_joined_by_the_directional_rule() {
    family >reads.fq
    align -p --umi name ref.fa reads.fq
    equal "$(molecules)" "AAAAAA 1,AAAAAA AAAAAC AAAACC 1,AAAAGA 1,TTTTTT 1"
    equal "$(grep -c warning err)" 0
    align -p --umi name --umi-edits 0 ref.fa reads.fq
    equal "$(molecules)" "AAAAAA 1,AAAAAA 1,AAAAAC 1,AAAACC 1,AAAAGA 1,TTTTTT 1"
}

test_a_molecule_has_the_number_of_its_unmarked_read() {
    { copies 1 ACGT | sed 's/^I/5/' && copies 1 ACGT | sed 's/^@r/@best/' && fastq lone:ACGT "$(bases $L:1001-1050)" &&
        fastq half:ACGT "$(bases $L:5001-5050)" && fastq half:ACGT NNNN && fastq none:ACGT NNNN; } >reads.fq
    align -p --umi name ref.fa reads.fq
    equal "$(samtools view out.sam | awk '{ print substr($1, 1, 4), ($2 >= 1024), $NF }' | sort -u | paste -sd ,)" \
        "best 0 MI:Z:0000000003,half 0 MI:Z:0000000006,lone 0 MI:Z:0000000005,none 0 RX:Z:ACGT,r100 1 MI:Z:0000000003"
}

test_each_spelling_of_a_umi() {
    { copies 1 ACGT+TTNA && copies 1 ACGT-TTNA && copies 1 rACGT+rTTNA && copies 1 x_ACGTTTNA && copies 1 TTNA+ACGT; } >reads.fq
    align -p --umi name --umi-edits 0 ref.fa reads.fq
    equal "$(molecules)" "ACGT-TTNA ACGTTTNA 1,TTNA-ACGT 1"
    fastq r:ACGT/1 "$(bases $L:1001-1050)" >single.fq
    align --umi name ref.fa single.fq
    grep -q RX:Z:ACGT out.sam
}

test_umis_in_tags_mark_as_those_in_names() {
    family >reads.fq
    align -p --umi name ref.fa reads.fq
    molecules >right.txt
    sed -E '1~4s/:(.*)/\1 RX:Z:\1\tMI:Z:stale/' reads.fq >comments.fq
    align -p --umi RX ref.fa comments.fq
    molecules | cmp - right.txt
    samtools import -T RX,MI -o reads.bam <(sed -n '1~8,+3p' comments.fq) <(sed -n '5~8,+3p' comments.fq)
    align --umi RX ref.fa reads.bam
    molecules | cmp - right.txt
    equal "$(grep -c stale out.sam)" 0
}

test_the_first_mates_strand_tells_molecules_apart() {
    { copies 1 ACGT && fastq other:ACGT "$(minus $L:1201-1250)" && fastq other:ACGT "$(bases $L:1001-1050)"; } >reads.fq
    align -p --umi name ref.fa reads.fq
    equal "$(molecules)" "ACGT 1,ACGT 1"
}

test_a_bad_umi_is_an_error_that_names_the_read() {
    local umi
    for umi in ACXT '' ACGT+ 1234 "$(printf 'A%.0s' {1..33})"; do
        { copies 1 ACGT && fastq "bad:$umi" ACGT; } >reads.fq
        refused 2 "the read 'bad:${umi/+/.}' has no UMI after its name's last" -p --umi name ref.fa reads.fq
    done
    refused 2 "the read 'r' has no RX tag" --umi RX ref.fa <(fastq r ACGT)
    refused 2 "the read 'r' has 'AC.T' in its RX tag" --umi RX ref.fa <(fastq 'r RX:Z:AC.T' ACGT)
    refused 2 "'names' is neither name nor a tag" --umi names ref.fa r1.fq
    refused 2 "'4' is not a number from 0 to 3" --umi name --umi-edits 4 ref.fa r1.fq
}

test_umis_in_names_get_a_warning_without_the_option() {
    copies 1 ACGTAC >reads.fq
    align -p --mark-duplicates ref.fa reads.fq
    grep -q 'warning: the reads have UMIs (in their names).*give --umi name' err
    align -p --sort ref.fa reads.fq
    equal "$(grep -c warning err)" 0
}

# Its signatures fill many slices of the merge. Each UMI has a check base, so no two are neighbours.
test_a_locus_with_thousands_of_umis_is_judged_whole() {
    awk -v bases="$(bases $L:1001-1036)" 'BEGIN { for (copy = 0; copy < 2; copy++) for (i = 0; i < 4096; i++) {
        umi = ""; sum = 0
        for (n = i; length(umi) < 6; n = int(n / 4)) { umi = umi substr("ACGT", n % 4 + 1, 1); sum += n % 4 }
        printf ">m:1:1:%d:%d:%s%s\n%s\n", i, 9000 * copy, umi, substr("ACGT", sum % 4 + 1, 1), bases } }' >reads.fa
    expected --umi name -t 1 lambda.fa reads.fa >right.sam
    align --umi name --sort-memory 64K -K 20k lambda.fa reads.fa
    gives_same right.sam
    equal "$(samtools view -c -F 1024 out.sam) $(grep -o 'MI:Z:.*' out.sam | sort -u | wc -l)" "4096 4096"
}

test_optical_duplicates_are_found_before_a_umi() {
    copies 2 ACGT | sed 's/^@r1001.\(.\)/@m:1:fc:1:1101:10\1:500/' >reads.fq
    align -p --umi name --metrics m ref.fa reads.fq
    equal "$(grep ^Unknown m.duplicate_metrics | cut -f 3,7,8 | xargs)" "2 1 1"
}
