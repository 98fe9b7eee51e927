/* LTTng's two events. With the time that LTTng gives each, they hold what one record of a call holds.
 * LTTng includes this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "../bench/programs/lttng_events.h"

#if !defined(BENCH_LTTNG_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(bench, enter,
    LTTNG_UST_TP_ARGS(uint32_t, kind, uint32_t, operation, uint64_t, internal, uint64_t, external, uint64_t, ancestor,
                      uint64_t, thread),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, kind, kind)
                        lttng_ust_field_integer(uint32_t, operation, operation)
                        lttng_ust_field_integer(uint64_t, internal, internal)
                        lttng_ust_field_integer(uint64_t, external, external)
                        lttng_ust_field_integer(uint64_t, ancestor, ancestor)
                        lttng_ust_field_integer(uint64_t, thread, thread)))

LTTNG_UST_TRACEPOINT_EVENT(bench, exit, LTTNG_UST_TP_ARGS(uint64_t, internal),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, internal, internal)))

#endif

#include <lttng/tracepoint-event.h>
