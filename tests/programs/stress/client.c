/* The stress programs' roctracer client. One pool gets every kernel and copy, and writes it to
 * events.log. Another gets calls, which the program switches on and off.
 *
 * STRESS_BYTES is each pool's size, and STRESS_SLEEP_US the time that each batch of work takes. */
#include "listening.h"

#include <roctracer/roctracer.h>
#include <roctracer/roctracer_hip.h>
#include <roctracer/roctracer_hsa.h>

static roctracer_pool_t *work, *calls;

static void on_work(const char *begin, const char *end, void *unused) {
    (void)unused;
    if (setting("STRESS_SLEEP_US")) usleep(setting("STRESS_SLEEP_US"));
    for (const roctracer_record_t *it = (const void *)begin; it != (const void *)end; it++) {
        bool is_copy = it->domain == ACTIVITY_DOMAIN_HSA_OPS;
        REQUIRE(it->begin_ns <= it->end_ns);
        note("heard by=pool name=%s%s gpu=%d tag=%zu timed=%d", is_copy ? "copy" : it->kernel_name,
             is_copy ? "" : ".kd", it->device_id - 1, is_copy ? it->bytes : 0, it->end_ns != 0);
    }
    end_callback();
}

static void on_calls(const char *begin, const char *end, void *unused) {
    (void)unused;
    for (const roctracer_record_t *it = (const void *)begin; it != (const void *)end; it++)
        REQUIRE(it->begin_ns <= it->end_ns && it->process_id == (uint32_t)getpid());
}

static bool set_running(bool on) {
    roctracer_domain_t domains[] = {ACTIVITY_DOMAIN_HIP_API, ACTIVITY_DOMAIN_HSA_API};
    for (size_t i = 0; i < COUNT(domains); i++) {
        if (on ? roctracer_enable_domain_activity_expl(domains[i], calls) : roctracer_disable_domain_activity(domains[i]))
            return false;
    }
    return true;
}

static void flush(void) {
    roctracer_status_t statuses[] = {roctracer_flush_activity_expl(work), roctracer_flush_activity_expl(calls)};
    REQUIRE(!statuses[0] && !statuses[1]);
}

/* Its records have no tags. */
static bool has_seen(uint32_t tag) { return (void)tag, true; }

__attribute__((constructor)) static void start(void) {
    roctracer_properties_t properties = {.buffer_size = setting("STRESS_BYTES"), .buffer_callback_fun = on_work};
    REQUIRE(!roctracer_open_pool_expl(&properties, &work));
    properties.buffer_callback_fun = on_calls;
    REQUIRE(!roctracer_open_pool_expl(&properties, &calls));
    REQUIRE(!roctracer_enable_op_activity_expl(ACTIVITY_DOMAIN_HIP_OPS, HIP_OP_ID_DISPATCH, work));
    REQUIRE(!roctracer_enable_op_activity_expl(ACTIVITY_DOMAIN_HSA_OPS, HSA_OP_ID_COPY, work));
}

static void finish(void) {
    flush();
    note_losses(0);
}

struct tool stress_tool = {set_running, flush, has_seen, finish, NULL};
