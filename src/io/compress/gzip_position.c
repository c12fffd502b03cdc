#include "io/compress/gzip_position.h"

#include "io/compress/codec.h"
#include "kernels/deflate/crc.h"

int32_t next_block_start(GzipPosition position, Text input, GzipHeader *header) {
    const Text rest = text_after(input, (size_t)position.bit / 8);
    Error unsound;
    *header = position.last_header;
    if (position.inside_member) return position.bit;
    return rest.size > 0 && read_gzip_header(rest, header, &unsound)
               ? position.bit + 8 * (int32_t)header->size
               : -1;
}

bool follow_pieces(GzipPosition *position, Text input, const FoundPieces *found, size_t most_text,
                   PieceChain *chain, Error *error) {
    chain->pieces.size = chain->trailers.size = chain->text_size = 0;
    for (GzipHeader header;;) {
        const GzipPiece *piece = piece_at(found, next_block_start(*position, input, &header));
        chain->is_full = piece && chain->text_size + (size_t)piece->size > most_text;
        if (!piece || chain->is_full) return true;
        const Text rest = text_after(input, (size_t)next_byte_boundary(piece->end) / 8);
        if (piece->ends_member && rest.size < GZIP_TRAILER_SIZE) return true;
        if (!buffer_append(&chain->pieces, piece, sizeof *piece, error) ||
            (piece->ends_member && !buffer_append(&chain->trailers, rest.data, sizeof(MemberSum), error)))
            return false;
        chain->text_size += (size_t)piece->size;
        *position = (GzipPosition){piece->ends_member ? next_byte_boundary(piece->end) + 8 * GZIP_TRAILER_SIZE
                                                      : piece->end,
                                   !piece->ends_member, header};
    }
}

bool check_members(const PieceChain *chain, const PieceCrc *crcs, MemberSum *sum, Error *error) {
    const MemberSum *stated = (const MemberSum *)chain->trailers.data;
    for (size_t i = 0; i < chain->pieces.size / sizeof(GzipPiece); i++) {
        const GzipPiece *piece = (const GzipPiece *)chain->pieces.data + i;
        *sum = (MemberSum){multiply_remainders(sum->crc, crcs[i].factor) ^ crcs[i].own,
                           sum->size + (uint32_t)piece->size};
        if (!piece->ends_member) continue;
        if (sum->crc != stated->crc || sum->size != stated->size)
            return fail_on_corruption(&GZIP_CODEC, error);
        *sum = (MemberSum){0};
        stated++;
    }
    return true;
}
