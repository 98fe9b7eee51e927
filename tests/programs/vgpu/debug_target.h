/* The debug ioctl, and a target that takes one-byte commands and answers each with a uint64_t. */
#pragma once
#include <errno.h>
#include <sys/mman.h>

#include "hsa_cases.h"
#include "kfd.h"

enum operation {
    ENABLE, DISABLE, SEND, SUBSCRIBE, OVERRIDE, LAUNCH_MODE, SUSPEND, RESUME,
    SET_WATCH, CLEAR_WATCH, FLAGS, QUERY_EVENT, QUERY_INFO, QUEUES, DEVICES,
};
enum exception { WAVE_TRAP = 2, BAD_CODE = 18, QUEUE_NEW = 31, QUEUE_DELETED, PAGE_FAULT, RUNTIME = 48 };
enum { WATCH_TRAP = 128, RESULT = 0x12345678, UNMAPPED = 0x5000 };
#define BIT(exception) (1ull << ((exception) - 1))
#define INVALID (1u << 31)

struct queue_entry {
    uint64_t raised, ring, write_index, read_index, save_area;
    uint32_t id, gpu_id, ring_bytes, type, save_area_bytes, reserved;
};

static struct {
    uint64_t r_debug;
    uint32_t state, ttmp_setup;
} runtime;

static int kfd;
/* The arguments of the last call, as it left them. */
static uint64_t returned[3];

static uint64_t pair(uint32_t low, uint32_t high) { return low | (uint64_t)high << 32; }

/* Gives the call's result, or its error negated. */
static int debug_trap(pid_t pid, int operation, const uint64_t words[3]) {
    uint64_t request[] = {pair(pid, operation), words[0], words[1], words[2]};
    int result = ioctl(kfd, _IOWR('K', 0x26, uint64_t[4]), request);
    memcpy(returned, request + 1, sizeof returned);
    return result < 0 ? -errno : result;
}

enum command {
    START = 1, END, DEBUG_SELF, LEAVE_SELF, SOCKET_NAME,
    NEW_QUEUE, /* answers its ring; those in the next line use the newest */
    DESTROY_QUEUE, RUN, LAUNCH_ENDLESS, LAUNCH_NULL, LAUNCH_UNMAPPED,
    SHARE_LOCKED, SHARE_PROTECTED, /* these answer the GPU's address of a word that holds RESULT */
    READ_SHARED,
};

enum { PAGE = 4096 };

__attribute__((noinline)) static void *new_page(void) { return memset(allocate(cpu, gpus[0], PAGE), 0, PAGE); }

/* The kernel's two arguments point at the two words that are returned. */
static volatile int *launch(hsa_queue_t *queue, const char *kernel, hsa_signal_t done) {
    int **arguments = new_page(), *words = (int *)(arguments + 64);
    arguments[0] = words, arguments[1] = words + 1;
    packet_t packet = packet_for(load_kernel(0, kernel), done);
    packet.kernarg_address = arguments;
    submit(queue, DISPATCH | ORDERED, &packet);
    return words;
}

static uint64_t carry_out(enum command command) {
    static hsa_queue_t *queue;
    static uint32_t *shared;
    uint64_t value = 0;
    switch (command) {
    case START: start_runtime(), kfd = open_kfd(); return 0;
    case END: return hsa_shut_down();
    case DEBUG_SELF: return debug_trap(getpid(), ENABLE, (uint64_t[3]){0, 0, pair(0, STDERR_FILENO)});
    case LEAVE_SELF: return debug_trap(getpid(), DISABLE, (uint64_t[3]){0});
    case SOCKET_NAME: REQUIRE(pread(kfd, &value, 5, (1ul << 31) + 4) == 5); return value;
    case NEW_QUEUE: return (uint64_t)(queue = new_queue(0))->base_address;
    case DESTROY_QUEUE: return hsa_queue_destroy(queue);
    case RUN: {
        hsa_signal_t done = new_signal(1);
        volatile int *words = launch(queue, "store_constant.kd", done);
        return await(done), words[0];
    }
    case LAUNCH_ENDLESS:
        for (volatile int *words = launch(queue, "poll.kd", new_signal(1)); !words[1];) usleep(100);
        return 0;
    case LAUNCH_NULL: return dispatch(queue, 0, ORDERED), 0;
    case LAUNCH_UNMAPPED: return dispatch(queue, UNMAPPED, ORDERED), 0;
    case SHARE_LOCKED:
        *(shared = aligned_alloc(PAGE, PAGE)) = RESULT;
        HSA(hsa_amd_memory_lock(shared, PAGE, gpus, 1, (void **)&value));
        return value;
    case SHARE_PROTECTED:
        /* The runtime maps scratch memory like this. */
        *(shared = allocate(gpus[0], gpus[0], PAGE)) = RESULT;
        REQUIRE(mprotect(shared, PAGE, PROT_NONE) == 0);
        return (uint64_t)shared;
    case READ_SHARED: REQUIRE(mprotect(shared, PAGE, PROT_READ | PROT_WRITE) == 0); return *shared;
    }
    REQUIRE(!"the command is known");
}

static int obey(void) {
    uint64_t answer = 0;
    for (char command; write(1, &answer, sizeof answer) == sizeof answer && read(0, &command, 1) == 1;)
        answer = carry_out(command);
    return 0;
}
