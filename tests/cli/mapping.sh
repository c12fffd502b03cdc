# shellcheck shell=bash
# Where reads go, and what their records say.

L=NC_001416.1

# at_least RIGHT READS: in percent; and nothing may be wrong at MAPQ 30.
at_least() {
    "$BUILD/score-sam" "$2" <out.sam | awk -v right="$1" '{ print; exit !($3 + 0 >= right && $15 + 0 == 0) }'
}

test_reads_of_every_length_find_their_place() {
    local length
    for length in 36 75 150 500 1000; do
        "$BUILD/make-reads" lambda.fa short 100 "$length" 2 1.fq 2.fq
        align ref.fa 1.fq 2.fq
        valid
        at_least 97 200
    done
}

test_repeats_are_valid_and_never_surely_wrong() {
    align ref.fa r1.fq r2.fq
    valid
    at_least 92 1200
    align ref.fa r1.fq
    valid
    at_least 85 600
}

test_noisy_reads_rescore() {
    "$BUILD/make-reads" ref.fa ont 300 200 3 long.fq
    awk 'NR % 2 == 0 { $0 = substr($0, 1, 400) } 1' long.fq >reads.fq
    align ref.fa reads.fq
    valid
    (($(samtools view -c -F 4 out.sam) >= 290))
}

test_threads_and_batch_size_change_nothing() {
    expected ref.fa r1.fq r2.fq >expected.sam
    local options
    for options in '-t 1' '-t 5 -K 1' '-t 3 -K 7k' '-K 1G'; do
        # shellcheck disable=SC2086
        align $options ref.fa r1.fq r2.fq
        gives_same expected.sam
    done
}

test_insert_size_comes_from_the_leading_pairs_alone() {
    "$BUILD/make-reads" lambda.fa short 8192 40 4 1.fq 2.fq
    awk -v read="$(fastq far "$(bases $L:1-40)")" 'BEGIN { for (i = 0; i < 3000; i++) print read }' >>1.fq
    awk -v read="$(fastq far "$(minus $L:1461-1500)")" 'BEGIN { for (i = 0; i < 3000; i++) print read }' >>2.fq
    expected lambda.fa 1.fq 2.fq >expected.sam
    align -K 30k lambda.fa 1.fq 2.fq
    gives_same expected.sam
    grep -E 'insert size 2[89]., standard deviation [78]., facing inwards; proper pairs up to [67]..$' err
}

test_numbered_fragments_are_not_mates() {
    local name size
    for name in SRR1.1 SRR1.2 SRR1.2 SRR2.1 SRR2.2 SRR2.3 x.1 x.2 x.1 x.2; do fastq "$name" "$(bases $L:1-200)"; done >reads.fq
    for size in 1 700 1M; do
        align -p -K $size lambda.fa reads.fq
        equal "$(columns 1,2)" "SRR1.1 0,SRR1.2 65,SRR1.2 129,SRR2.1 0,SRR2.2 0,SRR2.3 0,x 65,x 129,x 65,x 129,"
    done
}

test_interleaved_equals_two_files() {
    expected ref.fa r1.fq r2.fq >expected.sam
    paste <(paste - - - - <r1.fq) <(paste - - - - <r2.fq) | tr '\t' '\n' >both.fq
    align -p -K 1000 ref.fa both.fq
    gives_same expected.sam
}

test_interleaved_allows_single_reads() {
    { fastq a "$(bases $L:101-200)" && fastq b/1 "$(bases $L:101-200)" && fastq b/2 "$(minus $L:301-400)" && fastq c "$(minus $L:101-200)"; } >reads.fq
    align -p ref.fa reads.fq
    equal "$(columns 1,2,4,9)" "a 0 101 0,b 99 101 300,b 147 301 -300,c 16 101 0,"
    grep -q '2 reads had no mate' err
    grep -q 'too few leading pairs' err
    align -p ref.fa r1.fq
    grep -q 'paired nothing' err
}

test_reverse_reads_are_written_forward() {
    printf '@r\n%s\n+\n%s\n' "$(minus $L:1001-1040)" "0123456789012345678901234567890123456789" >reads.fq
    align ref.fa reads.fq
    equal "$(columns 2-6,10,11)" "16 $L 1001 60 40M $(bases $L:1001-1040) 9876543210987654321098765432109876543210,"
}

test_gaps_are_left_aligned_on_both_strands() {
    local left right
    left=$(bases $L:2001-2060)G right=G$(bases $L:3001-3060)
    printf '>c\n%s\n' "${left}CACACACACA$right" >c.fa
    { fastq deletion "${left}CACACACA$right" && fastq insertion "${left}CACACACACACACA$right"; } >reads.fq
    fastq reverse "$(rev <<<"${left}CACACACA$right" | tr ACGT TGCA)" >>reads.fq
    align c.fa reads.fq
    equal "$(columns 6)" "61M2D69M,61M4I71M,61M2D69M,"
    valid c.fa
}

test_long_gaps_are_bridged() {
    { fastq deletion "$(bases $L:7001-7075)$(bases $L:7116-7190)" && fastq insertion "$(bases $L:7001-7060)$(bases $L:9001-9030)$(bases $L:7061-7120)"; } >reads.fq
    align ref.fa reads.fq
    [[ $(columns 4,6) =~ ^7001\ ..M40D..M,7001\ ..M30I..M,$ ]]
}

test_adapters_are_clipped_and_the_pair_is_proper() {
    printf '>c\nCCCCC%sGGGGG\n' "$(bases $L:4001-4070)" >c.fa
    fastq r "$(bases $L:4001-4070)AAATCGGAAGAGCACACGTCTGAACTCCAG" >1.fq
    fastq r "$(minus $L:4001-4070)AAATCGGAAGAGCGTCGTGTAGGGAAAGAG" >2.fq
    align c.fa 1.fq 2.fq
    equal "$(columns 2,4,6,9)" "99 6 70M30S 70,147 6 30S70M -70,"
}

test_nothing_crosses_a_contig_end() {
    local spacing=NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN
    { fastq start "ACGTTGCATG$(bases $L:1-60)" && fastq end "$(minus short9)ACGTTGCATG" && fastq both "$(bases short16)$spacing$(bases short17)"; } >reads.fq
    align ref.fa reads.fq
    equal "$(columns 3,4,6)" "$L 1 10S60M,short9 1 10S90M,short17 1 192S170M,short16 1 160M202H,"
    valid
}

test_ambiguous_bases_match_nothing() {
    { fastq same "$(bases ambiguous:1-200)" && fastq dotted "$(bases $L:1-50).$(bases $L:52-100)"; } >reads.fq
    align ref.fa reads.fq
    equal "$(columns 12,13)" "NM:i:3 MD:Z:60N60R60Y17,NM:i:1 MD:Z:50$(bases $L:51-51)49,"
    valid
}

test_hopeless_reads_stay_unmapped_and_in_step() {
    { fastq a "" && fastq b ACGTACG && fastq c "$(bases unknown:1-100)"; } >1.fq
    { fastq a "$(bases $L:1-50)" && fastq b "" && fastq c "$(minus $L:101-200)"; } >2.fq
    align ref.fa 1.fq 2.fq
    equal "$(columns 1,2,4,7,8)" "a 69 1 = 1,a 137 1 = 1,b 77 0 * 0,b 141 0 * 0,c 101 101 = 101,c 153 101 = 101,"
    valid
}

test_a_mate_with_no_seed_is_rescued() {
    fastq r "$(bases $L:5001-5100)" >1.fq
    fastq r "$(minus $L:5301-5400 | diverged)" >2.fq
    align ref.fa 2.fq
    equal "$(columns 2)" "4,"
    align ref.fa 1.fq 2.fq
    equal "$(columns 2,4,6)" "99 5001 100M,147 5301 100M,"
}

test_a_unique_mate_places_a_repeat() {
    local copy
    copy=$(bases $L:9001-9100)
    printf '>c\n%s\n' "$(bases $L:1-2000)$copy$(bases $L:2001-4000)$copy$(bases $L:4001-5000)" >c.fa
    fastq r "$copy" >1.fq
    fastq r "$(minus $L:4201-4300)" >2.fq
    align c.fa 1.fq 2.fq
    equal "$(columns 2,4,5)" "99 4101 60,147 4401 60,"
    fastq r "$(minus $L:4201-4218)$(bases twin1:1-82)" >2.fq # too little to count
    align c.fa 1.fq 2.fq
    equal "$(columns 2,5)" "73 0,133 0,"
}

test_equal_repeats_get_mapq_0_and_an_even_spread() {
    local read i
    read=$(bases twin1:1001-1100)
    for i in {1..400}; do fastq "r$i" "$read"; done >reads.fq
    align ref.fa reads.fq
    equal "$(samtools view out.sam | cut -f 3,5 | sort | uniq -c | awk '$1 >= 70 { printf "%s %s,", $2, $3 }')" "twin1 0,twin2 0,twin3 0,twin4 0,"
}

test_reads_with_long_tags_come_out_whole() {
    local i
    for i in {1..20}; do fastq "r$i" "$(bases "$L:${i}001-${i}900" | sed 's/\(.\{19\}\)./\1N/g')"; done >reads.fq
    align -x sr ref.fa reads.fq
    equal "$(columns 12)" "$(printf 'NM:i:45,%.0s' {1..20})"
    LONGEST_SHORT=1000 valid
}

# amplicons COUNT START END: that many pairs, interleaved.
amplicons() {
    local pair
    pair=$(fastq "a$2" "$(bases "NC_001416.1:$2-$(($2 + 49))")" && fastq "a$2" "$(minus "NC_001416.1:$(($3 - 49))-$3")")
    awk -v count="$1" -v pair="$pair" 'BEGIN { while (count--) print pair }'
}

test_a_rare_amplicon_is_proper_too() {
    { amplicons 500 1001 1150 && amplicons 4 2001 2700 && amplicons 100 3001 3040; } >reads.fq
    align -p lambda.fa reads.fq
    equal "$(samtools view -c -f 2 out.sam) $(grep -c warning err)" "1208 0"
    align -p -I 50,5 lambda.fa reads.fq
    grep -q 'warning: only 200 of 1208 mapped mates are in proper pairs' err
}

test_low_complexity_reads_in_bulk_are_never_sure() {
    local unit
    repeated() { awk -v unit="$1" -v count="$2" 'BEGIN { while (count--) printf "%s", unit }'; }
    { cat lambda.fa && for unit in GG CA; do printf '>%s\n%s\n' $unit "$(repeated $unit 5000)"; done; } >simple.fa
    for unit in GG CA; do repeated "$(fastq r "$(repeated $unit 50)")\n" 20; done >reads.fq
    align simple.fa reads.fq
    equal "$(columns 5,6)" "$(repeated '0 100M,' 40)"
}

test_a_suboptimal_with_two_gaps_is_seen() {
    local read
    read=$(bases NC_001416.1:1001-1150)
    printf '>changed\n%s\n>gapped\n%s\n' "$(changed 40 110 <<<"$read")" "${read::50}T${read:50:50}T${read:100}" >two.fa
    align two.fa <(fastq r "$read")
    equal "$(columns 3,14,15)" "changed AS:i:140 XS:i:136,"
    (($(columns 5 | tr -d ,) < 30))
}

# The 26 bases beyond the gap are too few for an ungapped extension of their own.
test_a_suboptimal_with_a_gap_in_a_long_clip_is_seen() {
    local read suboptimal scores=
    read=$(bases NC_001416.1:1001-1150)
    for suboptimal in "${read::26}NNNNNNNNNNNN${read:26}" "${read::124}NNNNNNNNNNNN${read:124}" \
        "${read::26}${read:31}" "${read::119}${read:124}"; do
        printf '>own\n%s\n>suboptimal\n%s\n' "$read" "$suboptimal" >two.fa
        align -O 6,7 two.fa <(fastq forward "$read" && fastq reverse "$(minus NC_001416.1:1001-1150)")
        scores+=$(columns 15)
    done
    equal "${scores//XS:i:/}" 132,132,132,132,133,133,133,133,
}

# Without its gap, the true copy ranks second.
test_an_adapter_does_not_hide_a_gap_near_the_other_end() {
    local read clipping
    read=$(bases NC_001416.1:1001-1126)
    printf '>true\n%s\n>changed\n%s\n' "${read::8}N${read:8}NNNN" "$(changed 50 80 <<<"$read")NNNN" >two.fa
    for clipping in 5 20; do
        align -L $clipping two.fa <(fastq r "${read}AGATCGGAAGAGCACACGTCTGAACTCCAG")
        equal "$(columns 3,6,14,15)" "true 8M1D118M30S AS:i:119 XS:i:116,"
    done
}

# true_and_decoy TRUE DECOY READ OPTION...: maps both strands of the read.
true_and_decoy() {
    printf '>true\n%sNNNN\n>decoy\n%sNNNN\n' "$1" "$2" >two.fa
    align "${@:4}" two.fa <(fastq forward "$3" && fastq reverse "$(rev <<<"$3" | tr ACGT TGCA)")
}

# The first pair lies in the ungapped extension, and the second in its clip.
test_gaps_that_cancel_are_seen() {
    local read at
    read=$(bases $L:1001-1150)
    for at in 114 116; do
        true_and_decoy "${read::at}TT${read:at:10}${read:at+12}" "$(changed 21 46 71 96 <<<"$read")" "$read"
        equal "$(columns 3,14,15)" "true AS:i:132 XS:i:130,true AS:i:132 XS:i:130,"
    done
}

test_a_short_piece_between_a_gap_and_an_adapter_is_seen() {
    local read adapter=AGATCGGAAGAGCACACGTCTGAACTCCAG
    read=$(bases $L:1001-1125)
    true_and_decoy "${read::114}N${read:114}" "$(changed 51 <<<"$read")" "$read$adapter"
    equal "$(columns 15)" XS:i:118,XS:i:118,
    true_and_decoy "${read::11}${read:12}" "$(changed 51 <<<"$read")" "$adapter$read"
    equal "$(columns 15)" XS:i:117,XS:i:117,
}

test_dear_clipping_hides_no_gap() {
    local read clipping
    read=$(bases $L:1001-1150)
    for clipping in 20 100 2000; do
        true_and_decoy "GATTACA${read::21}N${read:21}" "$(changed 21 46 71 96 <<<"$read")" "$read" -L $clipping
        equal "$(columns 3,6,14)" "true 21M1D129M AS:i:143,true 21M1D129M AS:i:143,"
    done
}

test_a_crowd_of_near_copies_lowers_mapq() {
    local read i
    read=$(bases NC_001416.1:1001-1150)
    printf '>own\n%s\n' "$read" >crowd.fa
    for i in {1..100}; do printf '>copy%s\n%s\n' "$i" "$(changed 40 110 <<<"$read")"; done >>crowd.fa
    align crowd.fa <(fastq r "$read")
    equal "$(columns 3,15)" "own XS:i:140,"
    (($(columns 5 | tr -d ,) < 50))
}

test_the_longest_short_reads_fit_a_gpu_with_high_penalties() {
    fastq long "$(bases NC_001416.1:1-500)$(bases NC_001416.1:511-1010)" >reads.fq
    align -x sr -B 60 -O 60 -a ref.fa reads.fq
    equal "$(columns 4,6 | tr -d '0-9 ')" "MDM,"
}

test_a_base_beyond_a_contigs_end_is_not_aligned_to_it() {
    printf '>c\n%s\n' "$(bases NC_001416.1:1001-1800)" >c.fa
    { fastq start "$(bases NC_001416.1:1000-1100)" && fastq end "$(bases NC_001416.1:1701-1801)"; } >reads.fq
    align -L 10 c.fa reads.fq
    equal "$(columns 4,6)" "1 1I100M,701 100M1I,"
}
