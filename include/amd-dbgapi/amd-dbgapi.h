// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The interface of `librocm-dbgapi`, through which a debugger controls the GPU side of a process.
//
// Calls must not overlap. Outputs are untouched on error. What a call allocates comes from the client's
// `allocate_memory` and is the client's to free. A `_get_info` call needs the exact size of the type that
// its query names. A `_process_*_list` call takes `AMD_DBGAPI_PROCESS_NONE` for every process; if
// `changed` isn't null and nothing has changed since it was last asked for, the list is null.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <sys/types.h>
#define AMD_DBGAPI_VERSION_MAJOR 0
#define AMD_DBGAPI_VERSION_MINOR 77
typedef struct amd_dbgapi_symbolizer_id_s amd_dbgapi_symbolizer_id_s;
typedef struct amd_dbgapi_client_process_s amd_dbgapi_client_process_s;
typedef struct amd_dbgapi_client_thread_s amd_dbgapi_client_thread_s;
typedef uint64_t amd_dbgapi_global_address_t;
typedef uint64_t amd_dbgapi_size_t;
typedef pid_t amd_dbgapi_os_process_id_t;
typedef int amd_dbgapi_notifier_t;
typedef uint64_t amd_dbgapi_os_agent_id_t;
typedef uint64_t amd_dbgapi_os_queue_id_t;
typedef uint64_t amd_dbgapi_os_queue_packet_id_t;
typedef struct amd_dbgapi_symbolizer_id_s *amd_dbgapi_symbolizer_id_t;
typedef struct amd_dbgapi_client_process_s *amd_dbgapi_client_process_id_t;
typedef uint32_t amd_dbgapi_lane_id_t;
typedef uint64_t amd_dbgapi_segment_address_t;
typedef struct amd_dbgapi_client_thread_s *amd_dbgapi_client_thread_id_t;

typedef struct amd_dbgapi_architecture_id_t {
    uint64_t handle;
} amd_dbgapi_architecture_id_t;

typedef struct amd_dbgapi_process_id_t {
    uint64_t handle;
} amd_dbgapi_process_id_t;

typedef struct amd_dbgapi_code_object_id_t {
    uint64_t handle;
} amd_dbgapi_code_object_id_t;

typedef struct amd_dbgapi_agent_id_t {
    uint64_t handle;
} amd_dbgapi_agent_id_t;

typedef struct amd_dbgapi_queue_id_t {
    uint64_t handle;
} amd_dbgapi_queue_id_t;

typedef struct amd_dbgapi_dispatch_id_t {
    uint64_t handle;
} amd_dbgapi_dispatch_id_t;

typedef struct amd_dbgapi_workgroup_id_t {
    uint64_t handle;
} amd_dbgapi_workgroup_id_t;

typedef struct amd_dbgapi_wave_id_t {
    uint64_t handle;
} amd_dbgapi_wave_id_t;

typedef struct amd_dbgapi_displaced_stepping_id_t {
    uint64_t handle;
} amd_dbgapi_displaced_stepping_id_t;

typedef struct amd_dbgapi_watchpoint_id_t {
    uint64_t handle;
} amd_dbgapi_watchpoint_id_t;

typedef struct amd_dbgapi_register_class_id_t {
    uint64_t handle;
} amd_dbgapi_register_class_id_t;

typedef struct amd_dbgapi_register_id_t {
    uint64_t handle;
} amd_dbgapi_register_id_t;

typedef struct amd_dbgapi_address_class_id_t {
    uint64_t handle;
} amd_dbgapi_address_class_id_t;

typedef struct amd_dbgapi_address_space_id_t {
    uint64_t handle;
} amd_dbgapi_address_space_id_t;

typedef struct amd_dbgapi_event_id_t {
    uint64_t handle;
} amd_dbgapi_event_id_t;

typedef struct amd_dbgapi_breakpoint_id_t {
    uint64_t handle;
} amd_dbgapi_breakpoint_id_t;

#ifdef __cplusplus
#define WAVETAP_DBGAPI_ID(type, value) (type{value})
#else
#define WAVETAP_DBGAPI_ID(type, value) ((type){value})
#endif
#define AMD_DBGAPI_ARCHITECTURE_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_architecture_id_t, 0)
#define AMD_DBGAPI_PROCESS_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_process_id_t, 0)
#define AMD_DBGAPI_CODE_OBJECT_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_code_object_id_t, 0)
#define AMD_DBGAPI_AGENT_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_agent_id_t, 0)
#define AMD_DBGAPI_QUEUE_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_queue_id_t, 0)
#define AMD_DBGAPI_DISPATCH_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_dispatch_id_t, 0)
#define AMD_DBGAPI_WORKGROUP_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_workgroup_id_t, 0)
#define AMD_DBGAPI_WAVE_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_wave_id_t, 0)
#define AMD_DBGAPI_WATCHPOINT_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_watchpoint_id_t, 0)
#define AMD_DBGAPI_REGISTER_CLASS_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_register_class_id_t, 0)
#define AMD_DBGAPI_REGISTER_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_register_id_t, 0)
#define AMD_DBGAPI_ADDRESS_CLASS_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_address_class_id_t, 0)
#define AMD_DBGAPI_ADDRESS_SPACE_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_address_space_id_t, 0)
#define AMD_DBGAPI_ADDRESS_SPACE_GLOBAL WAVETAP_DBGAPI_ID(amd_dbgapi_address_space_id_t, 1)
#define AMD_DBGAPI_EVENT_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_event_id_t, 0)
#define AMD_DBGAPI_BREAKPOINT_NONE WAVETAP_DBGAPI_ID(amd_dbgapi_breakpoint_id_t, 0)
#define AMD_DBGAPI_LANE_NONE ((amd_dbgapi_lane_id_t)-1)

typedef enum amd_dbgapi_changed_t {
    AMD_DBGAPI_CHANGED_NO = 0,
    AMD_DBGAPI_CHANGED_YES = 1,
} amd_dbgapi_changed_t;

typedef enum amd_dbgapi_os_queue_type_t {
    AMD_DBGAPI_OS_QUEUE_TYPE_UNKNOWN = 0,
    AMD_DBGAPI_OS_QUEUE_TYPE_HSA_AQL = 1,
    AMD_DBGAPI_OS_QUEUE_TYPE_AMD_PM4 = 257,
    AMD_DBGAPI_OS_QUEUE_TYPE_AMD_SDMA = 513,
    AMD_DBGAPI_OS_QUEUE_TYPE_AMD_SDMA_XGMI = 514,
} amd_dbgapi_os_queue_type_t;

typedef enum amd_dbgapi_status_t {
    AMD_DBGAPI_STATUS_SUCCESS = 0,
    AMD_DBGAPI_STATUS_ERROR = -1,
    AMD_DBGAPI_STATUS_FATAL = -2,
    AMD_DBGAPI_STATUS_ERROR_NOT_IMPLEMENTED = -3,
    AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE = -4,
    AMD_DBGAPI_STATUS_ERROR_NOT_SUPPORTED = -5,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ARGUMENT = -6,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ARGUMENT_COMPATIBILITY = -7,
    AMD_DBGAPI_STATUS_ERROR_ALREADY_INITIALIZED = -8,
    AMD_DBGAPI_STATUS_ERROR_NOT_INITIALIZED = -9,
    AMD_DBGAPI_STATUS_ERROR_RESTRICTION = -10,
    AMD_DBGAPI_STATUS_ERROR_ALREADY_ATTACHED = -11,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ARCHITECTURE_ID = -12,
    AMD_DBGAPI_STATUS_ERROR_ILLEGAL_INSTRUCTION = -13,
    AMD_DBGAPI_STATUS_ERROR_INVALID_CODE_OBJECT_ID = -14,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ELF_AMDGPU_MACHINE = -15,
    AMD_DBGAPI_STATUS_ERROR_INVALID_PROCESS_ID = -16,
    AMD_DBGAPI_STATUS_ERROR_PROCESS_EXITED = -17,
    AMD_DBGAPI_STATUS_ERROR_INVALID_AGENT_ID = -18,
    AMD_DBGAPI_STATUS_ERROR_INVALID_QUEUE_ID = -19,
    AMD_DBGAPI_STATUS_ERROR_INVALID_DISPATCH_ID = -20,
    AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID = -21,
    AMD_DBGAPI_STATUS_ERROR_WAVE_NOT_STOPPED = -22,
    AMD_DBGAPI_STATUS_ERROR_WAVE_STOPPED = -23,
    AMD_DBGAPI_STATUS_ERROR_WAVE_OUTSTANDING_STOP = -24,
    AMD_DBGAPI_STATUS_ERROR_WAVE_NOT_RESUMABLE = -25,
    AMD_DBGAPI_STATUS_ERROR_INVALID_DISPLACED_STEPPING_ID = -26,
    AMD_DBGAPI_STATUS_ERROR_DISPLACED_STEPPING_BUFFER_NOT_AVAILABLE = -27,
    AMD_DBGAPI_STATUS_ERROR_DISPLACED_STEPPING_ACTIVE = -28,
    AMD_DBGAPI_STATUS_ERROR_RESUME_DISPLACED_STEPPING = -29,
    AMD_DBGAPI_STATUS_ERROR_INVALID_WATCHPOINT_ID = -30,
    AMD_DBGAPI_STATUS_ERROR_NO_WATCHPOINT_AVAILABLE = -31,
    AMD_DBGAPI_STATUS_ERROR_INVALID_REGISTER_CLASS_ID = -32,
    AMD_DBGAPI_STATUS_ERROR_INVALID_REGISTER_ID = -33,
    AMD_DBGAPI_STATUS_ERROR_INVALID_LANE_ID = -34,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_CLASS_ID = -35,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_SPACE_ID = -36,
    AMD_DBGAPI_STATUS_ERROR_MEMORY_ACCESS = -37,
    AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_SPACE_CONVERSION = -38,
    AMD_DBGAPI_STATUS_ERROR_INVALID_EVENT_ID = -39,
    AMD_DBGAPI_STATUS_ERROR_INVALID_BREAKPOINT_ID = -40,
    AMD_DBGAPI_STATUS_ERROR_CLIENT_CALLBACK = -41,
    AMD_DBGAPI_STATUS_ERROR_INVALID_CLIENT_PROCESS_ID = -42,
    AMD_DBGAPI_STATUS_ERROR_SYMBOL_NOT_FOUND = -43,
    AMD_DBGAPI_STATUS_ERROR_REGISTER_NOT_AVAILABLE = -44,
    AMD_DBGAPI_STATUS_ERROR_INVALID_WORKGROUP_ID = -45,
    AMD_DBGAPI_STATUS_ERROR_INCOMPATIBLE_PROCESS_STATE = -46,
    AMD_DBGAPI_STATUS_ERROR_PROCESS_FROZEN = -47,
    AMD_DBGAPI_STATUS_ERROR_PROCESS_ALREADY_FROZEN = -48,
    AMD_DBGAPI_STATUS_ERROR_PROCESS_NOT_FROZEN = -49,
} amd_dbgapi_status_t;

typedef enum amd_dbgapi_architecture_info_t {
    AMD_DBGAPI_ARCHITECTURE_INFO_NAME = 1, ///< `char *`, allocated
    AMD_DBGAPI_ARCHITECTURE_INFO_ELF_AMDGPU_MACHINE = 2, ///< `uint32_t`
    AMD_DBGAPI_ARCHITECTURE_INFO_LARGEST_INSTRUCTION_SIZE = 3, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_ARCHITECTURE_INFO_MINIMUM_INSTRUCTION_ALIGNMENT = 4, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION_SIZE = 5, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION = 6, ///< `void *`, allocated
    AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION_PC_ADJUST = 7, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_ARCHITECTURE_INFO_PC_REGISTER = 8, ///< `amd_dbgapi_register_id_t`
} amd_dbgapi_architecture_info_t;

typedef enum amd_dbgapi_instruction_kind_t {
    AMD_DBGAPI_INSTRUCTION_KIND_UNKNOWN = 0,
    AMD_DBGAPI_INSTRUCTION_KIND_SEQUENTIAL = 1,
    AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_BRANCH = 2,
    AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_BRANCH_CONDITIONAL = 3,
    AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_BRANCH_REGISTER_PAIR = 4,
    AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_BRANCH_CONDITIONAL_REGISTER_PAIR = 5,
    AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_CALL_REGISTER_PAIR = 6,
    AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_CALL_REGISTER_PAIRS = 7,
    AMD_DBGAPI_INSTRUCTION_KIND_TERMINATE = 8,
    AMD_DBGAPI_INSTRUCTION_KIND_TRAP = 9,
    AMD_DBGAPI_INSTRUCTION_KIND_HALT = 10,
    AMD_DBGAPI_INSTRUCTION_KIND_BARRIER = 11,
    AMD_DBGAPI_INSTRUCTION_KIND_SLEEP = 12,
    AMD_DBGAPI_INSTRUCTION_KIND_SPECIAL = 13,
} amd_dbgapi_instruction_kind_t;

typedef enum amd_dbgapi_instruction_properties_t {
    AMD_DBGAPI_INSTRUCTION_PROPERTY_NONE = 0,
} amd_dbgapi_instruction_properties_t;

typedef enum amd_dbgapi_endianness_t {
    AMD_DBGAPI_ENDIAN_BIG = 0,
    AMD_DBGAPI_ENDIAN_LITTLE = 1,
} amd_dbgapi_endianness_t;

typedef enum amd_dbgapi_process_info_t {
    AMD_DBGAPI_PROCESS_INFO_NOTIFIER = 1, ///< `amd_dbgapi_notifier_t`
    AMD_DBGAPI_PROCESS_INFO_WATCHPOINT_COUNT = 2, ///< `size_t`
    AMD_DBGAPI_PROCESS_INFO_WATCHPOINT_SHARE = 3, ///< `amd_dbgapi_watchpoint_share_kind_t`
    AMD_DBGAPI_PROCESS_INFO_PRECISE_MEMORY_SUPPORTED = 4, ///< `amd_dbgapi_memory_precision_t`
    AMD_DBGAPI_PROCESS_INFO_PRECISE_ALU_EXCEPTIONS_SUPPORTED = 5, ///< `amd_dbgapi_alu_exceptions_precision_t`
    AMD_DBGAPI_PROCESS_INFO_OS_ID = 6, ///< `amd_dbgapi_os_process_id_t`
    AMD_DBGAPI_PROCESS_INFO_CORE_STATE = 7, ///< `amd_dbgapi_core_state_data_t`
} amd_dbgapi_process_info_t;

typedef enum amd_dbgapi_progress_t {
    AMD_DBGAPI_PROGRESS_NORMAL = 0,
    AMD_DBGAPI_PROGRESS_NO_FORWARD = 1,
} amd_dbgapi_progress_t;

typedef enum amd_dbgapi_wave_creation_t {
    AMD_DBGAPI_WAVE_CREATION_NORMAL = 0,
    AMD_DBGAPI_WAVE_CREATION_STOP = 1,
} amd_dbgapi_wave_creation_t;

typedef enum amd_dbgapi_code_object_info_t {
    AMD_DBGAPI_CODE_OBJECT_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_CODE_OBJECT_INFO_URI_NAME = 2, ///< `char *`, allocated
    AMD_DBGAPI_CODE_OBJECT_INFO_LOAD_ADDRESS = 3, ///< `ptrdiff_t`
} amd_dbgapi_code_object_info_t;

typedef enum amd_dbgapi_agent_info_t {
    AMD_DBGAPI_AGENT_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_AGENT_INFO_NAME = 2, ///< `char *`, allocated
    AMD_DBGAPI_AGENT_INFO_ARCHITECTURE = 3, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_AGENT_INFO_STATE = 4, ///< `amd_dbgapi_agent_state_t`
    AMD_DBGAPI_AGENT_INFO_PCI_DOMAIN = 5, ///< `uint16_t`
    AMD_DBGAPI_AGENT_INFO_PCI_SLOT = 6, ///< `uint16_t`
    AMD_DBGAPI_AGENT_INFO_PCI_VENDOR_ID = 7, ///< `uint32_t`
    AMD_DBGAPI_AGENT_INFO_PCI_DEVICE_ID = 8, ///< `uint32_t`
    AMD_DBGAPI_AGENT_INFO_EXECUTION_UNIT_COUNT = 9, ///< `size_t`
    AMD_DBGAPI_AGENT_INFO_MAX_WAVES_PER_EXECUTION_UNIT = 10, ///< `size_t`
    AMD_DBGAPI_AGENT_INFO_OS_ID = 11, ///< `amd_dbgapi_os_agent_id_t`
} amd_dbgapi_agent_info_t;

typedef enum amd_dbgapi_agent_state_t {
    AMD_DBGAPI_AGENT_STATE_SUPPORTED = 1,
    AMD_DBGAPI_AGENT_STATE_NOT_SUPPORTED = 2,
} amd_dbgapi_agent_state_t;

typedef enum amd_dbgapi_queue_info_t {
    AMD_DBGAPI_QUEUE_INFO_AGENT = 1, ///< `amd_dbgapi_agent_id_t`
    AMD_DBGAPI_QUEUE_INFO_PROCESS = 2, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_QUEUE_INFO_ARCHITECTURE = 3, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_QUEUE_INFO_TYPE = 4, ///< `amd_dbgapi_os_queue_type_t`
    AMD_DBGAPI_QUEUE_INFO_STATE = 5, ///< `amd_dbgapi_queue_state_t`
    AMD_DBGAPI_QUEUE_INFO_ERROR_REASON = 6, ///< `amd_dbgapi_exceptions_t`
    AMD_DBGAPI_QUEUE_INFO_ADDRESS = 7, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_QUEUE_INFO_SIZE = 8, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_QUEUE_INFO_OS_ID = 9, ///< `amd_dbgapi_os_queue_id_t`
} amd_dbgapi_queue_info_t;

typedef enum amd_dbgapi_queue_state_t {
    AMD_DBGAPI_QUEUE_STATE_VALID = 1,
    AMD_DBGAPI_QUEUE_STATE_ERROR = 2,
} amd_dbgapi_queue_state_t;

typedef enum amd_dbgapi_exceptions_t {
    AMD_DBGAPI_EXCEPTION_NONE = 0,
    AMD_DBGAPI_EXCEPTION_WAVE_ABORT = 1,
    AMD_DBGAPI_EXCEPTION_WAVE_TRAP = 2,
    AMD_DBGAPI_EXCEPTION_WAVE_MATH_ERROR = 4,
    AMD_DBGAPI_EXCEPTION_WAVE_ILLEGAL_INSTRUCTION = 8,
    AMD_DBGAPI_EXCEPTION_WAVE_MEMORY_VIOLATION = 16,
    AMD_DBGAPI_EXCEPTION_WAVE_ADDRESS_ERROR = 32,
    AMD_DBGAPI_EXCEPTION_WAVE_APERTURE_VIOLATION = 32,
    AMD_DBGAPI_EXCEPTION_PACKET_DISPATCH_DIM_INVALID = 65536,
    AMD_DBGAPI_EXCEPTION_PACKET_DISPATCH_GROUP_SEGMENT_SIZE_INVALID = 131072,
    AMD_DBGAPI_EXCEPTION_PACKET_DISPATCH_CODE_INVALID = 262144,
    AMD_DBGAPI_EXCEPTION_PACKET_UNSUPPORTED = 1048576,
    AMD_DBGAPI_EXCEPTION_PACKET_DISPATCH_WORKGROUP_SIZE_INVALID = 2097152,
    AMD_DBGAPI_EXCEPTION_PACKET_DISPATCH_REGISTER_COUNT_TOO_LARGE = 4194304,
    AMD_DBGAPI_EXCEPTION_PACKET_VENDOR_UNSUPPORTED = 8388608,
    AMD_DBGAPI_EXCEPTION_QUEUE_PREEMPTION_ERROR = -2147483648,
} amd_dbgapi_exceptions_t;

typedef enum amd_dbgapi_dispatch_info_t {
    AMD_DBGAPI_DISPATCH_INFO_QUEUE = 1, ///< `amd_dbgapi_queue_id_t`
    AMD_DBGAPI_DISPATCH_INFO_AGENT = 2, ///< `amd_dbgapi_agent_id_t`
    AMD_DBGAPI_DISPATCH_INFO_PROCESS = 3, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_DISPATCH_INFO_ARCHITECTURE = 4, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_DISPATCH_INFO_OS_QUEUE_PACKET_ID = 5, ///< `amd_dbgapi_os_queue_packet_id_t`
    AMD_DBGAPI_DISPATCH_INFO_BARRIER = 6, ///< `amd_dbgapi_dispatch_barrier_t`
    AMD_DBGAPI_DISPATCH_INFO_ACQUIRE_FENCE = 7, ///< `amd_dbgapi_dispatch_fence_scope_t`
    AMD_DBGAPI_DISPATCH_INFO_RELEASE_FENCE = 8, ///< `amd_dbgapi_dispatch_fence_scope_t`
    AMD_DBGAPI_DISPATCH_INFO_GRID_DIMENSIONS = 9, ///< `uint32_t`
    AMD_DBGAPI_DISPATCH_INFO_WORKGROUP_SIZES = 10, ///< `uint16_t[3]`
    AMD_DBGAPI_DISPATCH_INFO_GRID_SIZES = 11, ///< `uint32_t[3]`
    AMD_DBGAPI_DISPATCH_INFO_PRIVATE_SEGMENT_SIZE = 12, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_DISPATCH_INFO_GROUP_SEGMENT_SIZE = 13, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_DISPATCH_INFO_KERNEL_ARGUMENT_SEGMENT_ADDRESS = 14, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_DISPATCH_INFO_KERNEL_DESCRIPTOR_ADDRESS = 15, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_DISPATCH_INFO_KERNEL_CODE_ENTRY_ADDRESS = 16, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_DISPATCH_INFO_KERNEL_COMPLETION_ADDRESS = 17, ///< `amd_dbgapi_global_address_t`
} amd_dbgapi_dispatch_info_t;

typedef enum amd_dbgapi_dispatch_barrier_t {
    AMD_DBGAPI_DISPATCH_BARRIER_NONE = 0,
    AMD_DBGAPI_DISPATCH_BARRIER_PRESENT = 1,
} amd_dbgapi_dispatch_barrier_t;

typedef enum amd_dbgapi_dispatch_fence_scope_t {
    AMD_DBGAPI_DISPATCH_FENCE_SCOPE_NONE = 0,
    AMD_DBGAPI_DISPATCH_FENCE_SCOPE_AGENT = 1,
    AMD_DBGAPI_DISPATCH_FENCE_SCOPE_SYSTEM = 2,
} amd_dbgapi_dispatch_fence_scope_t;

typedef enum amd_dbgapi_workgroup_info_t {
    AMD_DBGAPI_WORKGROUP_INFO_DISPATCH = 1, ///< `amd_dbgapi_dispatch_id_t`
    AMD_DBGAPI_WORKGROUP_INFO_QUEUE = 2, ///< `amd_dbgapi_queue_id_t`
    AMD_DBGAPI_WORKGROUP_INFO_AGENT = 3, ///< `amd_dbgapi_agent_id_t`
    AMD_DBGAPI_WORKGROUP_INFO_PROCESS = 4, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_WORKGROUP_INFO_ARCHITECTURE = 5, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_WORKGROUP_INFO_WORKGROUP_COORD = 6, ///< `uint32_t[3]`
} amd_dbgapi_workgroup_info_t;

typedef enum amd_dbgapi_wave_info_t {
    AMD_DBGAPI_WAVE_INFO_STATE = 1, ///< `amd_dbgapi_wave_state_t`
    AMD_DBGAPI_WAVE_INFO_STOP_REASON = 2, ///< `amd_dbgapi_wave_stop_reasons_t`
    AMD_DBGAPI_WAVE_INFO_WATCHPOINTS = 3, ///< `amd_dbgapi_watchpoint_list_t`
    AMD_DBGAPI_WAVE_INFO_WORKGROUP = 4, ///< `amd_dbgapi_workgroup_id_t`
    AMD_DBGAPI_WAVE_INFO_DISPATCH = 5, ///< `amd_dbgapi_dispatch_id_t`
    AMD_DBGAPI_WAVE_INFO_QUEUE = 6, ///< `amd_dbgapi_queue_id_t`
    AMD_DBGAPI_WAVE_INFO_AGENT = 7, ///< `amd_dbgapi_agent_id_t`
    AMD_DBGAPI_WAVE_INFO_PROCESS = 8, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_WAVE_INFO_ARCHITECTURE = 9, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_WAVE_INFO_PC = 10, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_WAVE_INFO_EXEC_MASK = 11, ///< `uint64_t`
    AMD_DBGAPI_WAVE_INFO_WORKGROUP_COORD = 12, ///< `uint32_t[3]`
    AMD_DBGAPI_WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP = 13, ///< `uint32_t`
    AMD_DBGAPI_WAVE_INFO_LANE_COUNT = 14, ///< `size_t`
} amd_dbgapi_wave_info_t;

typedef enum amd_dbgapi_wave_state_t {
    AMD_DBGAPI_WAVE_STATE_RUN = 1,
    AMD_DBGAPI_WAVE_STATE_SINGLE_STEP = 2,
    AMD_DBGAPI_WAVE_STATE_STOP = 3,
} amd_dbgapi_wave_state_t;

typedef enum amd_dbgapi_wave_stop_reasons_t {
    AMD_DBGAPI_WAVE_STOP_REASON_NONE = 0,
    AMD_DBGAPI_WAVE_STOP_REASON_BREAKPOINT = 1,
    AMD_DBGAPI_WAVE_STOP_REASON_WATCHPOINT = 2,
    AMD_DBGAPI_WAVE_STOP_REASON_SINGLE_STEP = 4,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_INPUT_DENORMAL = 8,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_DIVIDE_BY_0 = 16,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_OVERFLOW = 32,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_UNDERFLOW = 64,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_INEXACT = 128,
    AMD_DBGAPI_WAVE_STOP_REASON_FP_INVALID_OPERATION = 256,
    AMD_DBGAPI_WAVE_STOP_REASON_INT_DIVIDE_BY_0 = 512,
    AMD_DBGAPI_WAVE_STOP_REASON_DEBUG_TRAP = 1024,
    AMD_DBGAPI_WAVE_STOP_REASON_ASSERT_TRAP = 2048,
    AMD_DBGAPI_WAVE_STOP_REASON_TRAP = 4096,
    AMD_DBGAPI_WAVE_STOP_REASON_MEMORY_VIOLATION = 8192,
    AMD_DBGAPI_WAVE_STOP_REASON_ADDRESS_ERROR = 16384,
    AMD_DBGAPI_WAVE_STOP_REASON_APERTURE_VIOLATION = 16384,
    AMD_DBGAPI_WAVE_STOP_REASON_ILLEGAL_INSTRUCTION = 32768,
    AMD_DBGAPI_WAVE_STOP_REASON_ECC_ERROR = 65536,
    AMD_DBGAPI_WAVE_STOP_REASON_FATAL_HALT = 131072,
} amd_dbgapi_wave_stop_reasons_t;

typedef enum amd_dbgapi_resume_mode_t {
    AMD_DBGAPI_RESUME_MODE_NORMAL = 0,
    AMD_DBGAPI_RESUME_MODE_SINGLE_STEP = 1,
} amd_dbgapi_resume_mode_t;

typedef enum amd_dbgapi_displaced_stepping_info_t {
    AMD_DBGAPI_DISPLACED_STEPPING_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
} amd_dbgapi_displaced_stepping_info_t;

typedef enum amd_dbgapi_watchpoint_info_t {
    AMD_DBGAPI_WATCHPOINT_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_WATCHPOINT_INFO_ADDRESS = 2, ///< `amd_dbgapi_global_address_t`
    AMD_DBGAPI_WATCHPOINT_INFO_SIZE = 3, ///< `amd_dbgapi_size_t`
} amd_dbgapi_watchpoint_info_t;

typedef enum amd_dbgapi_watchpoint_share_kind_t {
    AMD_DBGAPI_WATCHPOINT_SHARE_KIND_UNSUPPORTED = 0,
    AMD_DBGAPI_WATCHPOINT_SHARE_KIND_UNSHARED = 1,
    AMD_DBGAPI_WATCHPOINT_SHARE_KIND_SHARED = 2,
} amd_dbgapi_watchpoint_share_kind_t;

typedef enum amd_dbgapi_watchpoint_kind_t {
    AMD_DBGAPI_WATCHPOINT_KIND_LOAD = 1,
    AMD_DBGAPI_WATCHPOINT_KIND_STORE_AND_RMW = 2,
    AMD_DBGAPI_WATCHPOINT_KIND_RMW = 3,
    AMD_DBGAPI_WATCHPOINT_KIND_ALL = 4,
} amd_dbgapi_watchpoint_kind_t;

typedef enum amd_dbgapi_register_class_info_t {
    AMD_DBGAPI_REGISTER_CLASS_INFO_ARCHITECTURE = 1, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_REGISTER_CLASS_INFO_NAME = 2, ///< `char *`, allocated
} amd_dbgapi_register_class_info_t;

typedef enum amd_dbgapi_register_properties_t {
    AMD_DBGAPI_REGISTER_PROPERTY_NONE = 0,
    AMD_DBGAPI_REGISTER_PROPERTY_READONLY_BITS = 1,
    AMD_DBGAPI_REGISTER_PROPERTY_VOLATILE = 2,
    AMD_DBGAPI_REGISTER_PROPERTY_INVALIDATE_VOLATILE = 4,
} amd_dbgapi_register_properties_t;

typedef enum amd_dbgapi_register_info_t {
    AMD_DBGAPI_REGISTER_INFO_ARCHITECTURE = 1, ///< `amd_dbgapi_architecture_id_t`
    AMD_DBGAPI_REGISTER_INFO_NAME = 2, ///< `char *`, allocated
    AMD_DBGAPI_REGISTER_INFO_SIZE = 3, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_REGISTER_INFO_TYPE = 4, ///< `char *`, allocated
    AMD_DBGAPI_REGISTER_INFO_DWARF = 5, ///< `uint64_t`
    AMD_DBGAPI_REGISTER_INFO_PROPERTIES = 6, ///< `amd_dbgapi_register_properties_t`
} amd_dbgapi_register_info_t;

typedef enum amd_dbgapi_register_exists_t {
    AMD_DBGAPI_REGISTER_ABSENT = 0,
    AMD_DBGAPI_REGISTER_PRESENT = 1,
} amd_dbgapi_register_exists_t;

typedef enum amd_dbgapi_register_class_state_t {
    AMD_DBGAPI_REGISTER_CLASS_STATE_NOT_MEMBER = 0,
    AMD_DBGAPI_REGISTER_CLASS_STATE_MEMBER = 1,
} amd_dbgapi_register_class_state_t;

typedef enum amd_dbgapi_address_class_info_t {
    AMD_DBGAPI_ADDRESS_CLASS_INFO_NAME = 1, ///< `char *`, allocated
    AMD_DBGAPI_ADDRESS_CLASS_INFO_ADDRESS_SPACE = 2, ///< `amd_dbgapi_address_space_id_t`
    AMD_DBGAPI_ADDRESS_CLASS_INFO_DWARF = 3, ///< `uint64_t`
} amd_dbgapi_address_class_info_t;

typedef enum amd_dbgapi_address_space_access_t {
    AMD_DBGAPI_ADDRESS_SPACE_ACCESS_ALL = 1,
    AMD_DBGAPI_ADDRESS_SPACE_ACCESS_PROGRAM_CONSTANT = 2,
    AMD_DBGAPI_ADDRESS_SPACE_ACCESS_DISPATCH_CONSTANT = 3,
} amd_dbgapi_address_space_access_t;

typedef enum amd_dbgapi_address_space_info_t {
    AMD_DBGAPI_ADDRESS_SPACE_INFO_NAME = 1, ///< `char *`, allocated
    AMD_DBGAPI_ADDRESS_SPACE_INFO_ADDRESS_SIZE = 2, ///< `amd_dbgapi_size_t`
    AMD_DBGAPI_ADDRESS_SPACE_INFO_NULL_ADDRESS = 3, ///< `amd_dbgapi_segment_address_t`
    AMD_DBGAPI_ADDRESS_SPACE_INFO_ACCESS = 4, ///< `amd_dbgapi_address_space_access_t`
    AMD_DBGAPI_ADDRESS_SPACE_INFO_DWARF = 5, ///< `uint64_t`
} amd_dbgapi_address_space_info_t;

typedef enum amd_dbgapi_segment_address_dependency_t {
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_NONE = 0,
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_LANE = 1,
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_WAVE = 2,
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_WORKGROUP = 3,
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_AGENT = 4,
    AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_PROCESS = 5,
} amd_dbgapi_segment_address_dependency_t;

typedef enum amd_dbgapi_address_class_state_t {
    AMD_DBGAPI_ADDRESS_CLASS_STATE_NOT_MEMBER = 0,
    AMD_DBGAPI_ADDRESS_CLASS_STATE_MEMBER = 1,
} amd_dbgapi_address_class_state_t;

typedef enum amd_dbgapi_memory_precision_t {
    AMD_DBGAPI_MEMORY_PRECISION_NONE = 0,
    AMD_DBGAPI_MEMORY_PRECISION_PRECISE = 1,
} amd_dbgapi_memory_precision_t;

typedef enum amd_dbgapi_alu_exceptions_precision_t {
    AMD_DBGAPI_ALU_EXCEPTIONS_PRECISION_NONE = 0,
    AMD_DBGAPI_ALU_EXCEPTIONS_PRECISION_PRECISE = 1,
} amd_dbgapi_alu_exceptions_precision_t;

typedef enum amd_dbgapi_event_kind_t {
    AMD_DBGAPI_EVENT_KIND_NONE = 0,
    AMD_DBGAPI_EVENT_KIND_WAVE_STOP = 1,
    AMD_DBGAPI_EVENT_KIND_WAVE_COMMAND_TERMINATED = 2,
    AMD_DBGAPI_EVENT_KIND_CODE_OBJECT_LIST_UPDATED = 3,
    AMD_DBGAPI_EVENT_KIND_BREAKPOINT_RESUME = 4,
    AMD_DBGAPI_EVENT_KIND_RUNTIME = 5,
    AMD_DBGAPI_EVENT_KIND_QUEUE_ERROR = 6,
} amd_dbgapi_event_kind_t;

typedef enum amd_dbgapi_runtime_state_t {
    AMD_DBGAPI_RUNTIME_STATE_LOADED_SUCCESS = 1,
    AMD_DBGAPI_RUNTIME_STATE_UNLOADED = 2,
    AMD_DBGAPI_RUNTIME_STATE_LOADED_ERROR_RESTRICTION = 3,
} amd_dbgapi_runtime_state_t;

typedef enum amd_dbgapi_event_info_t {
    AMD_DBGAPI_EVENT_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
    AMD_DBGAPI_EVENT_INFO_KIND = 2, ///< `amd_dbgapi_event_kind_t`
    AMD_DBGAPI_EVENT_INFO_WAVE = 3, ///< `amd_dbgapi_wave_id_t`
    AMD_DBGAPI_EVENT_INFO_BREAKPOINT = 4, ///< `amd_dbgapi_breakpoint_id_t`
    AMD_DBGAPI_EVENT_INFO_CLIENT_THREAD = 5, ///< `amd_dbgapi_client_thread_id_t`
    AMD_DBGAPI_EVENT_INFO_RUNTIME_STATE = 6, ///< `amd_dbgapi_runtime_state_t`
    AMD_DBGAPI_EVENT_INFO_QUEUE = 7, ///< `amd_dbgapi_queue_id_t`
} amd_dbgapi_event_info_t;

typedef enum amd_dbgapi_log_level_t {
    AMD_DBGAPI_LOG_LEVEL_NONE = 0,
    AMD_DBGAPI_LOG_LEVEL_FATAL_ERROR = 1,
    AMD_DBGAPI_LOG_LEVEL_WARNING = 2,
    AMD_DBGAPI_LOG_LEVEL_INFO = 3,
    AMD_DBGAPI_LOG_LEVEL_TRACE = 4,
    AMD_DBGAPI_LOG_LEVEL_VERBOSE = 5,
} amd_dbgapi_log_level_t;

typedef enum amd_dbgapi_breakpoint_info_t {
    AMD_DBGAPI_BREAKPOINT_INFO_PROCESS = 1, ///< `amd_dbgapi_process_id_t`
} amd_dbgapi_breakpoint_info_t;

typedef enum amd_dbgapi_breakpoint_action_t {
    AMD_DBGAPI_BREAKPOINT_ACTION_RESUME = 1,
    AMD_DBGAPI_BREAKPOINT_ACTION_HALT = 2,
} amd_dbgapi_breakpoint_action_t;

typedef enum amd_dbgapi_client_process_info_t {
    AMD_DBGAPI_CLIENT_PROCESS_INFO_OS_PID = 1, ///< `amd_dbgapi_os_process_id_t`
    AMD_DBGAPI_CLIENT_PROCESS_INFO_CORE_STATE = 2, ///< `amd_dbgapi_core_state_data_t`
} amd_dbgapi_client_process_info_t;

typedef struct amd_dbgapi_core_state_data_t {
    amd_dbgapi_endianness_t endianness;
    size_t size;
    const void *data;
} amd_dbgapi_core_state_data_t;

typedef struct amd_dbgapi_watchpoint_list_t {
    size_t count;
    amd_dbgapi_watchpoint_id_t *watchpoint_ids;
} amd_dbgapi_watchpoint_list_t;

typedef struct amd_dbgapi_direct_call_register_pair_information_t {
    amd_dbgapi_global_address_t target_address;
    amd_dbgapi_register_id_t saved_return_address_register[2];
} amd_dbgapi_direct_call_register_pair_information_t;

/// What the library needs of its client. Exactly one buffer of `xfer_global_memory` is not null.
typedef struct amd_dbgapi_callbacks_s {
    void *(*allocate_memory)(size_t);
    void (*deallocate_memory)(void *);
    amd_dbgapi_status_t (*client_process_get_info)(amd_dbgapi_client_process_id_t, amd_dbgapi_client_process_info_t, size_t, void *);
    amd_dbgapi_status_t (*insert_breakpoint)(amd_dbgapi_client_process_id_t, amd_dbgapi_global_address_t, amd_dbgapi_breakpoint_id_t);
    amd_dbgapi_status_t (*remove_breakpoint)(amd_dbgapi_client_process_id_t, amd_dbgapi_breakpoint_id_t);
    amd_dbgapi_status_t (*xfer_global_memory)(amd_dbgapi_client_process_id_t, amd_dbgapi_global_address_t, amd_dbgapi_size_t *, void *, const void *);
    void (*log_message)(amd_dbgapi_log_level_t, const char *);
} amd_dbgapi_callbacks_t;

/// A status in words. Needs no initialisation; the text is the library's.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_get_status_string(amd_dbgapi_status_t status, const char **status_string);

/// The version of the interface. Null pointers are skipped.
__attribute__((visibility("default")))
void amd_dbgapi_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch);

/// Names this build. The text is the library's.
__attribute__((visibility("default")))
const char *amd_dbgapi_get_build_name(void);

/// Starts the library with a copy of `callbacks`, none of which may be null.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_initialize(amd_dbgapi_callbacks_t *callbacks);

/// Detaches from every process.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_finalize(void);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_get_info(
    amd_dbgapi_architecture_id_t architecture_id,
    amd_dbgapi_architecture_info_t query,
    size_t value_size,
    void *value);

/// The architecture with this `EF_AMDGPU_MACH` value. Only gfx90a (0x3f) is known.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_get_architecture(
    uint32_t elf_amdgpu_machine,
    amd_dbgapi_architecture_id_t *architecture_id);

/// Decodes at most `*size` bytes, and sets `*size` to the instruction's. A branch's target follows its text
/// as a comment, named by `symbolizer` if there is one.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_disassemble_instruction(
    amd_dbgapi_architecture_id_t architecture_id,
    amd_dbgapi_global_address_t address,
    amd_dbgapi_size_t *size,
    const void *memory,
    char **instruction_text,
    amd_dbgapi_symbolizer_id_t symbolizer_id,
    amd_dbgapi_status_t (*symbolizer)(amd_dbgapi_symbolizer_id_t, amd_dbgapi_global_address_t, char **));

/// How an instruction changes the flow of control. The information, null if the kind has none, is
/// allocated: a target address, register ids (sources first), or a trap id.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_classify_instruction(
    amd_dbgapi_architecture_id_t architecture_id,
    amd_dbgapi_global_address_t address,
    amd_dbgapi_size_t *size,
    const void *memory,
    amd_dbgapi_instruction_kind_t *instruction_kind,
    amd_dbgapi_instruction_properties_t *instruction_properties,
    void **instruction_information);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_get_info(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_process_info_t query,
    size_t value_size,
    void *value);

/// Starts debugging a process, which the caller must already trace with ptrace. If its runtime is up, a
/// RUNTIME event follows.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_attach(
    amd_dbgapi_client_process_id_t client_process_id,
    amd_dbgapi_process_id_t *process_id);

/// Lets every wave run that isn't faulted, and drops all of the process's ids.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_detach(amd_dbgapi_process_id_t process_id);

/// With NO_FORWARD, a queue that any call suspends stays so until NORMAL.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_set_progress(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_progress_t progress);

/// With STOP, new waves wait at their kernel's entry and are not listed until NORMAL.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_set_wave_creation(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_wave_creation_t creation);

/// Suspends every queue and refuses changes. Needs NO_FORWARD progress and STOP wave creation.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_freeze(amd_dbgapi_process_id_t process_id);

/// Allows changes again.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_unfreeze(amd_dbgapi_process_id_t process_id);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_code_object_get_info(
    amd_dbgapi_code_object_id_t code_object_id,
    amd_dbgapi_code_object_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_code_object_list(
    amd_dbgapi_process_id_t process_id,
    size_t *code_object_count,
    amd_dbgapi_code_object_id_t **code_objects,
    amd_dbgapi_changed_t *changed);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_agent_get_info(
    amd_dbgapi_agent_id_t agent_id,
    amd_dbgapi_agent_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_agent_list(
    amd_dbgapi_process_id_t process_id,
    size_t *agent_count,
    amd_dbgapi_agent_id_t **agents,
    amd_dbgapi_changed_t *changed);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_queue_get_info(
    amd_dbgapi_queue_id_t queue_id,
    amd_dbgapi_queue_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_queue_list(
    amd_dbgapi_process_id_t process_id,
    size_t *queue_count,
    amd_dbgapi_queue_id_t **queues,
    amd_dbgapi_changed_t *changed);

/// The packets from the read index up to the write index. `packets_bytes` may be null.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_queue_packet_list(
    amd_dbgapi_queue_id_t queue_id,
    amd_dbgapi_os_queue_packet_id_t *read_packet_id,
    amd_dbgapi_os_queue_packet_id_t *write_packet_id,
    size_t *packets_byte_size,
    void **packets_bytes);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_dispatch_get_info(
    amd_dbgapi_dispatch_id_t dispatch_id,
    amd_dbgapi_dispatch_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_dispatch_list(
    amd_dbgapi_process_id_t process_id,
    size_t *dispatch_count,
    amd_dbgapi_dispatch_id_t **dispatches,
    amd_dbgapi_changed_t *changed);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_workgroup_get_info(
    amd_dbgapi_workgroup_id_t workgroup_id,
    amd_dbgapi_workgroup_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_workgroup_list(
    amd_dbgapi_process_id_t process_id,
    size_t *workgroup_count,
    amd_dbgapi_workgroup_id_t **workgroups,
    amd_dbgapi_changed_t *changed);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_wave_get_info(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_wave_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_wave_list(
    amd_dbgapi_process_id_t process_id,
    size_t *wave_count,
    amd_dbgapi_wave_id_t **waves,
    amd_dbgapi_changed_t *changed);

/// Asks for a stop, which ends in one WAVE_STOP or WAVE_COMMAND_TERMINATED event.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_wave_stop(amd_dbgapi_wave_id_t wave_id);

/// Resumes or steps a wave whose stop event is processed. Any `exceptions` go to the runtime, and the wave
/// then stays halted.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_wave_resume(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_resume_mode_t resume_mode,
    amd_dbgapi_exceptions_t exceptions);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_displaced_stepping_get_info(
    amd_dbgapi_displaced_stepping_id_t displaced_stepping_id,
    amd_dbgapi_displaced_stepping_info_t query,
    size_t value_size,
    void *value);

/// Prepares to step over a breakpoint without removing it. `saved_instruction_bytes` are those that it
/// replaced. Step the wave next.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_displaced_stepping_start(
    amd_dbgapi_wave_id_t wave_id,
    const void *saved_instruction_bytes,
    amd_dbgapi_displaced_stepping_id_t *displaced_stepping);

/// Ends a displaced step, taken or not, and moves the pc back into the original code.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_displaced_stepping_complete(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_displaced_stepping_id_t displaced_stepping);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_watchpoint_get_info(
    amd_dbgapi_watchpoint_id_t watchpoint_id,
    amd_dbgapi_watchpoint_info_t query,
    size_t value_size,
    void *value);

/// Watches an aligned range of a power of two bytes, which may be larger or smaller than the one asked for.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_set_watchpoint(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_global_address_t address,
    amd_dbgapi_size_t size,
    amd_dbgapi_watchpoint_kind_t kind,
    amd_dbgapi_watchpoint_id_t *watchpoint_id);

/// Frees the watchpoint's slot on every agent.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_remove_watchpoint(amd_dbgapi_watchpoint_id_t watchpoint_id);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_register_class_get_info(
    amd_dbgapi_register_class_id_t register_class_id,
    amd_dbgapi_register_class_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_register_class_list(
    amd_dbgapi_architecture_id_t architecture_id,
    size_t *register_class_count,
    amd_dbgapi_register_class_id_t **register_classes);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_register_get_info(
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_register_info_t query,
    size_t value_size,
    void *value);

/// Whether the wave's kernel was given this register.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_wave_register_exists(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_register_exists_t *exists);

/// Every register that any wave can have.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_register_list(
    amd_dbgapi_architecture_id_t architecture_id,
    size_t *register_count,
    amd_dbgapi_register_id_t **registers);

/// The registers that this wave has.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_wave_register_list(
    amd_dbgapi_wave_id_t wave_id,
    size_t *register_count,
    amd_dbgapi_register_id_t **registers);

/// The register with this DWARF number.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_dwarf_register_to_register(
    amd_dbgapi_architecture_id_t architecture_id,
    uint64_t dwarf_register,
    amd_dbgapi_register_id_t *register_id);

/// Whether the class lists the register.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_register_is_in_register_class(
    amd_dbgapi_register_class_id_t register_class_id,
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_register_class_state_t *register_class_state);

/// Reads part of a stopped wave's register.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_read_register(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_size_t offset,
    amd_dbgapi_size_t value_size,
    void *value);

/// Writes part of a stopped wave's register. Read-only bits keep their values.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_write_register(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_size_t offset,
    amd_dbgapi_size_t value_size,
    const void *value);

/// Announces reads of `register_count` registers of the wave's list.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_prefetch_register(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_register_id_t register_id,
    amd_dbgapi_size_t register_count);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_address_class_get_info(
    amd_dbgapi_address_class_id_t address_class_id,
    amd_dbgapi_address_class_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_address_class_list(
    amd_dbgapi_architecture_id_t architecture_id,
    size_t *address_class_count,
    amd_dbgapi_address_class_id_t **address_classes);

/// The address class with this DWARF number.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_dwarf_address_class_to_address_class(
    amd_dbgapi_architecture_id_t architecture_id,
    uint64_t dwarf_address_class,
    amd_dbgapi_address_class_id_t *address_class_id);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_address_space_get_info(
    amd_dbgapi_address_space_id_t address_space_id,
    amd_dbgapi_address_space_info_t query,
    size_t value_size,
    void *value);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_architecture_address_space_list(
    amd_dbgapi_architecture_id_t architecture_id,
    size_t *address_space_count,
    amd_dbgapi_address_space_id_t **address_spaces);

/// The address space with this DWARF number.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_dwarf_address_space_to_address_space(
    amd_dbgapi_architecture_id_t architecture_id,
    uint64_t dwarf_address_space,
    amd_dbgapi_address_space_id_t *address_space_id);

/// The same location in another address space, and how many bytes from there are adjacent in both.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_convert_address_space(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_lane_id_t lane_id,
    amd_dbgapi_address_space_id_t source_address_space_id,
    amd_dbgapi_segment_address_t source_segment_address,
    amd_dbgapi_address_space_id_t destination_address_space_id,
    amd_dbgapi_segment_address_t *destination_segment_address,
    amd_dbgapi_size_t *destination_contiguous_bytes);

/// What must be named, besides the address, to say which memory is meant.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_address_dependency(
    amd_dbgapi_address_space_id_t address_space_id,
    amd_dbgapi_segment_address_t segment_address,
    amd_dbgapi_segment_address_dependency_t *segment_address_dependency);

/// Whether a pointer of the class can point there.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_address_is_in_address_class(
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_lane_id_t lane_id,
    amd_dbgapi_address_space_id_t address_space_id,
    amd_dbgapi_segment_address_t segment_address,
    amd_dbgapi_address_class_id_t address_class_id,
    amd_dbgapi_address_class_state_t *address_class_state);

/// Reads up to `*value_size` bytes and says how many there were. Memory that isn't global needs a stopped
/// wave, and private memory a lane.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_read_memory(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_lane_id_t lane_id,
    amd_dbgapi_address_space_id_t address_space_id,
    amd_dbgapi_segment_address_t segment_address,
    amd_dbgapi_size_t *value_size,
    void *value);

/// Writes as `amd_dbgapi_read_memory` reads.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_write_memory(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_wave_id_t wave_id,
    amd_dbgapi_lane_id_t lane_id,
    amd_dbgapi_address_space_id_t address_space_id,
    amd_dbgapi_segment_address_t segment_address,
    amd_dbgapi_size_t *value_size,
    const void *value);

/// With PRECISE, a wave stops at the instruction whose access faulted or was watched.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_set_memory_precision(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_memory_precision_t memory_precision);

/// With PRECISE, a wave stops at the instruction that raised an arithmetic exception.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_set_alu_exceptions_precision(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_alu_exceptions_precision_t alu_exceptions_precision);

/// The oldest event not yet reported, or EVENT_NONE. After the notifier wakes you, empty it, then call this
/// until none is left.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_process_next_pending_event(
    amd_dbgapi_process_id_t process_id,
    amd_dbgapi_event_id_t *event_id,
    amd_dbgapi_event_kind_t *kind);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_event_get_info(
    amd_dbgapi_event_id_t event_id,
    amd_dbgapi_event_info_t query,
    size_t value_size,
    void *value);

/// Lets go of whatever waits for a reported event, and drops its id.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_event_processed(amd_dbgapi_event_id_t event_id);

/// Messages up to this level go to `log_message`. The level starts as NONE.
__attribute__((visibility("default")))
void amd_dbgapi_set_log_level(amd_dbgapi_log_level_t level);

__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_breakpoint_get_info(
    amd_dbgapi_breakpoint_id_t breakpoint_id,
    amd_dbgapi_breakpoint_info_t query,
    size_t value_size,
    void *value);

/// Says that a thread hit a breakpoint of `insert_breakpoint`. After HALT, keep it stopped until a
/// BREAKPOINT_RESUME event names it.
__attribute__((visibility("default")))
amd_dbgapi_status_t amd_dbgapi_report_breakpoint_hit(
    amd_dbgapi_breakpoint_id_t breakpoint_id,
    amd_dbgapi_client_thread_id_t client_thread_id,
    amd_dbgapi_breakpoint_action_t *breakpoint_action);

#ifdef __cplusplus
}
#endif
