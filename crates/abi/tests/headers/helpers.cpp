// Exercises the C++ helpers. The name queries below stand for the library, with one gap in the ids.

#include <cassert>
#include <map>
#include <rocprofiler-sdk/cxx/hash.hpp>
#include <rocprofiler-sdk/cxx/name_info.hpp>
#include <rocprofiler-sdk/cxx/operators.hpp>
#include <rocprofiler-sdk/cxx/version.hpp>
#include <stdexcept>
#include <unordered_set>

#define DEFINE_QUERIES(service)                                                                             \
    rocprofiler_status_t rocprofiler_iterate_##service##_kinds(rocprofiler_##service##_kind_cb_t visit,     \
                                                               void *data) {                                \
        for (int kind : {2, 0}) visit(static_cast<rocprofiler_##service##_kind_t>(kind), data);             \
        return ROCPROFILER_STATUS_SUCCESS;                                                                  \
    }                                                                                                       \
    rocprofiler_status_t rocprofiler_iterate_##service##_kind_operations(                                   \
        rocprofiler_##service##_kind_t kind, rocprofiler_##service##_kind_operation_cb_t visit, void *data) { \
        if (kind == 0) return ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND;                                      \
        for (int operation : {2, 0}) visit(kind, operation, data);                                          \
        return ROCPROFILER_STATUS_SUCCESS;                                                                  \
    }                                                                                                       \
    rocprofiler_status_t rocprofiler_query_##service##_kind_name(rocprofiler_##service##_kind_t kind,       \
                                                                 const char **name, uint64_t *) {           \
        *name = kind == 0 ? "NONE" : #service;                                                              \
        return ROCPROFILER_STATUS_SUCCESS;                                                                  \
    }                                                                                                       \
    rocprofiler_status_t rocprofiler_query_##service##_kind_operation_name(                                 \
        rocprofiler_##service##_kind_t, rocprofiler_tracing_operation_t operation, const char **name,       \
        uint64_t *) {                                                                                       \
        *name = operation == 0 ? "first" : "third";                                                         \
        return ROCPROFILER_STATUS_SUCCESS;                                                                  \
    }

DEFINE_QUERIES(callback_tracing)
DEFINE_QUERIES(buffer_tracing)

static void names() {
    const auto kind = ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API;
    const rocprofiler::sdk::callback_name_info names = rocprofiler::sdk::get_callback_tracing_names();
    assert(names.size() == 3 && names.items().size() == 3);
    assert(names.at(kind) == "callback_tracing" && names[kind].value == kind);
    assert(names.at(kind, 0) == "first" && names[kind][1].empty() && names[kind](2) == "third");
    const auto [operation, name] = names[kind].items().back();
    assert(operation == 2 && *name == "third");
    assert(names.begin()->name == "NONE");
    try {
        names.at(kind, 3);
        assert(false);
    } catch (const std::out_of_range &) {
    }
    assert(rocprofiler::sdk::get_buffer_tracing_names<std::string>()[2]() == "buffer_tracing");
    assert(rocprofiler::sdk::get_buffer_tracing_names<const char *>()[2][1] == nullptr);
}

template <typename T>
static void ordered(T low, T high) {
    assert(low < high && low <= high && high > low && high >= low && low != high);
    assert(!(high < low) && !(high <= low) && !(low > high) && !(low >= high) && !(low == high));
    const T same = low;
    assert(low == same && low <= same && low >= same && !(low < same) && !(low > same) && !(low != same));
}

int main() {
    names();

    ordered<rocprofiler_queue_id_t>({1}, {2});
    ordered<rocprofiler_dim3_t>({4, 1, 1}, {2, 2, 2});
    ordered<rocprofiler_dim3_t>({1, 2, 1}, {2, 1, 1});
    ordered<rocprofiler_dim3_t>({1, 1, 1}, {1u << 31, 1u << 31, 4});
    ordered<rocprofiler_version_triplet_t>({1, 9, 9}, {2, 0, 0});
    rocprofiler_agent_t first{}, second{};
    second.id.handle = 1;
    ordered(first, second);
#if __has_include(<hsa/hsa.h>)
    ordered<hsa_signal_t>({1}, {2});
#endif

    assert((std::map<rocprofiler_context_id_t, int>{{{2}, 20}, {{1}, 10}}.begin()->second == 10));
    assert((std::unordered_set<rocprofiler_agent_id_t>{{1}, {2}, {1}}.size() == 2));

    using rocprofiler::sdk::version::compute_version_triplet;
    static_assert(compute_version_triplet(30201).minor == 2);
    assert((compute_version_triplet<1000>(3002001) == rocprofiler_version_triplet_t{3, 2, 1}));
}
