/* What a back end provides. device.c adds error keeping, pools and accounts on top. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "device/device.h"

/* Reads differ a hundredfold in cost, and a CUDA block keeps its resources until its last warp is
 * done. So a warp is a block of its own, whether it is one team or several. */
#define BLOCK_THREADS(team_size) ((team_size) == TEAM_THREAD ? 128U : (uint32_t)(team_size))

static inline uint32_t teams_per_block(const Kernel *kernel) {
    return BLOCK_THREADS(kernel->team_size) / (uint32_t)kernel->lanes;
}

enum { MOST_SCRATCH = 48 << 10 }; /* of a block: what every GPU gives */

typedef struct Stream Stream;

typedef struct {
    U64Span keys, spare_keys;
    U32Span values, spare_values; /* empty if there are only keys */
    int key_bits;
} SortJob;

/* A stream may be used from any thread, but from one at a time. */
typedef struct {
    bool (*open_device)(int number, DeviceTraits *traits, Error *error);
    bool (*open_stream)(int number, bool urgent, Stream **stream, Error *error);
    void (*close_stream)(Stream *stream);
    bool (*allocate)(Stream *stream, bool on_host, size_t size, void **address, Error *error);
    void (*release)(int number, bool on_host, DeviceMemory memory);
    bool (*copy)(Stream *stream, void *to, const void *from, size_t size, Error *error);
    bool (*clear)(Stream *stream, DeviceMemory memory, Error *error);
    bool (*launch)(Stream *stream, const Kernel *kernel, Grid grid, const void *args, Error *error);
    /* With no workspace address, these only set the size that they need. */
    bool (*scan)(Stream *stream, U32Span numbers, DeviceMemory *workspace, Error *error);
    bool (*sort)(Stream *stream, const SortJob *job, DeviceMemory *workspace, Error *error);
    bool (*wait)(Stream *stream, Error *error);
    /* Runs up to `rounds.items` rounds without the host. NULL if the back end cannot. Where only this
     * device cannot, it runs nothing and sets `unsupported`, which is no error. */
    bool (*launch_loop)(Stream *stream, const Loop *loop, LoopStyle style, Grid rounds, const void *args,
                        bool *unsupported, Error *error);
} Backend;

extern const Backend CPU_BACKEND;

/* NULL in a build without CUDA. */
const Backend *cuda_backend(void);

#endif
