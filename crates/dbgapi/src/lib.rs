//! `librocm-dbgapi`: the C interface of [`wavetap_debug`], as `<amd-dbgapi/amd-dbgapi.h>` declares it.
//!
//! A function here only checks and converts. An id is a struct of one `uint64_t`, and so is passed as
//! that integer is.

mod architecture;
mod client;
mod events;
mod ffi;
mod library;
mod lists;
mod memory;
mod objects;
mod process;
mod registers;
mod status;
mod waves;

/// Each function under the version in which it last changed.
#[allow(unsafe_code)]
mod exports {
    use wavetap_preload::export_versioned;

    use crate::*;

    export_versioned!("AMD_DBGAPI_0.54":
        amd_dbgapi_get_status_string = library::get_status_string,
        amd_dbgapi_get_version = library::get_version,
        amd_dbgapi_get_build_name = library::get_build_name,
        amd_dbgapi_finalize = library::finalize,
        amd_dbgapi_architecture_get_info = architecture::architecture_get_info,
        amd_dbgapi_get_architecture = architecture::get_architecture,
        amd_dbgapi_disassemble_instruction = architecture::disassemble_instruction,
        amd_dbgapi_process_detach = process::process_detach,
        amd_dbgapi_code_object_get_info = objects::code_object_get_info,
        amd_dbgapi_process_code_object_list = lists::process_code_object_list,
        amd_dbgapi_process_agent_list = lists::process_agent_list,
        amd_dbgapi_process_queue_list = lists::process_queue_list,
        amd_dbgapi_queue_packet_list = objects::queue_packet_list,
        amd_dbgapi_dispatch_get_info = objects::dispatch_get_info,
        amd_dbgapi_process_dispatch_list = lists::process_dispatch_list,
        amd_dbgapi_process_wave_list = lists::process_wave_list,
        amd_dbgapi_displaced_stepping_get_info = waves::displaced_stepping_get_info,
        amd_dbgapi_architecture_register_class_get_info = registers::architecture_register_class_get_info,
        amd_dbgapi_architecture_register_class_list = registers::architecture_register_class_list,
        amd_dbgapi_wave_register_exists = registers::wave_register_exists,
        amd_dbgapi_architecture_register_list = registers::architecture_register_list,
        amd_dbgapi_wave_register_list = registers::wave_register_list,
        amd_dbgapi_dwarf_register_to_register = registers::dwarf_register_to_register,
        amd_dbgapi_register_is_in_register_class = registers::register_is_in_register_class,
        amd_dbgapi_architecture_address_class_list = memory::architecture_address_class_list,
        amd_dbgapi_dwarf_address_class_to_address_class = memory::dwarf_address_class_to_address_class,
        amd_dbgapi_architecture_address_space_list = memory::architecture_address_space_list,
        amd_dbgapi_dwarf_address_space_to_address_space = memory::dwarf_address_space_to_address_space,
        amd_dbgapi_address_is_in_address_class = memory::address_is_in_address_class,
        amd_dbgapi_read_memory = memory::read_memory,
        amd_dbgapi_set_memory_precision = process::set_memory_precision,
        amd_dbgapi_process_next_pending_event = events::process_next_pending_event,
        amd_dbgapi_event_get_info = events::event_get_info,
        amd_dbgapi_event_processed = events::event_processed,
        amd_dbgapi_set_log_level = library::set_log_level,
        amd_dbgapi_breakpoint_get_info = events::breakpoint_get_info,
        amd_dbgapi_report_breakpoint_hit = events::report_breakpoint_hit,
    );

    export_versioned!("AMD_DBGAPI_0.56":
        amd_dbgapi_process_attach = process::process_attach,
    );

    export_versioned!("AMD_DBGAPI_0.58":
        amd_dbgapi_classify_instruction = architecture::classify_instruction,
    );

    export_versioned!("AMD_DBGAPI_0.62":
        amd_dbgapi_watchpoint_get_info = events::watchpoint_get_info,
        amd_dbgapi_read_register = registers::read_register,
        amd_dbgapi_prefetch_register = registers::prefetch_register,
        amd_dbgapi_address_class_get_info = memory::address_class_get_info,
        amd_dbgapi_address_space_get_info = memory::address_space_get_info,
        amd_dbgapi_convert_address_space = memory::convert_address_space,
    );

    export_versioned!("AMD_DBGAPI_0.64":
        amd_dbgapi_workgroup_get_info = objects::workgroup_get_info,
        amd_dbgapi_process_workgroup_list = lists::process_workgroup_list,
        amd_dbgapi_wave_get_info = waves::wave_get_info,
        amd_dbgapi_address_dependency = memory::address_dependency,
    );

    export_versioned!("AMD_DBGAPI_0.67":
        amd_dbgapi_agent_get_info = objects::agent_get_info,
    );

    export_versioned!("AMD_DBGAPI_0.68":
        amd_dbgapi_queue_get_info = objects::queue_get_info,
    );

    export_versioned!("AMD_DBGAPI_0.70":
        amd_dbgapi_register_get_info = registers::register_get_info,
    );

    export_versioned!("AMD_DBGAPI_0.76":
        amd_dbgapi_initialize = library::initialize,
        amd_dbgapi_process_set_progress = process::process_set_progress,
        amd_dbgapi_process_set_wave_creation = process::process_set_wave_creation,
        amd_dbgapi_process_freeze = process::process_freeze,
        amd_dbgapi_process_unfreeze = process::process_unfreeze,
        amd_dbgapi_wave_stop = waves::wave_stop,
        amd_dbgapi_wave_resume = waves::wave_resume,
        amd_dbgapi_displaced_stepping_start = waves::displaced_stepping_start,
        amd_dbgapi_displaced_stepping_complete = waves::displaced_stepping_complete,
        amd_dbgapi_set_watchpoint = events::set_watchpoint,
        amd_dbgapi_remove_watchpoint = events::remove_watchpoint,
        amd_dbgapi_write_register = registers::write_register,
        amd_dbgapi_write_memory = memory::write_memory,
    );

    export_versioned!("AMD_DBGAPI_0.77":
        amd_dbgapi_process_get_info = process::process_get_info,
        amd_dbgapi_set_alu_exceptions_precision = process::set_alu_exceptions_precision,
    );
}
