// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// The SQL schemas of rocpd databases.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <rocprofiler-sdk-rocpd/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rocpd_sql_engine_t {
    ROCPD_SQL_ENGINE_NONE = 0,
    ROCPD_SQL_ENGINE_SQLITE3 = 1,
    ROCPD_SQL_ENGINE_LAST = 2,
} rocpd_sql_engine_t;

typedef enum rocpd_sql_schema_kind_t {
    ROCPD_SQL_SCHEMA_NONE = 0,
    ROCPD_SQL_SCHEMA_ROCPD_TABLES = 1,
    ROCPD_SQL_SCHEMA_ROCPD_INDEXES = 2,
    ROCPD_SQL_SCHEMA_ROCPD_VIEWS = 3,
    ROCPD_SQL_SCHEMA_ROCPD_DATA_VIEWS = 4,
    ROCPD_SQL_SCHEMA_ROCPD_SUMMARY_VIEWS = 5,
    ROCPD_SQL_SCHEMA_ROCPD_MARKER_VIEWS = 6,
    ROCPD_SQL_SCHEMA_LAST = 7,
} rocpd_sql_schema_kind_t;

typedef enum rocpd_sql_options_t {
    ROCPD_SQL_OPTIONS_NONE = 0,
    ROCPD_SQL_OPTIONS_PERSIST_STRINGS = 1,
    ROCPD_SQL_OPTIONS_SQLITE3_PRAGMA_FOREIGN_KEYS = 2,
    ROCPD_SQL_OPTIONS_LAST = 4294967295,
} rocpd_sql_options_t;

typedef struct rocpd_sql_schema_jinja_variables_t {
    uint64_t size;
    const char *uuid;
    const char *guid;
} rocpd_sql_schema_jinja_variables_t;

typedef void (*rocpd_sql_load_schema_cb_t)(
    rocpd_sql_engine_t engine,
    rocpd_sql_schema_kind_t kind,
    rocpd_sql_options_t options,
    const rocpd_sql_schema_jinja_variables_t *variables,
    const char *schema_path,
    const char *schema_content,
    void *user_data);

__attribute__((visibility("default")))
rocpd_status_t rocpd_sql_load_schema(
    rocpd_sql_engine_t engine,
    rocpd_sql_schema_kind_t kind,
    rocpd_sql_options_t options,
    const rocpd_sql_schema_jinja_variables_t *variables,
    rocpd_sql_load_schema_cb_t callback,
    const char **schema_path_hints,
    uint64_t num_schema_path_hints,
    void *user_data);

#ifdef __cplusplus
}
#endif
