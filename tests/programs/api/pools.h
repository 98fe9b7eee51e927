/* Memory of an HSA program's agents. */
#pragma once
#include "tracer/hsa_program.h"

static inline hsa_status_t pick_pool(hsa_amd_memory_pool_t pool, void *picked) {
    hsa_amd_segment_t segment;
    bool allocates;
    HSA(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
    HSA(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, &allocates));
    *(hsa_amd_memory_pool_t *)picked = pool;
    return segment == HSA_AMD_SEGMENT_GLOBAL && allocates ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static inline hsa_amd_memory_pool_t pool_of(hsa_agent_t agent) {
    hsa_amd_memory_pool_t pool;
    REQUIRE(hsa_amd_agent_iterate_memory_pools(agent, pick_pool, &pool) == HSA_STATUS_INFO_BREAK);
    return pool;
}

/* Every GPU can reach it. */
static inline void *shared_memory(hsa_agent_t owner, size_t bytes) {
    void *memory;
    hsa_agent_t agents[COUNT(gpus)];
    for (int i = 0; i < gpu_count; i++) agents[i] = gpus[i].agent;
    HSA(hsa_amd_memory_pool_allocate(pool_of(owner), bytes, 0, &memory));
    HSA(hsa_amd_agents_allow_access(gpu_count, agents, NULL, memory));
    return memory;
}
