// The program that the debugger client debugs. It does only what it is told; see protocol.h.
#include <hip/hip_runtime.h>
#include <hsa/hsa.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

#include "protocol.h"

#define PRIVATE __attribute__((address_space(5)))

__device__ __forceinline__ void wait_at_gate(shared *memory) {
    while (__atomic_load_n(&memory->gate, __ATOMIC_ACQUIRE) == 0) __builtin_amdgcn_s_sleep(8);
}

// The client finds the stretch that it steps through by the `s_nop 13` before it.
extern "C" __global__ void probe(shared *memory) {
    __shared__ uint32_t local[PROBE_GROUP_SIZE];
    volatile uint32_t own[4];
    uint32_t id = blockIdx.x * PROBE_GROUP_SIZE + threadIdx.x, result;
    wait_at_gate(memory);
    local[threadIdx.x] = 3 * id + 1;
    for (uint32_t i = 0; i < 4; i++) own[i] = 100 * id + i;
    __syncthreads();
    asm volatile(
        "v_mov_b32 v20, %1\n v_mov_b32 v21, %2\n v_accvgpr_write_b32 a1, v21\n"
        "s_mov_b32 s40, 1000\n s_mov_b64 s[42:43], 0\n s_mov_b64 s[44:45], 0\n s_mov_b64 vcc, 5\n"
        "s_mov_b32 m0, 77\n s_cmp_eq_u32 0, 1\n s_waitcnt 0\n"
        "s_nop 13\n"
        "s_add_u32 s40, s40, 0x10000\n"
        "s_cmp_eq_u32 s40, s40\n"
        "s_cbranch_scc1 1f\n"
        "s_mov_b32 s40, 0\n"
        "1: s_cbranch_vccz 3f\n"
        "s_getpc_b64 s[42:43]\n"
        "s_call_b64 s[44:45], 2f\n"
        "s_branch 3f\n"
        "2: v_add_u32 v21, s40, v21\n"
        "s_setpc_b64 s[44:45]\n"
        "3: v_mov_b32 %0, v21\n"
        : "=v"(result)
        : "v"((uint32_t)(uintptr_t)(PRIVATE volatile uint32_t *)own), "v"(id)
        : "v20", "v21", "a1", "s40", "s42", "s43", "s44", "s45", "vcc", "scc", "memory");
    memory->results[id] = result + local[threadIdx.x ^ 1] + own[1];
}

extern "C" __global__ void touch(shared *memory) {
    wait_at_gate(memory);
    auto settle = [] { asm volatile("s_waitcnt 0\n s_nop 0\n s_nop 0" ::: "memory"); };
    uint32_t value = *(volatile uint32_t *)memory->cells[0];
    settle();
    *(volatile uint32_t *)memory->cells[1] = value + 7;
    settle();
    atomicAdd(memory->cells[2], 5);
    settle();
    memory->results[0] = value + 1;
}

extern "C" __global__ void trap(shared *memory, volatile uint32_t *nowhere) {
    wait_at_gate(memory);
    uint32_t kind = __builtin_amdgcn_readfirstlane(memory->trap_kind);
    if (kind == DEBUG_TRAP) asm volatile("s_trap 3");
    if (kind == OTHER_TRAP) asm volatile("s_trap 7");
    if (kind == ASSERT_TRAP) asm volatile("s_trap 2");
    if (kind == ILLEGAL_INSTRUCTION) asm volatile(".long 0xffffffff");
    if (kind == BAD_ADDRESS) *nowhere = 1;
    asm volatile("s_waitcnt 0\n s_nop 0" ::: "memory");
    memory->results[0] = 42;
}

__host__ __device__ static uint32_t stir(uint32_t value) {
    for (int i = 0; i < 2000; i++) value = (value ^ value >> 7) * 2654435761u + i;
    return value;
}

extern "C" __global__ void churn(uint32_t *cell, uint32_t seed) { cell[threadIdx.x] = stir(seed + threadIdx.x); }

static void check(hipError_t status) {
    if (status == hipSuccess) return;
    fprintf(stderr, "target: %s\n", hipGetErrorName(status));
    _exit(1);
}

static void answer(uint64_t value) {
    if (write(STDOUT_FILENO, &value, sizeof value) != sizeof value) _exit(1);
}

static shared *memory;
static uint64_t rounds, wrong;

static void churn_until_told() {
    static hipStream_t streams[CHURN_QUEUES];
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    for (auto &stream : streams)
        if (!stream) check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    bool has_answered = false;
    do {
        uint32_t seed = 64 * rounds++;
        for (int i = 0; i < CHURN_QUEUES; i++) churn<<<1, CELL_WORDS, 0, streams[i]>>>(memory->churned[i], seed);
        check(hipDeviceSynchronize());
        for (uint32_t lane = 0; lane < CELL_WORDS; lane++) {
            uint32_t expected = stir(seed + lane);
            for (auto &cell : memory->churned) wrong += cell[lane] != expected;
        }
        if (!has_answered) answer(0);
        has_answered = true;
    } while (poll(&input, 1, 0) <= 0);
}

static void close_gate() {
    memset(memory->results, 0, sizeof memory->results);
    __atomic_store_n(&memory->gate, 0, __ATOMIC_RELEASE);
}

int main(int, char **argv) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    hipModule_t module = nullptr;
    answer(0);
    for (char command; read(STDIN_FILENO, &command, 1) == 1 && command != QUIT;) {
        uint64_t value = 0;
        switch (command) {
        case START_HIP:
            check(hipHostMalloc(&memory, sizeof *memory, hipHostMallocCoherent));
            memset(memory, 0, sizeof *memory);
            // This loads the kernels and makes the queue.
            churn<<<1, CELL_WORDS>>>(memory->churned[0], 0);
            check(hipDeviceSynchronize());
            value = (uint64_t)memory;
            break;
        case START_HSA: value = hsa_init(); break;
        case END_HSA: value = hsa_shut_down(); break;
        case LOAD_MODULE: check(hipModuleLoad(&module, argv[1])); break;
        case UNLOAD_MODULE: check(hipModuleUnload(module)); break;
        case LAUNCH_PROBE: close_gate(); probe<<<PROBE_GROUPS, PROBE_GROUP_SIZE>>>(memory); break;
        case LAUNCH_TOUCH: close_gate(); touch<<<1, 1>>>(memory); break;
        case LAUNCH_TRAP: close_gate(); trap<<<1, 1>>>(memory, (uint32_t *)0x5000); break;
        case OPEN_GATE: __atomic_store_n(&memory->gate, 1, __ATOMIC_RELEASE); break;
        case FINISH:
            check(hipGetLastError());
            check(hipDeviceSynchronize());
            value = std::accumulate(std::begin(memory->results), std::end(memory->results), uint64_t{0});
            break;
        case CHURN: churn_until_told(); continue;
        case COUNT_WRONG: value = wrong; break;
        case COUNT_ROUNDS: value = rounds; break;
        }
        answer(value);
    }
}
