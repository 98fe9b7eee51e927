// Does what each of its arguments says, or else each line of its input, and answers "done" to each.
// A launch's grid is its number among the program's launches.
#include "tracer/events.h"

#include <hip/hip_runtime.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <string>
#include <sys/socket.h>
#include <sys/wait.h>

namespace physics {
template <int N> __global__ void advance(float *) {}
} // namespace physics
extern "C" __global__ void f() {}

static int launches;
static hipStream_t stream;

static void wait_for_gpu() { REQUIRE(hipDeviceSynchronize() == hipSuccess); }

namespace solver {
__attribute__((noinline)) void step() {
    physics::advance<1><<<++launches, 1, 0, stream>>>(nullptr); // The line of the launch.
    REQUIRE(hipGetLastError() == hipSuccess);
}
} // namespace solver

// Takes every descriptor that is a listening socket for a pipe of its own.
static void take_over_listeners() {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    for (int fd = 3; fd < 1024; fd++) {
        int listens = 0;
        socklen_t length = sizeof listens;
        if (getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &length) || !listens) continue;
        REQUIRE(dup2(ends[0], fd) == fd);
        pid_t child = fork();
        if (child == 0) _exit(fcntl(fd, F_GETFD) < 0);
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
}

static void obey(const std::string &word) {
    if (word == "step") {
        solver::step();
        wait_for_gpu();
    } else if (word == "launch") {
        solver::step();
    } else if (word == "others") {
        physics::advance<2><<<++launches, 1>>>(nullptr);
        f<<<++launches, 1>>>();
        wait_for_gpu();
    } else if (word == "loop") {
        for (int i = 0; i < 300; i++) {
            solver::step();
            wait_for_gpu();
            usleep(2000);
        }
    } else if (word == "stream") {
        REQUIRE(hipStreamCreate(&stream) == hipSuccess);
        roctxNameHipStream("named early", stream);
    } else if (word == "pause") {
        roctxProfilerPause(0);
    } else if (word == "resume") {
        roctxProfilerResume(0);
    } else if (word == "fork") {
        // The child outlives the program, until the test has closed its input.
        if (char byte; fork() == 0) _exit(read(0, &byte, 1));
        _exit(0);
    } else if (word == "hand-over") {
        // A child does the rest.
        if (int status; fork() != 0) _exit(wait(&status) < 0 || status != 0);
        printf("%d\n", getpid());
    } else if (word == "take-over") {
        take_over_listeners();
    } else {
        REQUIRE(word == "exit");
        exit(0);
    }
    puts("done");
    fflush(stdout);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) obey(argv[i]);
    for (char word[32]; argc == 1 && scanf("%31s", word) == 1;) obey(word);
}
