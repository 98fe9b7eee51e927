/* terminal CMD...: runs CMD on a terminal of its own and copies the screen to standard output.
 * It answers "ready" with Ctrl-C, and "interrupted" with a SIGUSR1 for CMD alone. */
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int keyboard, status;
    pid_t command = argc > 1 ? forkpty(&keyboard, NULL, NULL, NULL) : -1;
    if (command < 0) return 1;
    if (command == 0) {
        /* A shell leaves it ignored in a job that it runs in the background. */
        signal(SIGINT, SIG_DFL);
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    FILE *screen = fdopen(keyboard, "r");
    for (char line[512]; fgets(line, sizeof line, screen);) {
        fputs(line, stdout);
        if (strstr(line, "ready") && write(keyboard, "\003", 1) != 1) return 1;
        if (strstr(line, "interrupted")) kill(command, SIGUSR1);
    }
    waitpid(command, &status, 0);
    printf("%s %d\n", WIFSIGNALED(status) ? "signal" : "exit", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}
