// Scenarios that need no process.
#pragma once

#include "session.h"

static void start_up(void) {
    uint32_t major, minor, patch;
    const char *text;
    CALL(get_version, &major, &minor, &patch);
    CALL(get_version, NULL, NULL, NULL);
    printf("version %u.%u.%u, build %s\n", major, minor, patch, *FUNCTION(get_build_name)() ? "named" : "unnamed");
    SHOW("again", initialize, &callbacks);
    printf("finalize: %s\n", word(FUNCTION(finalize)()));
    printf("finalize again: %s\n", word(FUNCTION(finalize)()));
    for (int status = 1; status >= -51; status--)
        if (CALL(get_status_string, status, &text) != OK || !*text) printf("status %d has no text\n", status);
    SHOW("null", get_status_string, OK, NULL);
    SHOW("uninitialised", get_architecture, 0x3f, &architecture);
    SHOW("uninitialised", process_attach, CLIENT, &process);
    SHOW("uninitialised", wave_stop, AMD_DBGAPI_WAVE_NONE);
    SHOW("null", initialize, NULL);
    amd_dbgapi_callbacks_t partial = callbacks;
    partial.xfer_global_memory = NULL;
    SHOW("partial", initialize, &partial);
    SHOW("whole", initialize, &callbacks);
}

static void unknown_ids(void) {
    static const char *const objects[] = {"architecture",
                                          "process",
                                          "code_object",
                                          "agent",
                                          "queue",
                                          "dispatch",
                                          "workgroup",
                                          "wave",
                                          "displaced_stepping",
                                          "watchpoint",
                                          "architecture_register_class",
                                          "register",
                                          "address_class",
                                          "address_space",
                                          "event",
                                          "breakpoint"};
    static const char *const lists[] = {"process_code_object",
                                        "process_agent",
                                        "process_queue",
                                        "process_dispatch",
                                        "process_workgroup",
                                        "process_wave",
                                        "architecture_register_class",
                                        "architecture_register",
                                        "wave_register",
                                        "architecture_address_class",
                                        "architecture_address_space"};
    uint64_t id = NO_SUCH_ID, value = 0, size = 4, *ids;
    for (size_t i = 0; i < COUNT(objects); i++) describe(objects[i], id, "8", 1), describe(objects[i], 0, "8", 0);
    for (size_t i = 0; i < COUNT(lists); i++) {
        list_function *list = symbol_named("amd_dbgapi_%s_list", lists[i]);
        amd_dbgapi_changed_t changed = 7;
        size_t count = 7;
        printf("%s list: %s", lists[i], word(list(id, &count, &ids, NULL)));
        printf(" %s", word(list(0, &count, NULL, NULL)));
        printf(" %s", word(list(0, &count, &ids, &changed)));
        printf(" %zu %d\n", count, changed);
    }
    amd_dbgapi_process_id_t nobody = NO_SUCH_ID;
    amd_dbgapi_wave_id_t wave = NO_SUCH_ID;
    amd_dbgapi_register_id_t pc = register_named("pc");
    void *out = &value;
    SHOW("unknown", process_detach, nobody);
    SHOW("unknown", process_set_progress, nobody, 0);
    SHOW("of all", process_set_progress, AMD_DBGAPI_PROCESS_NONE, 1);
    SHOW("bad value", process_set_progress, nobody, 2);
    SHOW("unknown", process_set_wave_creation, nobody, 0);
    SHOW("unknown", process_freeze, nobody);
    SHOW("unknown", process_unfreeze, nobody);
    SHOW("unknown", set_memory_precision, nobody, 0);
    SHOW("unknown", set_alu_exceptions_precision, nobody, 0);
    SHOW("unknown", process_next_pending_event, nobody, out, out);
    SHOW("null", process_next_pending_event, AMD_DBGAPI_PROCESS_NONE, NULL, out);
    SHOW("of all", process_next_pending_event, AMD_DBGAPI_PROCESS_NONE, out, out);
    SHOW("unknown", event_processed, (amd_dbgapi_event_id_t)NO_SUCH_ID);
    SHOW("unknown", report_breakpoint_hit, (amd_dbgapi_breakpoint_id_t)NO_SUCH_ID, THREAD, out);
    printf("own ");
    SHOW("unknown", queue_packet_list, (amd_dbgapi_queue_id_t)NO_SUCH_ID, out, out, out, NULL);
    SHOW("unknown", wave_stop, wave);
    SHOW("unknown", wave_resume, wave, 0, 0);
    SHOW("unknown", displaced_stepping_start, wave, out, out);
    SHOW("unknown", displaced_stepping_complete, wave, (amd_dbgapi_displaced_stepping_id_t)NO_SUCH_ID);
    SHOW("unknown", set_watchpoint, nobody, 0x1000, 4, 1, out);
    SHOW("unknown", remove_watchpoint, (amd_dbgapi_watchpoint_id_t)NO_SUCH_ID);
    SHOW("unknown", wave_register_exists, wave, pc, out);
    SHOW("unknown", read_register, wave, pc, 0, 8, out);
    SHOW("unknown", write_register, wave, pc, 0, 8, out);
    SHOW("unknown", prefetch_register, wave, pc, 1);
    SHOW("unknown", read_memory, nobody, wave, 0, space(GLOBAL), 0, &size, out);
    SHOW("unknown", write_memory, nobody, wave, 0, space(GLOBAL), 0, &size, out);
    SHOW("no client", process_attach, NULL, &nobody);
    SHOW("null", process_attach, CLIENT, NULL);
    SHOW("unknown machine", get_architecture, 0x7777, out);
    SHOW("null", get_architecture, 0x3f, NULL);
}

static void architecture_tables(void) {
    describe("architecture", architecture.handle, "s4888-8", 1);
    printf("breakpoint %#x, pc is %s\n",
           *ASK(uint32_t *, architecture, architecture, ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION),
           register_name(ASK(amd_dbgapi_register_id_t, architecture, architecture, ARCHITECTURE_INFO_PC_REGISTER)));
    struct list classes = list_of("architecture_register_class", architecture.handle);
    struct list registers = list_of("architecture_register", architecture.handle);
    for (size_t i = 0; i < classes.count; i++) describe("architecture_register_class", classes.ids[i], "As", 1);
    for (size_t i = 0; i < registers.count; i++) {
        printf("in classes ");
        for (size_t j = 0; j < classes.count; j++) {
            amd_dbgapi_register_class_state_t state;
            MUST(register_is_in_register_class, (amd_dbgapi_register_class_id_t){classes.ids[j]},
                 (amd_dbgapi_register_id_t){registers.ids[i]}, &state);
            printf("%d", state);
        }
        putchar(' ');
        describe("register", registers.ids[i], "As8s84", i == 0);
    }
    for (uint64_t dwarf = 0; dwarf < 3400; dwarf++) {
        amd_dbgapi_register_id_t id;
        status_t status = CALL(dwarf_register_to_register, architecture, dwarf, &id);
        if (status == OK) printf("dwarf %" PRIu64 " is %s\n", dwarf, register_name(id));
        else if (status != AMD_DBGAPI_STATUS_ERROR_INVALID_ARGUMENT_COMPATIBILITY)
            fail("dwarf %" PRIu64 " gave %s", dwarf, word(status));
    }
}

static void address_tables(void) {
    static const uint64_t addresses[] = {0, 0x1000, 1ull << 48 | 8, 2ull << 48 | 8, -1ull};
    struct list spaces = list_of("architecture_address_space", architecture.handle);
    struct list classes = list_of("architecture_address_class", architecture.handle);
    for (size_t i = 0; i < classes.count; i++) {
        amd_dbgapi_address_class_id_t id = {classes.ids[i]};
        describe("address_class", id.handle, "s-8", 1);
        describe("address_space", ASK(uint64_t, address_class, id, ADDRESS_CLASS_INFO_ADDRESS_SPACE), "s", 0);
    }
    for (size_t i = 0; i < spaces.count; i++) {
        amd_dbgapi_address_space_id_t id = {spaces.ids[i]};
        describe("address_space", id.handle, "s8848", 1);
        for (size_t j = 0; j < COUNT(addresses); j++) {
            amd_dbgapi_segment_address_dependency_t dependency;
            uint64_t converted = 1, adjacent = 1;
            MUST(address_dependency, id, addresses[j], &dependency);
            status_t status = CALL(convert_address_space, AMD_DBGAPI_WAVE_NONE, AMD_DBGAPI_LANE_NONE, id,
                                   addresses[j], space(GLOBAL), &converted, &adjacent);
            printf("  %#" PRIx64 ": depends on %d, as global %s %#" PRIx64 " %#" PRIx64 ", in classes",
                   addresses[j], dependency, word(status), converted, adjacent);
            for (size_t k = 0; k < classes.count; k++) {
                amd_dbgapi_address_class_state_t state;
                status = CALL(address_is_in_address_class, AMD_DBGAPI_WAVE_NONE, AMD_DBGAPI_LANE_NONE, id,
                              addresses[j], (amd_dbgapi_address_class_id_t){classes.ids[k]}, &state);
                printf(" %d", status == OK ? (int)state : (int)status);
            }
            putchar('\n');
        }
    }
    for (uint64_t dwarf = 0; dwarf < 9; dwarf++) {
        uint64_t space = 0, class = 0;
        printf("dwarf %" PRIu64 ": %s", dwarf,
               word(CALL(dwarf_address_space_to_address_space, architecture, dwarf, (void *)&space)));
        printf(" %s\n", word(CALL(dwarf_address_class_to_address_class, architecture, dwarf, (void *)&class)));
        describe("address_space", space, "s", 0);
        describe("address_class", class, "s", 0);
    }
}

// The id is the status to answer with.
static status_t symbolize(amd_dbgapi_symbolizer_id_t id, uint64_t address, char **text) {
    if (!id && asprintf(text, "<f+%" PRIu64 ">", address - 0x1000) < 0) fail("no memory");
    return (status_t)(intptr_t)id;
}

static void show_instruction(uint64_t bytes, uint64_t size, uint64_t address, status_t symbol_status) {
    char *text = NULL;
    uint64_t *words = NULL, classified_size = size;
    amd_dbgapi_instruction_kind_t kind = 99;
    amd_dbgapi_instruction_properties_t properties = 99;
    status_t status = CALL(disassemble_instruction, architecture, address, &size, &bytes, &text,
                           (void *)(intptr_t)symbol_status, symbolize);
    printf("%#" PRIx64 ": %s, %" PRIu64 " bytes, \"%s\"", bytes, word(status), size, text ? text : "");
    status = CALL(classify_instruction, architecture, address, &classified_size, &bytes, &kind, &properties,
                  (void **)&words);
    printf("; %s, %" PRIu64 " bytes, kind %d, properties %d:", word(status), classified_size, kind, properties);
    // For each kind, a letter for each word of its information: a number or a register.
    static const char *const layouts[] = {"", "", "n", "n", "rr", "rr", "nrr", "rrrr", "", "n", "", "", "", ""};
    for (size_t i = 0; status == OK && layouts[kind][i]; i++)
        if (layouts[kind][i] == 'n') printf(" %#" PRIx64, words[i]);
        else printf(" %s", register_name((amd_dbgapi_register_id_t){words[i]}));
    puts(words ? "" : " null");
}

static void instructions(void) {
    static const uint64_t samples[] = {
        0xbf800000, 0xbf810000, 0xbf820003,         0xbf82fffd,         0xbf840001,         0xbf850001,
        0xbf860001, 0xbf870001, 0xbf880001,         0xbf890001,         0xbf970001,         0xbf8a0000,
        0xbf8d0001, 0xbf8d0000, 0xbf8e0008,         0xbf920001,         0xbf920007,         0xbf8c0000,
        0xbe841c00, 0xbe801d1e, 0xbe9e1e04,         0xba840005,         0xb8040002,         0x94800402,
        0xbe802e04, 0x7e020280, 0x000100008028ff28, 0x00000010c0060002, 0x007f0100dc708000, 0x0002030ed2850001,
        0xffffffff};
    for (size_t i = 0; i < COUNT(samples); i++) show_instruction(samples[i], 8, 0x1000, OK);
    show_instruction(0xbf820003, 4, 0x1000, AMD_DBGAPI_STATUS_ERROR_SYMBOL_NOT_FOUND);
    show_instruction(0xbf820003, 4, 0x1000, AMD_DBGAPI_STATUS_ERROR);
    show_instruction(0xbf800000, 4, 0x1002, OK);
    show_instruction(0xbf800000, 0, 0x1000, OK);
    show_instruction(0xbf800000, 3, 0x1000, OK);
    show_instruction(0x00000010c0060002, 4, 0x1000, OK);
    uint64_t size = 8;
    SHOW("size only", disassemble_instruction, architecture, 0, &size, samples, NULL, NULL, NULL);
    SHOW("null", disassemble_instruction, architecture, 0, &size, NULL, NULL, NULL, NULL);
    SHOW("null", classify_instruction, architecture, 0, &size, samples, NULL, NULL, NULL);
}

static void attach_without_pid(status_t reason) {
    target.pid_status = reason;
    attach();
    describe("process", process.handle, "f844444", 0);
    printf("agents: %zu, waves: %zu\n", list_of("process_agent", process.handle).count,
           list_of("process_wave", process.handle).count);
    SHOW("stop", process_set_wave_creation, process, AMD_DBGAPI_WAVE_CREATION_STOP);
    detach();
}

static void no_pid(void) { attach_without_pid(AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE); }

// AMD's library crashes on this one.
static void exited_before_attach(void) { attach_without_pid(AMD_DBGAPI_STATUS_ERROR_PROCESS_EXITED); }

static void tables(void) {
    start_up();
    unknown_ids();
    architecture_tables();
    address_tables();
    instructions();
    CALL(set_log_level, AMD_DBGAPI_LOG_LEVEL_TRACE);
    SHOW("logged", wave_stop, AMD_DBGAPI_WAVE_NONE);
}
