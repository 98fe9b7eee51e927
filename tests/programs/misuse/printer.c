/* A tool that listens to every kind of callback, and writes each argument's text to the file `arguments`. */
#include <fcntl.h>
#include <rocprofiler-sdk/registration.h>
#include <rocprofiler-sdk/rocprofiler.h>
#include <stdio.h>

static int file;

static int on_argument(rocprofiler_callback_tracing_kind_t, rocprofiler_tracing_operation_t, uint32_t, const void *,
                       int32_t, const char *, const char *name, const char *text, int32_t, void *) {
    return dprintf(file, "%s = %s\n", name, text) < 0;
}

static void on_event(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    rocprofiler_iterate_callback_tracing_kind_operation_args(record, on_argument, 3, NULL);
}

static int initialise(rocprofiler_client_finalize_t, void *) {
    rocprofiler_context_id_t context = {0};
    file = open("arguments", O_WRONLY | O_CREAT | O_APPEND, 0600);
    rocprofiler_create_context(&context);
    for (int kind = 1; kind < ROCPROFILER_CALLBACK_TRACING_LAST; kind++)
        rocprofiler_configure_callback_tracing_service(context, kind, NULL, 0, on_event, NULL);
    return rocprofiler_start_context(context);
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t, const char *, uint32_t, rocprofiler_client_id_t *) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialise, NULL, NULL};
    return &result;
}
