// work STEP...: takes the named steps in turn. Tests find a source line by the words at its end, and an
// instruction by its literal.
#include <hip/hip_runtime.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

static void check(hipError_t error) {
    if (error == hipSuccess) return;
    fprintf(stderr, "work: %s\n", hipGetErrorString(error));
    exit(1);
}

// An instruction that reads `value` and overwrites it, and that the compiler can't move or drop.
#define SHOW(literal, value)                                       \
    do {                                                           \
        unsigned shown = (value);                                  \
        asm volatile("v_xor_b32 %0, " #literal ", %0" : "+v"(shown)); \
    } while (0)

namespace sequences {
__global__ void collatz(const unsigned *in, unsigned *out) {
    unsigned item = blockIdx.x * blockDim.x + threadIdx.x, n = in[item], steps = 0;
    for (; n != 1; steps++) {
        if (n & 1) {
            SHOW(0x1000, n);  // odd
            n = 3 * n + 1;
        } else {
            SHOW(0x2000, n);  // even
            n /= 2;
        }
    }
    out[item] = steps;
}
}  // namespace sequences

extern "C" __device__ __attribute__((noinline)) unsigned conv2(unsigned n) {
    SHOW(0x3000, n);
    return n * n;
}

#define KERNEL(name) extern "C" __global__ void name(const unsigned *in, unsigned *out)

KERNEL(work) { out[threadIdx.x] = conv2(conv2(in[threadIdx.x])); }
KERNEL(work2) { out[threadIdx.x] = in[threadIdx.x] + 2; }
KERNEL(face) { out[threadIdx.x] = in[threadIdx.x] + 3; }
KERNEL(stage_one) { out[threadIdx.x] = in[threadIdx.x] + 4; }

KERNEL(registers) {
    unsigned result;
    asm volatile(
        "v_accvgpr_write_b32 a3, %1\n v_accvgpr_read_b32 %0, a3\n s_mov_b32 m0, 0x4321\n"
        "s_mov_b32 vcc_hi, 0x8765\n s_mov_b32 vcc_lo, exec_hi\n s_and_b64 vcc, vcc, exec\n s_mov_b32 vcc_lo, ttmp8"
        : "=v"(result) : "v"(in[threadIdx.x]) : "a3", "vcc", "scc");
    out[threadIdx.x] = result;
}

KERNEL(reduce) {
    __shared__ unsigned sums[256];
    sums[threadIdx.x] = in[threadIdx.x] + blockIdx.x;
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
    SHOW(0x4000, sums[0]);
    if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

extern "C" __global__ void stray(unsigned *good, unsigned *bad) {
    unsigned *place = blockIdx.x == 1 && threadIdx.x == 101 ? bad : good;
    place[threadIdx.x] = 1;  // strays
}

extern "C" __global__ void gives_up(unsigned *out) {
    if (threadIdx.x == 9 && out) __builtin_trap();  // gives up
}

// The first wave of each group waits for the host, and the others for the first.
extern "C" __global__ void stuck(volatile unsigned *flags, unsigned *out) {
    if (threadIdx.x % 64 == 0) flags[1 + blockIdx.x * 4 + threadIdx.x / 64] = 1;
    if (threadIdx.x < 64)
        while (!flags[0]) {}  // spins
    __syncthreads(); out[threadIdx.x] = threadIdx.x;  // waits
}

constexpr unsigned ITEMS = 256;
static unsigned *in, *out;

static void start() {
    if (in) return;
    check(hipHostMalloc(&in, ITEMS * sizeof *in));
    check(hipHostMalloc(&out, ITEMS * sizeof *out));
    for (unsigned item = 0; item < ITEMS; item++) in[item] = 3 + item % 23, out[item] = 0;
}

static void print(const std::string &step) {
    check(hipDeviceSynchronize());
    printf("%s:", step.c_str());
    for (unsigned item = 0; item < ITEMS; item++) printf(" %u", out[item]);
    puts("");
    fflush(stdout);
}

static void run_module(const char *path) {
    hipModule_t module;
    hipFunction_t function;
    void *arguments[] = {&out};
    check(hipModuleLoad(&module, path));
    check(hipModuleGetFunction(&function, module, "stage"));
    check(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    check(hipDeviceSynchronize());
    check(hipModuleUnload(module));
}

// Says when all waves are in, and lets them go at the end of its input.
static void hang() {
    volatile unsigned *flags;
    check(hipHostMalloc((void **)&flags, 9 * sizeof *flags));
    for (int flag = 0; flag < 9; flag++) flags[flag] = 0;
    stuck<<<2, 256>>>(flags, out);
    gives_up<<<1, 1>>>(out);
    for (int wave = 0; wave < 8; wave++)
        while (!flags[1 + wave]) usleep(1000);
    printf("stuck %d\n", getpid());
    fflush(stdout);
    while (getchar() != EOF) {}
    flags[0] = 1;
}

static void fault() {
    // The host can read it, and the GPU can't.
    unsigned *bad = static_cast<unsigned *>(calloc(1 << 20, 1));
    printf("%p\n", static_cast<void *>(bad + 101));
    fflush(stdout);
    stray<<<2, 128>>>(out, out);
    stray<<<2, 128>>>(out, bad);  // launches
    stray<<<2, 128>>>(out, out);
}

// Lives on after a fault, until the end of its input.
static void outlive() {
    stray<<<2, 128>>>(out, nullptr);
    printf("stuck with %s\n", hipGetErrorName(hipDeviceSynchronize()));
    fflush(stdout);
    while (getchar() != EOF) {}
    _exit(0);
}

static void take(const std::string &step) {
    if (step == "fail") exit(3);
    if (step == "kill") raise(SIGKILL);
    start();
    if (step == "collatz") sequences::collatz<<<2, 64>>>(in, out);
    if (step == "spoil") in[64 + 31]++;
    if (step == "work") work<<<1, 64>>>(in, out);
    if (step == "work2") work2<<<1, 64>>>(in, out);
    if (step == "face") face<<<1, 64>>>(in, out);
    if (step == "stage_one") stage_one<<<1, 64>>>(in, out);
    if (step == "registers") registers<<<1, 64>>>(in, out);
    if (step == "reduce") reduce<<<3, 256>>>(in, out);
    if (step == "many") reduce<<<ITEMS, 256>>>(in, out);
    if (step == "hang") hang();
    if (step == "fault") fault();
    if (step == "outlive") outlive();
    if (step == "trap") gives_up<<<1, 64>>>(out);
    if (step == "thread") std::thread(take, "face").join();
    if (step.find(".co") != std::string::npos) run_module(step.c_str());
    print(step);
}

int main(int argc, char **argv) {
    int first = 1;
    if (argc > 1 && argv[first] == std::string("fork")) {
        int status;
        first++;
        if (fork() > 0) return wait(&status) > 0 && status == 0 ? 0 : 1;
    }
    for (int step = first; step < argc; step++) take(argv[step]);
}
