// What HIP lets a program do to its devices and streams.
static hipStream_t new_stream() {
    hipStream_t stream;
    HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

static void resets_the_device() {
    for (int round = 0; round < 3; round++) {
        hipStream_t stream = new_stream();
        launch(stream);
        HIP(hipStreamSynchronize(stream));
        work();
        HIP(hipDeviceReset());
    }
}

// A call of the tracer's own on a capturing stream would spoil the capture, and one that fails would show.
static void captures_a_graph() {
    hipStream_t stream = new_stream();
    hipGraph_t graph;
    hipGraphExec_t executable;
    HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (int n = 0; n < 5; n++) launch(stream);
    HIP(hipStreamEndCapture(stream, &graph));
    HIP(hipGetLastError());
    HIP(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    HIP(hipGraphLaunch(executable, stream));
    HIP(hipStreamSynchronize(stream));
    HIP(hipGraphExecDestroy(executable));
    work();
}

static void has_host_functions() {
    static std::atomic<int> calls;
    hipStream_t stream = new_stream();
    auto function = [](hipStream_t, hipError_t, void *) { roctxMarkA("host function"), steer(RECORDER_FLUSH), calls++; };
    for (int n = 0; n < 20; n++) {
        launch(stream);
        HIP(hipStreamAddCallback(stream, function, nullptr, 0));
    }
    HIP(hipStreamSynchronize(stream));
    while (calls < 20) usleep(1000);
}

static void keeps_its_last_error() {
    work();
    REQUIRE(hipSetDevice(99) == hipErrorInvalidDevice);
    roctxMarkA("between");
    steer(RECORDER_FLUSH);
    printf("%d", hipPeekAtLastError());
    launch(new_stream());
    printf(" %d\n", hipGetLastError());
    work();
}

// Freed memory is overwritten, so that a use of it shows.
static void destroys_streams_as_they_finish() {
    mallopt(M_PERTURB, 165);
    for (int n = 0; n < 300; n++) {
        hipStream_t stream = new_stream();
        launch(stream);
        while (hipStreamQuery(stream) == hipErrorNotReady) continue;
        HIP(hipStreamDestroy(stream));
    }
    work();
}

static void uses_per_thread_streams() {
    work();
    for (int n = 0; n < 20; n++) {
        std::thread([] {
            launch(hipStreamPerThread);
            HIP(hipStreamSynchronize(hipStreamPerThread));
        }).join();
    }
}

// It learns of completions without ever waiting.
static void polls_events() {
    hipStream_t stream = new_stream();
    hipEvent_t event;
    HIP(hipEventCreate(&event));
    for (int n = 0; n < 20; n++) {
        launch(stream);
        HIP(hipEventRecord(event, stream));
        while ((n % 2 ? hipEventQuery(event) : hipStreamQuery(stream)) == hipErrorNotReady) usleep(50);
        flush_and_check();
    }
}

#define STREAMS                                                                              \
    SCENARIO(resets_the_device), SCENARIO(captures_a_graph), SCENARIO(has_host_functions),   \
        SCENARIO(keeps_its_last_error), SCENARIO(destroys_streams_as_they_finish),           \
        SCENARIO(uses_per_thread_streams), SCENARIO(polls_events)
