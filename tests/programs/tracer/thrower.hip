// A tool whose set-up throws, as C++ tools do when a service is refused, and then one that works.
#include <rocprofiler-sdk/registration.h>

#include <cstdio>
#include <stdexcept>

template <bool THROWS> static rocprofiler_tool_configure_result_t *configure(uint32_t, const char *, uint32_t, rocprofiler_client_id_t *) {
    static rocprofiler_tool_configure_result_t result = {
        sizeof result,
        [](rocprofiler_client_finalize_t, void *) { return THROWS ? throw std::runtime_error("refused") : 0; },
        [](void *) { printf("finalized %s\n", THROWS ? "the thrower" : "the other"); },
        nullptr,
    };
    return &result;
}

int main() {
    try {
        rocprofiler_force_configure(configure<true>);
    } catch (const std::exception &error) {
        printf("caught %s\n", error.what());
    }
    return rocprofiler_force_configure(configure<false>);
}
