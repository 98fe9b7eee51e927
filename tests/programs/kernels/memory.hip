// Each kind of memory that a kernel can be given.
#include "check.h"

constexpr unsigned cells = 5000;

static void count_from(int start, int *values) {
    for (unsigned i = 0; i < cells; i++) values[i] = start + i;
}

static std::vector<int> counted_from(int start) { return table<int>(cells, [=](int i) { return start + i; }); }

// The host writes, a kernel adds, and the host reads, with no copy.
static void check_shared_with_host(int *on_host, int *on_gpu) {
    count_from(7, on_host);
    add_to(on_gpu, cells, 100);
    FINISH();
    EXPECT(std::vector<int>(on_host, on_host + cells), counted_from(107));
}

CHECK(memory, pinned_by_the_runtime) {
    for (unsigned flags : {hipHostMallocDefault, hipHostMallocCoherent}) {
        int *values;
        HIP(hipHostMalloc((void **)&values, cells * sizeof(int), flags));
        check_shared_with_host(values, values);
        HIP(hipHostFree(values));
    }
}

CHECK(memory, registered_by_the_program) {
    std::vector<int> values(cells + 3);
    int *on_gpu;
    HIP(hipHostRegister(&values[3], cells * sizeof(int), hipHostRegisterMapped));
    HIP(hipHostGetDevicePointer((void **)&on_gpu, &values[3], 0));
    check_shared_with_host(&values[3], on_gpu);
    HIP(hipHostUnregister(&values[3]));
}

CHECK(memory, managed) {
    int *values;
    HIP(hipMallocManaged((void **)&values, cells * sizeof(int)));
    HIP(hipMemAdvise(values, cells * sizeof(int), hipMemAdviseSetPreferredLocation, 0));
    HIP(hipMemPrefetchAsync(values, cells * sizeof(int), 0, nullptr));
    FINISH();
    check_shared_with_host(values, values);
    HIP(hipFree(values));
}

__managed__ int managed_values[cells];

__global__ void add_to_managed() { managed_values[thread_number()]++; }

CHECK(memory, a_managed_variable) {
    count_from(7, managed_values);
    add_to_managed<<<cells / 250, 250>>>();
    FINISH();
    EXPECT(std::vector<int>(managed_values, managed_values + cells), counted_from(8));
}

// After this, HIP 5.2 has unmapped the first GPU's buffer for printf from that GPU.
CHECK(alone, memory_of_a_peer) {
    Array<int> values(counted_from(0));
    HIP(hipSetDevice(1));
    HIP(hipDeviceEnablePeerAccess(0, 0));
    add_to(values.get(), cells, 9);
    EXPECT(values.read(), counted_from(9));
    HIP(hipSetDevice(0));
}

static void check_in_stream(int *values, hipStream_t stream) {
    std::vector<int> got(cells), sent = counted_from(1);
    HIP(hipMemcpyAsync(values, sent.data(), cells * sizeof(int), hipMemcpyHostToDevice, stream));
    add_to(values, cells, 4, stream);
    HIP(hipMemcpyAsync(got.data(), values, cells * sizeof(int), hipMemcpyDeviceToHost, stream));
    HIP(hipFreeAsync(values, stream));
    HIP(hipStreamSynchronize(stream));
    EXPECT(got, counted_from(5));
}

CHECK(memory, ordered_by_a_stream) {
    Stream stream;
    for (size_t bytes : {cells * sizeof(int), size_t(70) << 20, cells * sizeof(int)}) {
        int *values;
        HIP(hipMallocAsync((void **)&values, bytes, stream));
        check_in_stream(values, stream);
    }
    // HIP 5.2 loops for ever in hipStreamDestroy while a pool keeps freed memory.
    hipMemPool_t pool;
    HIP(hipDeviceGetDefaultMemPool(&pool, 0));
    HIP(hipMemPoolTrimTo(pool, 0));
}

CHECK(memory, from_a_pool) {
    Stream stream;
    hipMemPoolProps properties{};
    properties.allocType = hipMemAllocationTypePinned, properties.location = {hipMemLocationTypeDevice, 0};
    hipMemPool_t pool;
    HIP(hipMemPoolCreate(&pool, &properties));
    for (int round = 0; round < 3; round++) {
        int *values;
        HIP(hipMallocFromPoolAsync((void **)&values, cells * sizeof(int), pool, stream));
        check_in_stream(values, stream);
    }
    HIP(hipMemPoolTrimTo(pool, 0));
    HIP(hipMemPoolDestroy(pool));
}

constexpr size_t chunk = 2 << 20;

static hipMemGenericAllocationHandle_t new_chunk() {
    // As HIP 6 lays hipMemAllocationProp out, whichever headers these are.
    struct {
        hipMemAllocationType type = hipMemAllocationTypePinned;
        hipMemAllocationHandleType handles = hipMemHandleTypePosixFileDescriptor;
        hipMemLocation location{hipMemLocationTypeDevice, 0};
        uint64_t rest[2]{};
    } properties;
    hipMemGenericAllocationHandle_t handle;
    HIP(hipMemCreate(&handle, chunk, (hipMemAllocationProp *)&properties, 0));
    return handle;
}

static char *reserve(size_t chunks) {
    void *address;
    HIP(hipMemAddressReserve(&address, chunks * chunk, 0, nullptr, 0));
    return (char *)address;
}

static void map_chunk(char *address, hipMemGenericAllocationHandle_t handle, int gpus = 1) {
    const hipMemAccessDesc access[] = {{{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite},
                                       {{hipMemLocationTypeDevice, 1}, hipMemAccessFlagsProtReadWrite}};
    HIP(hipMemMap(address, chunk, 0, handle, 0));
    HIP(hipMemSetAccess(address, chunk, access, gpus));
}

// Copies with a kernel, as not every runtime's hipMemcpy can cross from one mapping to the next.
static std::vector<int> read_by_kernel(const int *values) {
    return on_gpu<int>(cells, [=] __device__(unsigned i) { return values[i]; });
}

static void check_virtual_memory() {
    hipMemGenericAllocationHandle_t first = new_chunk(), second = new_chunk();
    char *range = reserve(2), *elsewhere = reserve(1);
    map_chunk(range, first, 2), map_chunk(range + chunk, second, 2);
    HIP(hipMemset(range, 0, chunk));
    HIP(hipMemcpy(range + chunk, counted_from(0).data(), cells * sizeof(int), hipMemcpyHostToDevice));
    FINISH();

    // The other GPU works across the seam.
    int *across = (int *)(range + chunk) - 1000;
    HIP(hipSetDevice(1));
    add_to(across, cells, 1);
    FINISH();
    HIP(hipSetDevice(0));
    EXPECT(read_by_kernel(across), table<int>(cells, [](int i) { return i < 1000 ? 1 : i - 999; }));

    // The contents move with the handle, and outlive its release.
    HIP(hipMemUnmap(range, chunk));
    HIP(hipMemUnmap(range + chunk, chunk));
    map_chunk(elsewhere, second);
    HIP(hipMemRelease(first));
    HIP(hipMemRelease(second));
    EXPECT(fetch((int *)elsewhere, cells), table<int>(cells, [](int i) { return i + (i < 4000); }));
    HIP(hipMemUnmap(elsewhere, chunk));
    HIP(hipMemAddressFree(range, 2 * chunk));
    HIP(hipMemAddressFree(elsewhere, chunk));
}

// HIP 5.2 has these calls, but maps nothing.
CHECK(memory, mapped_by_the_program) {
    if (runtime_major() >= 6) check_virtual_memory();
}

// Runs a case in another process, and sends it `message`.
template <typename T> void run_importer(const char *name, const T &message) {
    char command[100];
    snprintf(command, sizeof command, "exec /proc/%d/exe %s >&2", getpid(), name);
    FILE *importer = popen(command, "w");
    REQUIRE(importer && fwrite(&message, sizeof message, 1, importer) == 1 && pclose(importer) == 0);
}

template <typename T> T received() {
    T message;
    REQUIRE(fread(&message, sizeof message, 1, stdin) == 1);
    return message;
}

CHECK(memory, shared_by_an_ipc_handle) {
    // The second of two small arrays lies inside a larger buffer of the driver's.
    Array<int> other(cells), values(counted_from(0));
    hipIpcMemHandle_t handle;
    FINISH();
    HIP(hipIpcGetMemHandle(&handle, values.get()));
    run_importer("alone.opens_an_ipc_handle", handle);
    EXPECT(values.read(), counted_from(20));
}

CHECK(alone, opens_an_ipc_handle) {
    const unsigned lazy_peer_access = runtime_major() >= 6;
    int *values;
    HIP(hipIpcOpenMemHandle((void **)&values, received<hipIpcMemHandle_t>(), lazy_peer_access));
    add_to(values, cells, 20);
    EXPECT(fetch(values, cells), counted_from(20));
    HIP(hipIpcCloseMemHandle(values));
}

CHECK(memory, shared_by_a_descriptor) {
    if (runtime_major() < 6) return;
    hipMemGenericAllocationHandle_t handle = new_chunk();
    char *range = reserve(1);
    int fd;
    map_chunk(range, handle);
    HIP(hipMemcpy(range, counted_from(0).data(), cells * sizeof(int), hipMemcpyHostToDevice));
    FINISH();
    HIP(hipMemExportToShareableHandle(&fd, handle, hipMemHandleTypePosixFileDescriptor, 0));
    run_importer("alone.imports_a_descriptor", dup(fd));
    EXPECT(read_by_kernel((int *)range), counted_from(30));
}

CHECK(alone, imports_a_descriptor) {
    hipMemGenericAllocationHandle_t handle;
    int fd = received<int>();
    // HIP 6 takes the descriptor's address, and HIP 7 its value.
    void *shared = runtime_major() < 7 ? &fd : (void *)intptr_t(fd);
    HIP(hipMemImportFromShareableHandle(&handle, shared, hipMemHandleTypePosixFileDescriptor));
    char *range = reserve(1);
    map_chunk(range, handle);
    add_to((int *)range, cells, 30);
}
