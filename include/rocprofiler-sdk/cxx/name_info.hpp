// The names of all tracing kinds and their operations, as tables to index.
//
//     auto names = rocprofiler::sdk::get_callback_tracing_names();
//     std::cout << names.at(record.kind) << ' ' << names.at(record.kind, record.operation);

#pragma once

#include <rocprofiler-sdk/buffer_tracing.h>
#include <rocprofiler-sdk/callback_tracing.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rocprofiler::sdk {
namespace utility {

/// One kind. `Text` is `std::string_view`, `std::string` or `const char *`.
template <typename Kind, typename Text = std::string_view>
struct name_info_impl {
    using enum_type = Kind;
    using value_type = Text;
    using return_type = Text;
    using item_type = std::pair<rocprofiler_tracing_operation_t, const Text *>;
    using item_array_t = std::vector<item_type>;

    Kind value{};
    Text name{};
    /// Indexed by operation id. An id that isn't used has an empty name.
    std::vector<Text> operations{};

    Text operator()() const { return name; }
    Text operator()(size_t operation) const { return (*this)[operation]; }
    Text operator[](size_t operation) const { return operations.at(operation); }

    /// Each operation's id and name.
    item_array_t items() const {
        item_array_t list;
        for (size_t id = 0; id < operations.size(); ++id) {
            list.emplace_back(static_cast<rocprofiler_tracing_operation_t>(id), &operations[id]);
        }
        return list;
    }
};

/// Every kind, indexed by its value. An index past the end throws `std::out_of_range`.
template <typename Kind, typename Text = std::string_view>
struct name_info {
    using enum_type = Kind;
    using value_type = name_info_impl<Kind, Text>;
    using return_type = Text;
    using item_type = const value_type *;
    using item_array_t = std::vector<item_type>;

    void emplace(Kind kind, const char *name) { entry(kind).name = name; }

    void emplace(Kind kind, rocprofiler_tracing_operation_t operation, const char *name) {
        if (operation >= 0) grown(entry(kind).operations, static_cast<size_t>(operation)) = name;
    }

    Text at(Kind kind) const { return (*this)[kind].name; }
    Text at(Kind kind, rocprofiler_tracing_operation_t operation) const {
        return (*this)[kind][static_cast<size_t>(operation)];
    }

    value_type &operator[](size_t kind) { return kinds_.at(kind); }
    const value_type &operator[](size_t kind) const { return kinds_.at(kind); }

    size_t size() const { return kinds_.size(); }
    auto begin() { return kinds_.begin(); }
    auto end() { return kinds_.end(); }
    auto begin() const { return kinds_.begin(); }
    auto end() const { return kinds_.end(); }

    item_array_t items() const {
        item_array_t list;
        for (const value_type &kind : kinds_) list.push_back(&kind);
        return list;
    }

  private:
    template <typename T>
    static T &grown(std::vector<T> &list, size_t index) {
        if (list.size() <= index) list.resize(index + 1);
        return list[index];
    }

    value_type &entry(Kind kind) {
        value_type &found = grown(kinds_, kind);
        found.value = kind;
        return found;
    }

    std::vector<value_type> kinds_;
};

/// Fills a table from the four name queries of one service.
template <typename Names, auto EachKind, auto KindName, auto EachOperation, auto OperationName>
struct name_collector {
    using Kind = typename Names::enum_type;

    static Names collect() {
        Names names;
        EachKind(add_kind, &names);
        return names;
    }

    static int add_kind(Kind kind, void *names) {
        const char *name = nullptr;
        if (KindName(kind, &name, nullptr) == ROCPROFILER_STATUS_SUCCESS && name) {
            static_cast<Names *>(names)->emplace(kind, name);
        }
        EachOperation(kind, add_operation, names);
        return 0;
    }

    static int add_operation(Kind kind, rocprofiler_tracing_operation_t operation, void *names) {
        const char *name = nullptr;
        if (OperationName(kind, operation, &name, nullptr) == ROCPROFILER_STATUS_SUCCESS && name) {
            static_cast<Names *>(names)->emplace(kind, operation, name);
        }
        return 0;
    }
};

} // namespace utility

template <typename Text = std::string_view>
using callback_name_info_t = utility::name_info<rocprofiler_callback_tracing_kind_t, Text>;
using callback_name_info = callback_name_info_t<>;

template <typename Text = std::string_view>
using buffer_name_info_t = utility::name_info<rocprofiler_buffer_tracing_kind_t, Text>;
using buffer_name_info = buffer_name_info_t<>;

template <typename Text = std::string_view>
callback_name_info_t<Text> get_callback_tracing_names() {
    return utility::name_collector<callback_name_info_t<Text>, rocprofiler_iterate_callback_tracing_kinds,
                                   rocprofiler_query_callback_tracing_kind_name,
                                   rocprofiler_iterate_callback_tracing_kind_operations,
                                   rocprofiler_query_callback_tracing_kind_operation_name>::collect();
}

template <typename Text = std::string_view>
buffer_name_info_t<Text> get_buffer_tracing_names() {
    return utility::name_collector<buffer_name_info_t<Text>, rocprofiler_iterate_buffer_tracing_kinds,
                                   rocprofiler_query_buffer_tracing_kind_name,
                                   rocprofiler_iterate_buffer_tracing_kind_operations,
                                   rocprofiler_query_buffer_tracing_kind_operation_name>::collect();
}

} // namespace rocprofiler::sdk
