/* What lets one source build as CUDA and as C: the function qualifier, and each intrinsic
 * beside its plain twin. */
#ifndef KERNELS_CORE_PORTABLE_H
#define KERNELS_CORE_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
/* Inlining lets nvcc see that scratch is shared memory and that a team's size is a constant. */
#define KERNEL_FUNCTION static __device__ __forceinline__
#else
#define KERNEL_FUNCTION static inline
#endif

/* Put before a loop that reads nothing that it writes. gcc cannot tell that by itself for many arrays. */
#if defined(__CUDACC__) || defined(__clang__) || defined(WFAGPU_CHECKED)
#define INDEPENDENT_ITERATIONS
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

/* Put before a loop of few rounds. nvcc would unroll it, which costs more than it saves and fills the
 * instruction cache. */
#ifdef __CUDACC__
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
#endif

/* How many rounds of a loop should load their data together. A lane of a GPU waits long for each load, even
 * one that hits the cache, where a CPU runs ahead by itself. The checked build follows the GPU. */
#if defined(__CUDACC__) || defined(WFAGPU_CHECKED)
#define LOADED_TOGETHER(rounds) (rounds)
#else
#define LOADED_TOGETHER(rounds) 1
#endif

#define EVEN_BITS 0x5555555555555555U

/* For sm_90, CUDA 13.0's assembler fuses max(max(a, -b), c) into one instruction and loses the minus;
 * min likewise. Passing each result through a byte shuffle that changes nothing keeps them apart. */
KERNEL_FUNCTION int32_t unfused(int32_t value) {
#ifdef __CUDACC__
    asm("prmt.b32 %0, %0, 0, 0x3210;" : "+r"(value));
#endif
    return value;
}

KERNEL_FUNCTION int32_t min32(int32_t a, int32_t b) { return unfused(a < b ? a : b); }
KERNEL_FUNCTION int32_t max32(int32_t a, int32_t b) { return unfused(a > b ? a : b); }
KERNEL_FUNCTION int64_t min64(int64_t a, int64_t b) { return a < b ? a : b; }
KERNEL_FUNCTION int64_t max64(int64_t a, int64_t b) { return a > b ? a : b; }
KERNEL_FUNCTION int64_t abs64(int64_t a) { return a < 0 ? -a : a; }

/* A hash with every input bit affecting every output bit (the SplitMix64 finaliser). */
KERNEL_FUNCTION uint64_t mix64(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

#ifdef __CUDACC__

KERNEL_FUNCTION int count_ones(uint64_t x) { return __popcll(x); }
KERNEL_FUNCTION int leading_zeros(uint64_t x) { return __clzll((long long)x); }
KERNEL_FUNCTION int leading_zeros32(uint32_t x) { return __clz((int)x); }
KERNEL_FUNCTION int trailing_zeros(uint64_t x) { return __clzll((long long)__brevll(x)); }
KERNEL_FUNCTION uint64_t reverse_bits(uint64_t x) { return __brevll(x); }

/* Other warps hide a GPU's memory latency, and prefetching only makes it read more. */
KERNEL_FUNCTION void prefetch(const void *) {}

/* Other teams see what the calling lane did before this ahead of what it does after. */
KERNEL_FUNCTION void memory_fence(void) { __threadfence(); }

KERNEL_FUNCTION uint32_t atomic_add(uint32_t *cell, uint32_t n) { return atomicAdd(cell, n); }
KERNEL_FUNCTION uint32_t atomic_swap(uint32_t *cell, uint32_t n) { return atomicExch(cell, n); }
KERNEL_FUNCTION void atomic_or(uint32_t *cell, uint32_t bits) { atomicOr(cell, bits); }
KERNEL_FUNCTION void atomic_xor(uint32_t *cell, uint32_t bits) { atomicXor(cell, bits); }
KERNEL_FUNCTION void atomic_count(uint64_t *cell) { atomicAdd((unsigned long long *)cell, 1ULL); }
KERNEL_FUNCTION void atomic_max(uint32_t *cell, uint32_t n) { atomicMax(cell, n); }
KERNEL_FUNCTION void atomic_max_signed(int32_t *cell, int32_t n) { atomicMax(cell, n); }
KERNEL_FUNCTION void atomic_max64(int64_t *cell, int64_t n) { atomicMax((long long *)cell, (long long)n); }

#else

KERNEL_FUNCTION int count_ones(uint64_t x) { return __builtin_popcountll(x); }
KERNEL_FUNCTION int leading_zeros(uint64_t x) { return x ? __builtin_clzll(x) : 64; }
KERNEL_FUNCTION int leading_zeros32(uint32_t x) { return x ? __builtin_clz(x) : 32; }
KERNEL_FUNCTION int trailing_zeros(uint64_t x) { return x ? __builtin_ctzll(x) : 64; }

KERNEL_FUNCTION uint64_t reverse_bits(uint64_t x) {
    x = (x & EVEN_BITS) << 1 | (x >> 1 & EVEN_BITS);
    x = (x & 0x3333333333333333U) << 2 | (x >> 2 & 0x3333333333333333U);
    x = (x & 0x0f0f0f0f0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0fU);
    return __builtin_bswap64(x);
}

KERNEL_FUNCTION void prefetch(const void *address) { __builtin_prefetch(address); }

KERNEL_FUNCTION void memory_fence(void) {}

/* These are atomic among the lanes and items of one launch, which the CPU runs on one thread. */
KERNEL_FUNCTION uint32_t atomic_swap(uint32_t *cell, uint32_t n) {
    const uint32_t old = *cell;
    *cell = n;
    return old;
}
KERNEL_FUNCTION uint32_t atomic_add(uint32_t *cell, uint32_t n) { return atomic_swap(cell, *cell + n); }
KERNEL_FUNCTION void atomic_max(uint32_t *cell, uint32_t n) { *cell = *cell > n ? *cell : n; }
KERNEL_FUNCTION void atomic_max_signed(int32_t *cell, int32_t n) { *cell = max32(*cell, n); }
KERNEL_FUNCTION void atomic_max64(int64_t *cell, int64_t n) { *cell = max64(*cell, n); }
KERNEL_FUNCTION void atomic_or(uint32_t *cell, uint32_t bits) { *cell |= bits; }
KERNEL_FUNCTION void atomic_xor(uint32_t *cell, uint32_t bits) { *cell ^= bits; }

/* atomic_count() is atomic among queues too. */
KERNEL_FUNCTION void atomic_count(uint64_t *cell) { __atomic_fetch_add(cell, 1, __ATOMIC_RELAXED); }

#endif

/* The bits that it takes to number so many things. */
KERNEL_FUNCTION uint32_t bits_for(uint64_t count) {
    return count > 1 ? 64 - (uint32_t)leading_zeros(count - 1) : 0;
}

#endif
