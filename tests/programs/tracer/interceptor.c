/* Another tool, which makes every queue one of the runtime's intercept queues and passes each packet on. */
#include "events.h"

#include <hsa/hsa.h>

typedef void (*packet_writer)(const void *packets, uint64_t count);
typedef void (*packet_handler)(const void *packets, uint64_t count, uint64_t index, void *data, packet_writer);

struct table {
    uint32_t major, bytes, step, unused;
    void *slots[];
};

static __typeof__(hsa_queue_create) *intercept_create;
static hsa_status_t (*intercept_register)(hsa_queue_t *, packet_handler, void *data);

static void pass_on(const void *packets, uint64_t count, uint64_t index, void *data, packet_writer write) {
    (void)index, (void)data;
    note("intercepted count=%lu", count);
    write(packets, count);
}

static hsa_status_t create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                           void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
                           uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t **queue) {
    hsa_status_t status = intercept_create(agent, size, type, on_error, data, private_bytes, group_bytes, queue);
    return status ? status : intercept_register(*queue, pass_on, NULL);
}

_Bool OnLoad(struct table *root, uint64_t version, uint64_t failed_count, const char *const *failed) {
    (void)version, (void)failed_count, (void)failed;
    struct table *core = root->slots[0], *extensions = root->slots[1];
    /* ROCm 5.6 put two functions before these. */
    int first = extensions->bytes < sizeof *root + 55 * sizeof(void *) ? 35 : 37;
    intercept_create = extensions->slots[first];
    intercept_register = extensions->slots[first + 1];
    core->slots[7] = create;
    return 1;
}
