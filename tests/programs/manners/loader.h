// Libraries that come and go. The loader's lock is held for as long as a constructor runs.
void (*in_constructor)();

static void load_with(void (*constructor)()) {
    in_constructor = constructor;
    REQUIRE(dlopen(arguments[2], RTLD_NOW));
}

static void starts_in_a_constructor() {
    load_with([] { work(), flush_and_check(); });
}

static void exits_in_a_constructor() {
    load_with([] { work(), print_count(), exit(7); });
}

// The thread has used HIP and roctx before, so they themselves have no more need of the loader.
static void works_while_a_constructor_waits() {
    static std::atomic<int> step;
    std::thread worker([] {
        roctxMarkA("first"), work();
        auto open_pool = (decltype(&roctracer_open_pool_expl))dlsym(RTLD_DEFAULT, "roctracer_open_pool_expl");
        for (step = 1; step != 2;) usleep(100);
        // Each pool has a thread, which must start without the loader too.
        auto ignore = [](const char *, const char *, void *) {};
        roctracer_properties_t properties = {0, 4096, nullptr, nullptr, ignore, nullptr};
        roctracer_pool_t *pool;
        REQUIRE(!open_pool || open_pool(&properties, &pool) == 0);
        roctxRangePushA("beside a constructor");
        for (int n = 0; n < 20; n++) work(50), flush_and_check();
        roctxRangePop();
        step = 3;
    });
    while (step != 1) usleep(100);
    load_with([] {
        for (step = 2; step != 3;) usleep(100);
    });
    worker.join();
}

static void loads_modules_from_many_threads() {
    work();
    std::thread threads[4];
    for (auto &thread : threads) {
        thread = std::thread([] {
            for (int n = 0; n < 5; n++) {
                hipModule_t module;
                hipFunction_t function;
                HIP(hipModuleLoad(&module, arguments[3]));
                HIP(hipModuleGetFunction(&function, module, "plain"));
                launched++;
                HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
                HIP(hipDeviceSynchronize());
                HIP(hipModuleUnload(module));
                dlclose(dlopen(arguments[2], RTLD_NOW));
            }
        });
    }
    for (auto &thread : threads) thread.join();
}

#define LOADER                                                           \
    SCENARIO(starts_in_a_constructor), SCENARIO(exits_in_a_constructor), \
        SCENARIO(works_while_a_constructor_waits), SCENARIO(loads_modules_from_many_threads)
