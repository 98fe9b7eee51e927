#include <rocprofiler-sdk-rocpd/rocpd.h>
#include <rocprofiler-sdk-rocpd/sql.h>
#include <string.h>

#include "markers/expect.h"

static rocpd_status_t load(rocpd_sql_engine_t engine, rocpd_sql_schema_kind_t kind, void *callback) {
    return rocpd_sql_load_schema(engine, kind, ROCPD_SQL_OPTIONS_NONE, NULL, callback, NULL, 0, NULL);
}

int main(void) {
    uint32_t major = 9;
    rocpd_version_triplet_t version = {9, 9, 9};
    EXPECT(rocpd_get_version(&major, NULL, NULL) == ROCPD_STATUS_SUCCESS && major == ROCPD_VERSION_MAJOR);
    EXPECT(rocpd_get_version_triplet(&version) == ROCPD_STATUS_SUCCESS && version.minor == ROCPD_VERSION_MINOR);
    EXPECT(rocpd_get_version_triplet(NULL) == ROCPD_STATUS_ERROR_INVALID_ARGUMENT);
    EXPECT(!strcmp(rocpd_get_status_name(ROCPD_STATUS_ERROR), "ROCPD_STATUS_ERROR"));
    EXPECT(!rocpd_get_status_name(99) && !rocpd_get_status_string(99));

    void *never = (void *)abort;
    EXPECT(load(ROCPD_SQL_ENGINE_NONE, ROCPD_SQL_SCHEMA_ROCPD_TABLES, never) == ROCPD_STATUS_ERROR_SQL_INVALID_ENGINE);
    EXPECT(load(ROCPD_SQL_ENGINE_SQLITE3, ROCPD_SQL_SCHEMA_LAST, never) == ROCPD_STATUS_ERROR_SQL_INVALID_SCHEMA_KIND);
    EXPECT(load(ROCPD_SQL_ENGINE_SQLITE3, ROCPD_SQL_SCHEMA_ROCPD_TABLES, NULL) == ROCPD_STATUS_ERROR_INVALID_ARGUMENT);
    puts(rocpd_get_status_string(load(ROCPD_SQL_ENGINE_SQLITE3, ROCPD_SQL_SCHEMA_ROCPD_TABLES, never)));
}
