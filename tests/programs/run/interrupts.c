/* Says where each SIGINT came from, until a SIGUSR1 arrives. With an argument it dies of one. */
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
    (void)argv;
    sigset_t awaited;
    siginfo_t info;
    sigemptyset(&awaited);
    if (argc == 1) sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGUSR1);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    puts("ready");
    while (sigwaitinfo(&awaited, &info) == SIGINT)
        printf("interrupted by %s\n", info.si_code == SI_KERNEL ? "the terminal" : "a process");
    return 5;
}
