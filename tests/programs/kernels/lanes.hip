// Operations across the lanes of a wave.
#include "check.h"

// `gpu` is what a thread computes, and `source` the thread whose noise it should end up with.
#define CHECK_SHUFFLE(T, gpu, source)                                             \
    EXPECT(on_gpu<T>(256, [] __device__(unsigned i) { T mine = T(noise(i)); return gpu; }), \
           table<T>(256, [](unsigned i) { return noise(source); }))

CHECK(lanes, shuffles) {
    CHECK_SHUFFLE(int, __shfl(mine, 5), i / 64 * 64 + 5);
    CHECK_SHUFFLE(float, __shfl(mine, i * 7 % 16, 16), i / 16 * 16 + i * 7 % 16);
    CHECK_SHUFFLE(double, __shfl_xor(mine, 33), i ^ 33);
    CHECK_SHUFFLE(long, __shfl_up(mine, 3, 32), i % 32 < 3 ? i : i - 3);
    CHECK_SHUFFLE(unsigned, __shfl_down(mine, 9), i % 64 + 9 < 64 ? i + 9 : i);
}

CHECK(lanes, permutes_and_swizzles) {
    CHECK_SHUFFLE(int, __builtin_amdgcn_ds_permute((i + 1) % 64 * 4, mine), i / 64 * 64 + (i + 63) % 64);
    CHECK_SHUFFLE(int, __builtin_amdgcn_ds_swizzle(mine, 0x1f | 5 << 10), i ^ 5);
    CHECK_SHUFFLE(int, __builtin_amdgcn_readlane(mine, 63), i | 63);
    CHECK_SHUFFLE(int, __builtin_amdgcn_mov_dpp(mine, 0x140, 15, 15, false), i ^ 15);
    CHECK_SHUFFLE(int, __builtin_amdgcn_update_dpp(mine, mine, 0x112, 15, 15, false), i % 16 < 2 ? i : i - 2);
}

CHECK(lanes, a_sum_by_butterfly) {
    auto sums = on_gpu<double>(256, [] __device__(unsigned i) {
        double sum = small(i);
        for (int distance = 32; distance; distance /= 2) sum += __shfl_xor(sum, distance);
        return sum;
    });
    EXPECT(sums, table<double>(256, [](unsigned i) {
               int sum = 0;
               for (unsigned lane = 0; lane < 64; lane++) sum += small(i / 64 * 64 + lane);
               return sum;
           }));
}

// The lanes of thread i's wave that exist and satisfy `holds`.
template <typename Holds> uint64_t lanes_where(unsigned i, unsigned threads, Holds holds) {
    uint64_t mask = 0;
    for (unsigned lane = 0, first = i / 64 * 64; lane < 64 && first + lane < threads; lane++)
        mask |= uint64_t(holds(first + lane)) << lane;
    return mask;
}

CHECK(lanes, ballots_count_only_active_lanes) {
    auto ballots = on_gpu<uint64_t>(150, [] __device__(unsigned i) { return i % 3 ? __ballot(small(i) < 0) : 0; });
    EXPECT(ballots, table<uint64_t>(150, [](unsigned i) {
               return i % 3 ? lanes_where(i, 150, [](unsigned j) { return j % 3 && small(j) < 0; }) : 0;
           }));
    auto votes = on_gpu<int>(150, [] __device__(unsigned i) { return 2 * __all(i != 70) + __any(i == 149); });
    EXPECT(votes, table<int>(150, [](unsigned i) { return i < 64 ? 2 : i < 128 ? 0 : 3; }));
}

CHECK(lanes, compaction_by_rank) {
    auto ranks = on_gpu<int>(200, [] __device__(unsigned i) { return __popcll(__ballot(small(i) > 2) & __lanemask_lt()); });
    EXPECT(ranks, table<int>(200, [](unsigned i) {
               return __builtin_popcountll(lanes_where(i, i, [](unsigned j) { return small(j) > 2; }));
           }));
}
