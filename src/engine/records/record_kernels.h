/* The kernels that encode records. device/launch.h explains the list. */
#ifndef ENGINE_RECORDS_RECORD_KERNELS_H
#define ENGINE_RECORDS_RECORD_KERNELS_H

#include "device/launch.h"
#include "kernels/records/encode.h"
#include "kernels/records/facts.h"
#include "kernels/records/fastq.h"
#include "kernels/records/sign.h"

#define RECORD_KERNELS(KERNEL, SUBWARP_KERNEL) \
    SUBWARP_KERNEL(encode_reads, EncodeArgs) \
    SUBWARP_KERNEL(sign_reads, SignArgs) \
    SUBWARP_KERNEL(encode_unmapped, FastqArgs) \
    KERNEL(list_facts, FactsArgs, TEAM_THREAD)

RECORD_KERNELS(DECLARE_KERNEL, DECLARE_SUBWARP_KERNEL)

#endif
