/* usage: PROGRAM LIBRARY CODE_OBJECT
 *
 * Runs the cases of the virtual GPU's stand-ins for libc and libdrm, beside a runtime. A failure gives its negated code. */
#include "cases.h"
#include "tracer/hsa_program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#define INVALID (-EINVAL)
#define NODES "/sys/devices/virtual/kfd/kfd/topology/nodes"
#define KFD_VERSION _IOR('K', 1, uint64_t)
enum { FIRST_MINOR = 128, GEM_HANDLE = 1, DMA_BUFFER = 2, MAP = 1, UNMAP = 2, GEM_MMAP = 1 };

static long with_code(long got) { return got == -1 && errno ? -errno : got; }
#define case_ends(got) case_ends((errno = 0, with_code(got)))

/* These have their declarations in libc's headers. */
#if 0
int open(const char *path, int flags);
int open64(const char *path, int flags);
int openat(int folder, const char *path, int flags);
int openat64(int folder, const char *path, int flags);
int access(const char *path, int wanted);
int stat(const char *path, void *status);
int stat64(const char *path, void *status);
int lstat(const char *path, void *status);
int lstat64(const char *path, void *status);
int ioctl(int kfd, unsigned long request, void *argument);
FILE *fopen(const char *path, const char *mode);
FILE *fopen64(const char *path, const char *mode);
FILE *popen(const char *command, const char *mode);
DIR *opendir(const char *path);
int closedir(DIR *stream);
void *readdir(DIR *stream);
void *readdir64(DIR *stream);
long pread(int file, void *buffer, size_t bytes, long offset);
long pread64(int file, void *buffer, size_t bytes, long offset);
long pwrite(int file, void *buffer, size_t bytes, long offset);
long pwrite64(int file, void *buffer, size_t bytes, long offset);
#endif
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
long __pread_chk(int file, void *buffer, size_t bytes, long offset, size_t room_bytes);
long __pread64_chk(int file, void *buffer, size_t bytes, long offset, size_t room_bytes);

int drmOpenRender(int minor);
int drmClose(int closed);
int drmCommandWriteRead(int render, unsigned long command, void *argument, unsigned long argument_bytes);
int amdgpu_device_initialize(int render, uint32_t *major, uint32_t *minor, void **result);
int amdgpu_device_deinitialize(void *unread_device);
int amdgpu_device_get_fd(void *device);
const char *amdgpu_get_marketing_name(void *device);
int amdgpu_query_gpu_info(void *device, uint64_t *info);
int amdgpu_bo_import(void *device, int kind, int shared, void **result);
int amdgpu_bo_export(void *object, int kind, uint32_t *result);
int amdgpu_bo_free(void *object);
int amdgpu_bo_cpu_map(void *object, void **result);
int amdgpu_bo_query_info(void *object, uint64_t *info);
int amdgpu_bo_set_metadata(void *object, uint64_t *metadata);
int amdgpu_bo_va_op(void *object, uint64_t start, uint64_t length, uint64_t address, uint64_t flags, uint32_t operation);

static int kfd, render, shared, file;
static void *device, *object, *freed_object;

static void *import(void) {
    void *result[2];
    REQUIRE(ENTRY(amdgpu_bo_import)(device, DMA_BUFFER, shared, result) == 0);
    return result[0];
}

static DIR *a_stream_at_its_end(void) {
    DIR *stream = opendir(NODES);
    while (readdir(stream)) {}
    return stream;
}

static hsa_status_t take_first_pool(hsa_amd_memory_pool_t pool, void *first) {
    *(hsa_amd_memory_pool_t *)first = pool;
    return HSA_STATUS_INFO_BREAK;
}

int main(int, char **argv) {
    if (!(subject = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD))) give_up("the device is not this library");
    code_object_path = argv[2];
    start_runtime();
    hsa_amd_memory_pool_t pool;
    void *memory;
    hsa_amd_agent_iterate_memory_pools(gpus[0].agent, take_first_pool, &pool);
    HSA(hsa_amd_memory_pool_allocate(pool, 1 << 21, 0, &memory));
    hsa_status_t (*share)(void *, size_t, int *, uint64_t *) = dlsym(RTLD_DEFAULT, "hsa_amd_portable_export_dmabuf");
    HSA(share(memory, 1 << 21, &shared, room[0]));
    kfd = open("/dev/kfd", O_RDWR);
    file = open("file", O_RDWR | O_CREAT, 0600);
    REQUIRE(write(file, "contents", 8) == 8);
    render = ENTRY(drmOpenRender)(FIRST_MINOR);
    REQUIRE(ENTRY(amdgpu_device_initialize)(render, room[0], room[1], &device) == 0);
    REQUIRE(ENTRY(amdgpu_bo_free)(freed_object = import()) == 0);
    object = import();

    state_name = "running";
    run_cases();
    // None of that has harmed the device.
    struct queue queue = new_queue(0, 64);
    launch(queue, PLAIN, NO_SIGNAL);
    synchronise(queue);
}
