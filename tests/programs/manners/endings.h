// Ways to end other than a return from main.
static void quick_exits() {
    work();
    print_count();
    quick_exit(7);
}

// malloc_stats prints while it holds the allocator's lock.
static void quick_exits_from_a_signal_in_malloc() {
    work();
    print_count();
    signal(SIGTERM, [](int) { quick_exit(7); });
    cookie_io_functions_t functions = {};
    functions.write = [](void *, const char *, size_t) -> ssize_t { return raise(SIGTERM); };
    stderr = fopencookie(nullptr, "w", functions);
    setbuf(stderr, nullptr);
    malloc_stats();
}

static void exits_from_a_thread() {
    std::thread([] { work(), print_count(), exit(7); }).join();
}

static void exits_from_a_host_function() {
    work();
    print_count();
    HIP(hipStreamAddCallback(nullptr, [](hipStream_t, hipError_t, void *) { quick_exit(7); }, nullptr, 0));
    for (;;) pause();
}

static void works_after_main_has_left() {
    static pthread_t main_thread = pthread_self();
    work();
    std::thread([] { pthread_join(main_thread, nullptr), work(), print_count(), exit(7); }).detach();
    pthread_exit(nullptr);
}

static void execs_from_a_thread() {
    work();
    flush_and_check();
    arguments[1] = (char *)"goes_on_after_exec";
    std::thread([] { execv(arguments[0], arguments); }).join();
}

static void goes_on_after_exec() {
    launched = 3;
    work();
}

// Without a profiler that could do so, the program exits itself.
static void exits_from_a_buffer_callback() {
    work();
    print_count();
    steer_with(RECORDER_RELEASE, (uint64_t)+[] { exit(7); });
    steer(RECORDER_FLUSH);
    if (!recorder) exit(7);
    for (;;) pause();
}

static void works_in_a_buffer_callback() {
    static std::atomic<bool> done;
    auto action = +[] { work(), done = true; };
    work();
    steer_with(RECORDER_RELEASE, (uint64_t)action);
    steer(RECORDER_FLUSH);
    if (!recorder) action();
    REQUIRE(done);
}

// This handler is newer than the runtimes' own, and older than anything that a launch sets up.
static void works_in_an_exit_handler() {
    work();
    atexit([] { work(), print_count(); });
}

#define ENDINGS                                                                                    \
    SCENARIO(quick_exits), SCENARIO(exits_from_a_thread), SCENARIO(exits_from_a_host_function),    \
        SCENARIO(works_after_main_has_left), SCENARIO(execs_from_a_thread),                        \
        SCENARIO(goes_on_after_exec), SCENARIO(works_in_an_exit_handler),                          \
        SCENARIO(exits_from_a_buffer_callback), SCENARIO(works_in_a_buffer_callback),            \
        SCENARIO(quick_exits_from_a_signal_in_malloc)
