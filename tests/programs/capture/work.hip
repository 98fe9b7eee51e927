// work CASE [NUMBER]: the programs that captures are taken of.
#include <fcntl.h>
#include <hip/hip_runtime.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "work:%d: %s\n", __LINE__, #condition), _exit(99)))
#define HIP(call) REQUIRE((call) == hipSuccess)

extern "C" __global__ void step() {}
extern "C" __global__ void other() {}
extern "C" __global__ void own() {}
extern "C" __global__ void endless() {}

static char **arguments;
static long number;

static void steps(long count) {
    for (long i = 1; i <= count; i++) {
        step<<<1, 64>>>();
        if (i % 256 == 0) HIP(hipDeviceSynchronize());
    }
    HIP(hipDeviceSynchronize());
}

static int status_of(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

static void start_timer(int signal, long first_ns, long period_ns) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = signal;
    timer_t timer;
    itimerspec when{{0, period_ns}, {first_ns / 1000000000, first_ns % 1000000000}};
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 && timer_settime(timer, 0, &when, nullptr) == 0);
}

static void boxes() {
    char pageable[64 * 4 * 2] = {}, *device, *pinned;
    HIP(hipMalloc(&device, sizeof pageable));
    HIP(hipHostMalloc(&pinned, sizeof pageable));
    auto box = [](char *start) { return make_hipPitchedPtr(start, 64, 64, 4); };
    hipMemcpy3DParms copy{};
    copy.srcPtr = box(pageable), copy.dstPtr = box(device), copy.kind = hipMemcpyHostToDevice;
    copy.extent = make_hipExtent(32, 3, 2);
    HIP(hipMemcpy3D(&copy));
    copy.srcPtr = box(device), copy.dstPtr = box(pinned), copy.kind = hipMemcpyDeviceToHost;
    HIP(hipMemcpy3DAsync(&copy, nullptr));
    HIP(hipMemset3D(box(device), 0, make_hipExtent(16, 3, 2)));
    HIP(hipDeviceSynchronize());
}

static void tour() {
    const size_t bytes = 1 << 20;
    std::vector<char> pageable(bytes);
    char *device, *pinned;
    hipStream_t stream;
    HIP(hipMalloc(&device, bytes));
    HIP(hipHostMalloc(&pinned, bytes));
    HIP(hipStreamCreate(&stream));
    roctxNameOsThread("conductor");
    roctxNameHipStream("side", (const struct ihipStream_t *)stream);

    roctxRangePushA("outer");
    HIP(hipMemcpy(device, pageable.data(), bytes, hipMemcpyHostToDevice));
    HIP(hipMemcpyAsync(pinned + 8, device, bytes / 2, hipMemcpyDefault, stream));
    HIP(hipMemsetD32((hipDeviceptr_t)device, 1, 100));
    roctxRangePushA("in\"ner\xff");
    other<<<dim3(2, 3), dim3(8, 4, 2), 128, stream>>>();
    roctxRangePop();
    step<<<1, 64>>>();
    roctxRangePop();
    for (int thread = 0; thread < 2; thread++) {
        std::thread([] {
            for (int i = 0; i < 2; i++) own<<<1, 1, 0, hipStreamPerThread>>>();
            HIP(hipStreamSynchronize(hipStreamPerThread));
        }).join();
    }

    roctx_range_id_t range = roctxRangeStartA("handed over");
    std::thread([&] { roctxRangeStop(range); }).join();
    std::thread([] { roctxMarkA(std::string(10000, 'x').c_str()); }).join();
    REQUIRE(hipSetDevice(99) == hipErrorInvalidDevice);
    HIP(hipDeviceSynchronize());
    HIP(hipFree(device));
}

// Two threads launch and wait until SIGKILL comes, NUMBER ns from now. The file `progress` has, for
// each, its id, the launches that have returned, and those that it has waited for.
static void victim() {
    int file = open("progress", O_RDWR | O_CREAT, 0600);
    REQUIRE(ftruncate(file, 48) == 0);
    auto *progress = (std::atomic<uint64_t> *)mmap(nullptr, 48, PROT_WRITE, MAP_SHARED, file, 0);
    auto loop = [](std::atomic<uint64_t> *own, bool arms) {
        hipStream_t stream;
        HIP(hipStreamCreate(&stream));
        own[0] = syscall(SYS_gettid);
        for (int round = 0;; round++) {
            for (int i = 0; i <= round % 50; i++, own[1]++) step<<<1, 64, 0, stream>>>();
            HIP(hipStreamSynchronize(stream));
            own[2] = own[1].load();
            if (arms && round == 0) start_timer(SIGKILL, number, 0);
        }
    };
    std::thread second(loop, progress + 3, false);
    loop(progress, true);
}

static struct sigaction earlier[NSIG];

static void raise_again(int signal) {
    REQUIRE(write(1, "handled\n", 8) == 8);
    if (signal == SIGINT) raise(SIGUSR1);
    sigaction(signal, &earlier[signal], nullptr);
    raise(signal);
}

static void handled() {
    struct sigaction action {};
    action.sa_handler = raise_again;
    signal(number, SIG_DFL);
    sigaction(number, &action, &earlier[number]);
    signal(SIGUSR1, [](int) { roctxMarkA("second signal"); });
    steps(5);
    raise(number);
}

// The workers never use the GPU, and each marks, which must not reach the parent's file.
static void fork_workers() {
    // HIP's own exit handlers may hang in a forked child. This runs before them, and after the SDK's.
    static pid_t parent = getpid();
    atexit([] { getpid() == parent ? (void)0 : _exit(5); });
    steps(1);
    std::atomic<bool> done{false};
    std::atomic<long> made{1};
    std::thread busy([&] {
        for (; !done; made += 20) steps(20);
    });
    for (int worker = 0; worker < 12; worker++) {
        int way = worker % 4;
        pid_t child = way == 3 ? syscall(SYS_fork) : fork();
        if (child == 0) {
            if (way != 3) roctxMarkA("from a worker");
            if (way == 0) raise(SIGTERM);
            if (way == 1) exit(5);
            _exit(5);
        }
        int status = status_of(child);
        REQUIRE(way == 0 ? WTERMSIG(status) == SIGTERM : WEXITSTATUS(status) == 5);
    }
    done = true;
    busy.join();
    printf("%ld\n", made.load());
}

// Two children that were forked before the GPU was used, and a parent that becomes another program.
static void family() {
    roctxMarkA("before the forks");
    for (int count : {2, 3}) {
        pid_t child = fork();
        if (child == 0) steps(count), exit(0);
        REQUIRE(status_of(child) == 0);
    }
    steps(4);
    execl(arguments[0], arguments[0], "steps", "5", nullptr);
}

static void limited(int resource, rlim_t limit) {
    steps(10);
    rlimit before, now;
    getrlimit(resource, &before);
    now = {limit, before.rlim_max};
    REQUIRE(setrlimit(resource, &now) == 0);
    steps(number);
    setrlimit(resource, &before);
}

// It uses no GPU, whose runtime has descriptors of its own.
static void reuse_descriptors() {
    roctxMarkA("before");
    for (int fd = 3; fd < 1024; fd++) close(fd);
    for (int fd = 3; fd < 20; fd++) REQUIRE(open("own", O_RDWR | O_CREAT, 0600) == fd);
    REQUIRE(chdir("/") == 0);
    for (long i = 0; i < number; i++) roctxMarkA("after the descriptors were closed");
    REQUIRE(lseek(3, 0, SEEK_END) == 0 && dup(3) == 20);
}

static void sampled() {
    steps(1);
    static std::atomic<long> ticks;
    struct sigaction action {};
    action.sa_handler = [](int) { ticks++; };
    sigaction(SIGRTMIN, &action, nullptr);
    start_timer(SIGRTMIN, 100000, 100000);
    long made = 1;
    for (; made < number || ticks < 100; made += 100) steps(100);
    signal(SIGRTMIN, SIG_IGN);
    printf("%ld\n", made);
}

static void outstanding() {
    // HIP 6.3 and later wait for the device as they unload. This runs before that.
    atexit([] { _Exit(0); });
    steps(2);
    endless<<<1, 1>>>();
    HIP(hipSetDevice(1));
    steps(3);
}

static void there_and_back() {
    const size_t size = 1 << 16;
    void *on_gpu, *pinned;
    HIP(hipMalloc(&on_gpu, size));
    HIP(hipHostMalloc(&pinned, size));
    std::vector<char> pageable(size);
    HIP(hipMemcpyAsync(on_gpu, pinned, size, hipMemcpyHostToDevice));
    HIP(hipMemcpyAsync(pageable.data(), on_gpu, size, hipMemcpyDeviceToHost));
    HIP(hipDeviceSynchronize());
}

int main(int argc, char **argv) {
    arguments = argv;
    number = argc > 2 ? atol(argv[2]) : 0;
    rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::map<std::string, void (*)()> cases{
        {"steps", [] { steps(number); }},
        {"tour", tour},
        {"boxes", boxes},
        {"there-and-back", there_and_back},
        {"victim", victim},
        {"hang", [] { steps(3), endless<<<1, 1>>>(), HIP(hipStreamSynchronize(nullptr)); }},
        {"_exit", [] { steps(5), _exit(4); }},
        {"crash", [] { steps(5), *(volatile int *)number = 0; }},
        {"handled", handled},
        {"workers", fork_workers},
        {"family", family},
        {"file-size", [] { limited(RLIMIT_FSIZE, 100 << 10); }},
        {"no-descriptors", [] { limited(RLIMIT_NOFILE, 0); }},
        {"reuse-descriptors", reuse_descriptors},
        {"sampled", sampled},
        {"outstanding", outstanding},
    };
    cases.at(argv[1])();
}
