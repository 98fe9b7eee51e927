/* libraries short|long: stands in for RCCL, rocDecode and rocJPEG, which register a table of functions and
 * make every call through it. A short table is an older release's, and a long one a newer release's.
 * Each ends where memory ends, so a step past it faults. */
#include "calls.h"

#include <rocprofiler-register/rocprofiler-register.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <sys/mman.h>

enum { VERSION = 20703, PAGE = 4096, UNKNOWN_SLOTS = 3 };

typedef struct { char bytes[128]; } unique_id;

static int unknown(void) { return 77; }

static int all_gather(const void *from, void *to, size_t count, int type, void *group, void *stream) {
    return from == (void *)0x10 && to == (void *)0x20 && type == 7 && group == (void *)0x30 && !stream ? count : 0;
}

static int init_rank(void **group, int ranks, unique_id id, int rank) {
    *group = (void *)0xabc0;
    return ranks * 100 + id.bytes[127] * 10 + rank;
}

static int create(void **handle) {
    *handle = (void *)0xdef0;
    return 3;
}

static int open_reader(void **handle, const char *path) { return create(handle) + strlen(path); }

static uint32_t version(void) { return VERSION; }

static void **new_table(size_t slots) {
    char *page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(page != MAP_FAILED && mprotect(page + PAGE, PAGE, PROT_NONE) == 0);
    void **table = (void **)(page + PAGE) - slots;
    table[-1] = (void *)((slots + 1) * sizeof *table);
    for (size_t i = 0; i < slots; i++) table[i] = unknown;
    return table;
}

static void offer(const char *name, void **slots) {
    rocprofiler_register_library_indentifier_t id;
    void *table = slots - 1;
    note("offering name=%s address=%lu", name, (uintptr_t)table);
    rocprofiler_register_error_code_t status = rocprofiler_register_library_api_table(name, version, VERSION, &table, 1, &id);
    REQUIRE(status == ROCP_REG_SUCCESS || status == ROCP_REG_NO_TOOLS);
}

#define RCCL(name) rccl[ROCPROFILER_RCCL_API_ID_##name]
#define DECODE(name) decode[ROCPROFILER_ROCDECODE_API_ID_##name]
#define JPEG(name) jpeg[ROCPROFILER_ROCJPEG_API_ID_##name]
#define THROUGH(table, name, type, ...) called(#name, ((__typeof__(type) *)table(name))(__VA_ARGS__))

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    int is_long = !strcmp(argv[1], "long");
    void **rccl = new_table(is_long ? ROCPROFILER_RCCL_API_ID_LAST + UNKNOWN_SLOTS : 1);
    void **decode = new_table(is_long ? ROCPROFILER_ROCDECODE_API_ID_LAST + UNKNOWN_SLOTS : 1);
    void **jpeg = new_table(is_long ? ROCPROFILER_ROCJPEG_API_ID_LAST + UNKNOWN_SLOTS : 1);
    RCCL(ncclAllGather) = all_gather;
    DECODE(rocDecCreateVideoParser) = open_reader;
    JPEG(rocJpegStreamCreate) = create;
    if (is_long) RCCL(ncclCommInitRank) = init_rank, DECODE(rocDecCreateBitstreamReader) = open_reader;
    offer("rccl", rccl);
    offer("rocdecode", decode);
    offer("rocjpeg", jpeg);

    void *handle = NULL;
    note("begin");
    THROUGH(RCCL, ncclAllGather, all_gather, (void *)0x10, (void *)0x20, 55, 7, (void *)0x30, NULL);
    THROUGH(DECODE, rocDecCreateVideoParser, open_reader, &handle, "");
    THROUGH(JPEG, rocJpegStreamCreate, create, &handle);
    if (is_long) {
        THROUGH(RCCL, ncclCommInitRank, init_rank, &handle, 4, (unique_id){.bytes[127] = 5}, 2);
        /* What its arguments point to is gone by the time its record is read. */
        char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        THROUGH(DECODE, rocDecCreateBitstreamReader, open_reader, (void **)page, strcpy(page + 64, "film.ivf"));
        REQUIRE(mprotect(page, PAGE, PROT_NONE) == 0);
        for (int i = 0; i < UNKNOWN_SLOTS; i++)
            REQUIRE(RCCL(LAST + i) == unknown && DECODE(LAST + i) == unknown && JPEG(LAST + i) == unknown);
    }
    note("end");
}
