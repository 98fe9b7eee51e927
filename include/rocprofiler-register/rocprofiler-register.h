// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// How a runtime offers its dispatch tables to the tools in its process.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-register/version.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPROFILER_REGISTER_COMPUTE_VERSION_3(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))
#define ROCPROFILER_REGISTER_COMPUTE_VERSION_2(major, minor) ROCPROFILER_REGISTER_COMPUTE_VERSION_3(major, minor, 0)
#define ROCPROFILER_REGISTER_COMPUTE_VERSION_1(major) ROCPROFILER_REGISTER_COMPUTE_VERSION_3(major, 0, 0)

#define WAVETAP_REGISTER_IMPORT_NAME(name) rocprofiler_register_import_##name
#ifdef __cplusplus
#define WAVETAP_REGISTER_LINKAGE extern "C"
#else
#define WAVETAP_REGISTER_LINKAGE
#endif

/// The import function of the library `name`. Its address shows which library is registering.
#define ROCPROFILER_REGISTER_IMPORT_FUNC(name) WAVETAP_REGISTER_IMPORT_NAME(name)

/// Defines that function, to return `version`.
#define ROCPROFILER_REGISTER_DEFINE_IMPORT(name, version) \
    WAVETAP_REGISTER_LINKAGE ROCPROFILER_REGISTER_PUBLIC_API \
        uint32_t ROCPROFILER_REGISTER_IMPORT_FUNC(name)(void); \
    uint32_t ROCPROFILER_REGISTER_IMPORT_FUNC(name)(void) { return (version); }

/// What a call did. `NO_TOOLS` is the normal result in a process that nobody traces.
typedef enum rocprofiler_register_error_code_t {
    ROCP_REG_SUCCESS = 0,
    ROCP_REG_NO_TOOLS = 1,
    ROCP_REG_DEADLOCK = 2,
    ROCP_REG_BAD_API_TABLE_LENGTH = 3,
    ROCP_REG_UNSUPPORTED_API = 4,
    ROCP_REG_INVALID_API_ADDRESS = 5,
    ROCP_REG_ROCPROFILER_ERROR = 6,
    ROCP_REG_EXCESS_API_INSTANCES = 7,
    ROCP_REG_INVALID_ARGUMENT = 8,
    ROCP_REG_ATTACHMENT_NOT_AVAILABLE = 9,
    ROCP_REG_ERROR_CODE_END = 10,
} rocprofiler_register_error_code_t;

/// One registration of one library.
typedef struct rocprofiler_register_library_indentifier_t {
    uint64_t handle;
} rocprofiler_register_library_indentifier_t;

typedef struct rocprofiler_register_registration_info_t {
    size_t size;
    const char *common_name;
    uint32_t lib_version;
    uint64_t api_table_length;
} rocprofiler_register_registration_info_t;

typedef uint32_t (*rocprofiler_register_import_func_t)(void);

typedef int (*rocprofiler_register_registration_info_cb_t)(
    rocprofiler_register_registration_info_t *info,
    void *data);

/// Offers the writable tables of the runtime `lib_name` to the tools. They are remembered even if there is no
/// tool yet.
__attribute__((visibility("default")))
rocprofiler_register_error_code_t rocprofiler_register_library_api_table(
    const char *lib_name,
    rocprofiler_register_import_func_t import_func,
    uint32_t lib_version,
    void **api_tables,
    uint64_t api_table_length,
    rocprofiler_register_library_indentifier_t *register_id);

/// A result in words.
__attribute__((visibility("default")))
const char *rocprofiler_register_error_string(rocprofiler_register_error_code_t code);

/// Visits each registration so far.
__attribute__((visibility("default")))
rocprofiler_register_error_code_t rocprofiler_register_iterate_registration_info(
    rocprofiler_register_registration_info_cb_t callback,
    void *data);

#ifdef __cplusplus
}
#endif
