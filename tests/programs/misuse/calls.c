/* usage: calls HIP_LIBRARY CALLS
 *
 * Makes the calls of a file, and prints what came of each. A line has a label, a function's name, and the words that
 * go into the six argument registers and then onto the stack; `@` is the address of zeroed memory, and `&` that
 * of a function.
 *
 * A runtime crashes on many a bad argument. The program goes on after that, so that few runs find all such calls.
 * A crash may leave a lock held, so from then on a slow call ends the run, and is not to blame for it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { REGISTERS = 6, STACK_WORDS = 26, ROOM = 8192 };

struct stack {
    uint64_t words[STACK_WORDS];
};
typedef int function_t(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, struct stack);

static sigjmp_buf after_call;
static int output;
static struct itimerval patience;

static void on_alarm(int) { _exit(write(output, "stuck", 5)); }

static void on_crash(int signal) {
    if (gettid() != getpid()) _exit(128 + signal);
    patience.it_value.tv_usec = 200000;
    siglongjmp(after_call, 1);
}

static long nothing(void) { return 0; }

static int call(function_t *function) {
    static _Alignas(64) char rooms[REGISTERS + STACK_WORDS][ROOM];
    uint64_t in[REGISTERS] = {0};
    struct stack stack = {0};
    char *word;
    for (int i = 0; i < REGISTERS + STACK_WORDS && (word = strtok(NULL, " \n")); i++)
        *(i < REGISTERS ? &in[i] : &stack.words[i - REGISTERS]) =
            *word == '@' ? (uintptr_t)memset(rooms[i], 0, ROOM) : *word == '&' ? (uintptr_t)nothing : strtoull(word, NULL, 0);
    return function(in[0], in[1], in[2], in[3], in[4], in[5], 0, 0, stack);
}

static int start(const char *name) {
    int (*function)(unsigned) = dlsym(RTLD_DEFAULT, name);
    return function ? function(0) : -1;
}

int main(int argc, char **argv) {
    FILE *calls = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!calls || !dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) || start("hipInit") || start("hsa_init")) return 2;
    int (*last_error)(void) = dlsym(RTLD_DEFAULT, "hipGetLastError");
    for (const int *fatal = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}; *fatal; fatal++)
        signal(*fatal, on_crash);
    signal(SIGALRM, on_alarm);

    // A call may take its 0 or 1 for a file to close.
    output = dup(STDOUT_FILENO);
    static char line[1024];
    while (fgets(line, sizeof line, calls)) {
        dprintf(output, "\ncall %s ", strtok(line, " "));
        function_t *function = dlsym(RTLD_DEFAULT, strtok(NULL, " \n"));
        setitimer(ITIMER_REAL, &patience, NULL);
        if (!function) {
            dprintf(output, "absent");
        } else if (!sigsetjmp(after_call, 1)) {
            int result = call(function);
            dprintf(output, "gave %d %d", result, last_error());
        }
    }
    dprintf(output, "\n");
    // After such calls the runtime may not get through its own teardown.
    _exit(0);
}
