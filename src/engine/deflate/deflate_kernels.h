/* The kernels that compress and decompress. device/launch.h explains the list. */
#ifndef ENGINE_DEFLATE_DEFLATE_KERNELS_H
#define ENGINE_DEFLATE_DEFLATE_KERNELS_H

#include "device/launch.h"
#include "kernels/deflate/compress.h"
#include "kernels/deflate/find_pieces.h"
#include "kernels/deflate/gunzip.h"
#include "kernels/deflate/inflate_bgzf.h"

#define DEFLATE_KERNELS(KERNEL) \
    KERNEL(link_positions, DeflateBatch, TEAM_BLOCK) \
    KERNEL(deflate_blocks, DeflateBatch, TEAM_BLOCK) \
    KERNEL(join_blocks, DeflateBatch, TEAM_BLOCK) \
    KERNEL(inflate_bgzf_blocks, InflateBatch, TEAM_WARP) \
    KERNEL(guess_block_starts, PieceSearch, TEAM_THREAD) \
    KERNEL(check_headers, PieceSearch, TEAM_THREAD) \
    KERNEL(measure_pieces, PieceSearch, TEAM_WARP) \
    KERNEL(inflate_pieces, GunzipBatch, TEAM_WARP) \
    KERNEL(resolve_in_groups, GunzipBatch, TEAM_BLOCK) \
    KERNEL(resolve_across_groups, GunzipBatch, TEAM_BLOCK) \
    KERNEL(finish_pieces, GunzipBatch, TEAM_BLOCK)

DEFLATE_KERNELS(DECLARE_KERNEL)

#endif
