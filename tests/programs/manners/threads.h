// Threads that are cancelled, small or short-lived, and signal handlers.
#include <sys/prctl.h>
#include <sys/time.h>

static void *in_a_thread(void *(*body)(void *), size_t stack_bytes = 1 << 20) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, stack_bytes) == 0);
    REQUIRE(pthread_create(&thread, &attributes, body, nullptr) == 0 && pthread_join(thread, &result) == 0);
    return result;
}

// None of its calls is a cancellation point when it is not traced.
static void cancels_a_thread() {
    static bool reached_its_own_point;
    work();
    void *result = in_a_thread([](void *) -> void * {
        int device;
        HIP(hipGetDevice(&device));
        pthread_cancel(pthread_self());
        for (int n = 0; n < 20000; n++) {
            roctxMarkA("about to be cancelled");
            if (n % 100 == 0) HIP(hipGetDevice(&device));
        }
        launch();
        reached_its_own_point = true;
        pthread_testcancel();
        return nullptr;
    });
    REQUIRE(result == PTHREAD_CANCELED && reached_its_own_point);
    work();
}

static void is_cancelled_at_its_first_mark() {
    auto body = [](void *) -> void * { return pthread_cancel(pthread_self()), roctxMarkA("first"), nullptr; };
    REQUIRE(in_a_thread(body) == nullptr);
    work();
}

// HIP opens the file, which is a cancellation point.
static void is_cancelled_inside_hip() {
    work();
    void *result = in_a_thread([](void *) -> void * {
        hipModule_t module;
        pthread_cancel(pthread_self());
        HIP(hipModuleLoad(&module, arguments[3]));
        return nullptr;
    });
    REQUIRE(result == PTHREAD_CANCELED);
    print_count();
    steer(RECORDER_FLUSH);
    _exit(7);
}

static void has_small_stacks() {
    work();
    in_a_thread([](void *) -> void * { return roctxMarkA("small"), work(), nullptr; }, 16 << 10);
}

static void marks_on_a_signal_stack() {
    static char memory[16 << 10];
    stack_t stack = {memory, 0, sizeof memory};
    struct sigaction action {};
    action.sa_handler = [](int) { roctxMarkA("in a handler"); };
    action.sa_flags = SA_ONSTACK;
    work();
    REQUIRE(sigaltstack(&stack, nullptr) == 0 && sigaction(SIGUSR1, &action, nullptr) == 0);
    for (int n = 0; n < 5000; n++) raise(SIGUSR1);
    work();
}

static void launches_as_threads_end() {
    static pthread_key_t key;
    struct Launches {
        ~Launches() { launch(); }
    };
    work();
    REQUIRE(pthread_key_create(&key, [](void *) { launch(); }) == 0);
    for (int n = 0; n < 100; n++) {
        std::thread([] {
            thread_local Launches launches;
            pthread_setspecific(key, &key);
            launch();
        }).join();
    }
    work();
}

static void has_thousands_of_threads() {
    work();
    for (int n = 0; n < 2000; n++) std::thread([n] { roctxRangePushA("never popped"), work(n % 10 == 0); }).join();
}

// Every 100 µs, and without SA_RESTART.
static void is_sampled_while_it_flushes() {
    static std::atomic<long> ticks;
    struct sigaction action {};
    action.sa_handler = [](int) {
        char name[16];
        prctl(PR_GET_NAME, name);
        REQUIRE(strncmp(name, "wavetap", 7));
        ticks++;
    };
    itimerval period = {{0, 100}, {0, 100}}, never = {};
    work();
    REQUIRE(sigaction(SIGALRM, &action, nullptr) == 0 && setitimer(ITIMER_REAL, &period, nullptr) == 0);
    for (int n = 0; n < 100; n++) work(10), flush_and_check();
    REQUIRE(setitimer(ITIMER_REAL, &never, nullptr) == 0 && ticks > 0);
}

static void keeps_its_signal_settings() {
    auto print = [] {
        sigset_t mask;
        struct sigaction action;
        pthread_sigmask(SIG_BLOCK, nullptr, &mask);
        for (int signal = 1; signal < SIGRTMAX; signal++)
            if (!sigaction(signal, nullptr, &action)) printf("%d%d", sigismember(&mask, signal), !action.sa_handler);
        puts("");
    };
    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGUSR2), pthread_sigmask(SIG_BLOCK, &set, nullptr);
    print();
    work(), flush_and_check();
    print();
}

// The signal is blocked everywhere, so a thread that did not block it would die of it.
static void takes_signals_with_sigwait() {
    sigset_t set;
    int taken;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    roctxMarkA("the tools have started before the signal is blocked");
    REQUIRE(pthread_sigmask(SIG_BLOCK, &set, nullptr) == 0);
    for (int n = 0; n < 10; n++) {
        work();
        REQUIRE(kill(getpid(), SIGTERM) == 0 && usleep(1000) == 0 && sigwait(&set, &taken) == 0);
    }
}

#define THREADS                                                                                               \
    SCENARIO(cancels_a_thread), SCENARIO(is_cancelled_at_its_first_mark), SCENARIO(is_cancelled_inside_hip),  \
        SCENARIO(has_small_stacks), SCENARIO(marks_on_a_signal_stack), SCENARIO(launches_as_threads_end),     \
        SCENARIO(has_thousands_of_threads), SCENARIO(is_sampled_while_it_flushes),                            \
        SCENARIO(keeps_its_signal_settings), SCENARIO(takes_signals_with_sigwait)
