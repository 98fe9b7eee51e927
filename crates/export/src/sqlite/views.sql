-- The views that people query. An id is unique only within one guid, so every join names both. A process's
-- id is its pid and a thread's id is its tid, so neither needs a join.

CREATE VIEW processes AS
SELECT p.nid, n.machine_id, n.system_name, n.hostname, n.release AS system_release,
    n.version AS system_version, p.guid, p.ppid, p.pid, p.init, p.start, p.end, p.fini, p.command,
    json_extract(p.extdata, '$.rank') AS rank, json_extract(p.extdata, '$.clock_shift_ns') AS clock_shift_ns,
    json_extract(p.extdata, '$.clock_shift_error_ns') AS clock_shift_error_ns
FROM rocpd_info_process p
JOIN rocpd_info_node n ON (n.guid, n.id) = (p.guid, p.nid);

CREATE VIEW threads AS
SELECT p.nid, p.machine_id, p.system_name, p.hostname, p.system_release, p.system_version, p.guid, p.ppid,
    p.pid, t.tid, t.start, t.end, t.name
FROM rocpd_info_thread t
JOIN processes p USING (guid);

CREATE VIEW code_objects AS
SELECT id, guid, nid, pid, agent_id AS agent_abs_index, uri, load_base, load_size, load_delta,
    storage_type AS storage_type_str, NULL AS code_object_size,
    CASE storage_type WHEN 'FILE' THEN 1 WHEN 'MEMORY' THEN 2 END AS storage_type,
    NULL AS memory_base, NULL AS memory_size
FROM rocpd_info_code_object;

CREATE VIEW kernel_symbols AS
SELECT id, guid, nid, pid, code_object_id, kernel_name, display_name, kernel_object, kernarg_segment_size,
    kernarg_segment_alignment, group_segment_size, private_segment_size, sgpr_count, arch_vgpr_count,
    accum_vgpr_count, NULL AS kernel_symbol_size, id AS kernel_id, NULL AS kernel_code_entry_byte_offset,
    display_name AS formatted_kernel_name,
    json_extract(extdata, '$.demangled_kernel_name') AS demangled_kernel_name,
    json_extract(extdata, '$.truncated_kernel_name') AS truncated_kernel_name, NULL AS kernel_address
FROM rocpd_info_kernel_symbol;

CREATE VIEW regions AS
SELECT r.id, r.guid, c.string AS category, s.string AS name, r.nid, r.pid, r.tid, r.start, r.end,
    r.end - r.start AS duration, r.event_id, e.stack_id, e.parent_stack_id, e.correlation_id AS corr_id,
    e.extdata, e.call_stack, e.line_info
FROM rocpd_region r
JOIN rocpd_event e ON (e.guid, e.id) = (r.guid, r.event_id)
JOIN rocpd_string c ON (c.guid, c.id) = (e.guid, e.category_id)
JOIN rocpd_string s ON (s.guid, s.id) = (r.guid, r.name_id);

CREATE VIEW region_args AS
SELECT r.id, r.guid, r.nid, r.pid, a.type, a.name, a.value
FROM rocpd_region r
JOIN rocpd_arg a USING (guid, event_id);

CREATE VIEW samples AS
SELECT m.id, m.guid, c.string AS category, coalesce(json_extract(e.extdata, '$.message'), s.string) AS name,
    t.nid, t.pid, t.tid, m.timestamp, m.event_id, e.stack_id, e.parent_stack_id, e.correlation_id AS corr_id,
    e.extdata, e.call_stack, e.line_info
FROM rocpd_sample m
JOIN rocpd_track t ON (t.guid, t.id) = (m.guid, m.track_id)
JOIN rocpd_event e ON (e.guid, e.id) = (m.guid, m.event_id)
JOIN rocpd_string c ON (c.guid, c.id) = (e.guid, e.category_id)
JOIN rocpd_string s ON (s.guid, s.id) = (t.guid, t.name_id);

CREATE VIEW sample_regions AS
SELECT id, guid, category, name, nid, pid, tid, timestamp AS start, timestamp AS "end", 0 AS duration,
    event_id, stack_id, parent_stack_id, corr_id, extdata, call_stack, line_info
FROM samples;

CREATE VIEW regions_and_samples AS
SELECT * FROM regions UNION ALL SELECT * FROM sample_regions;

CREATE VIEW kernels AS
SELECT k.id, k.guid, k.tid, 'KERNEL_DISPATCH' AS category, r.string AS region, y.display_name AS name, k.nid,
    k.pid, a.absolute_index AS agent_abs_index, a.logical_index AS agent_log_index,
    a.type_index AS agent_type_index, a.type AS agent_type, y.code_object_id, k.kernel_id, k.dispatch_id,
    k.stream_id, k.queue_id, q.name AS queue, s.name AS stream, k.start, k.end, k.end - k.start AS duration,
    k.grid_size_x AS grid_x, k.grid_size_y AS grid_y, k.grid_size_z AS grid_z,
    k.workgroup_size_x AS workgroup_x, k.workgroup_size_y AS workgroup_y, k.workgroup_size_z AS workgroup_z,
    k.group_segment_size AS lds_size, k.private_segment_size AS scratch_size,
    y.arch_vgpr_count AS vgpr_count, y.accum_vgpr_count, y.sgpr_count,
    y.group_segment_size AS static_lds_size, y.private_segment_size AS static_scratch_size,
    e.stack_id, e.parent_stack_id, e.correlation_id AS corr_id,
    json_extract(a.extdata, '$.hip_device') AS hip_device, json_extract(k.extdata, '$.error_ns') AS error_ns
FROM rocpd_kernel_dispatch k
JOIN rocpd_event e ON (e.guid, e.id) = (k.guid, k.event_id)
JOIN rocpd_info_kernel_symbol y ON (y.guid, y.id) = (k.guid, k.kernel_id)
LEFT JOIN rocpd_string r ON (r.guid, r.id) = (k.guid, k.region_name_id)
LEFT JOIN rocpd_info_agent a ON (a.guid, a.id) = (k.guid, k.agent_id)
LEFT JOIN rocpd_info_queue q ON (q.guid, q.id) = (k.guid, k.queue_id)
LEFT JOIN rocpd_info_stream s ON (s.guid, s.id) = (k.guid, k.stream_id);

CREATE VIEW events_args AS
SELECT a.event_id, c.string AS category, e.stack_id, e.parent_stack_id, e.correlation_id,
    a.position AS arg_position, a.type AS arg_type, a.name AS arg_name, a.value AS arg_value, e.call_stack,
    e.line_info, a.extdata
FROM rocpd_arg a
JOIN rocpd_event e ON (e.guid, e.id) = (a.guid, a.event_id)
JOIN rocpd_string c ON (c.guid, c.id) = (e.guid, e.category_id);

CREATE VIEW stream_args AS
SELECT a.id AS argument_id, a.event_id, a.position AS arg_position, a.type AS arg_type, a.value AS arg_value,
    s.id AS stream_id, s.nid, s.pid, s.name AS stream_name, s.extdata
FROM rocpd_arg a
JOIN rocpd_info_stream s ON (s.guid, s.id) = (a.guid, json_extract(a.extdata, '$.stream_id'))
WHERE a.name = 'stream';

CREATE VIEW memory_copies AS
SELECT m.id, m.guid, 'MEMORY_COPY' AS category, m.nid, m.pid, m.tid, m.start, m.end,
    m.end - m.start AS duration, n.string AS name, r.string AS region_name, m.stream_id, m.queue_id,
    s.name AS stream_name, NULL AS queue_name, m.size,
    dst.name AS dst_device, dst.absolute_index AS dst_agent_abs_index,
    dst.logical_index AS dst_agent_log_index, dst.type_index AS dst_agent_type_index,
    dst.type AS dst_agent_type, m.dst_address,
    src.name AS src_device, src.absolute_index AS src_agent_abs_index,
    src.logical_index AS src_agent_log_index, src.type_index AS src_agent_type_index,
    src.type AS src_agent_type, m.src_address,
    e.stack_id, e.parent_stack_id, e.correlation_id AS corr_id,
    json_extract(m.extdata, '$.error_ns') AS error_ns
FROM rocpd_memory_copy m
JOIN rocpd_event e ON (e.guid, e.id) = (m.guid, m.event_id)
JOIN rocpd_string n ON (n.guid, n.id) = (m.guid, m.name_id)
LEFT JOIN rocpd_string r ON (r.guid, r.id) = (m.guid, m.region_name_id)
LEFT JOIN rocpd_info_agent dst ON (dst.guid, dst.id) = (m.guid, m.dst_agent_id)
LEFT JOIN rocpd_info_agent src ON (src.guid, src.id) = (m.guid, m.src_agent_id)
LEFT JOIN rocpd_info_stream s ON (s.guid, s.id) = (m.guid, m.stream_id);

CREATE VIEW memory_allocations AS
SELECT m.id, m.guid, c.string AS category, m.nid, m.pid, m.tid, m.start, m.end, m.end - m.start AS duration,
    m.type, m.level, a.name AS agent_name, a.absolute_index AS agent_abs_index,
    a.logical_index AS agent_log_index, a.type_index AS agent_type_index, a.type AS agent_type, m.address,
    m.size, m.queue_id, q.name AS queue_name, m.stream_id, NULL AS stream_name, e.stack_id, e.parent_stack_id,
    e.correlation_id AS corr_id
FROM rocpd_memory_allocate m
JOIN rocpd_event e ON (e.guid, e.id) = (m.guid, m.event_id)
JOIN rocpd_string c ON (c.guid, c.id) = (e.guid, e.category_id)
LEFT JOIN rocpd_info_agent a ON (a.guid, a.id) = (m.guid, m.agent_id)
LEFT JOIN rocpd_info_queue q ON (q.guid, q.id) = (m.guid, m.queue_id);

CREATE VIEW scratch_memory AS
SELECT v.id, v.guid, v.nid, v.pid, v.type AS operation, v.agent_name, v.agent_abs_index, v.agent_log_index,
    v.agent_type_index, v.agent_type, v.queue_id, v.tid, json_extract(m.extdata, '$.flags') AS alloc_flags,
    v.start, v.end, v.size, v.address, v.corr_id AS correlation_id, v.stack_id, v.parent_stack_id, v.corr_id,
    v.category, '{}' AS event_extdata
FROM memory_allocations v
JOIN rocpd_memory_allocate m USING (guid, id)
WHERE v.level = 'SCRATCH'
ORDER BY v.start;

-- A trace has no counters, so these three are empty. They let a script that also reads counters run.

CREATE VIEW pmc_info AS
SELECT id, guid, nid, pid, agent_id AS agent_abs_index, is_constant, is_derived, name, description, block,
    expression
FROM rocpd_info_pmc;

CREATE VIEW pmc_events AS
SELECT v.id, v.guid, v.pmc_id, v.event_id, k.category, k.name, k.nid, k.pid, k.dispatch_id, k.start, k.end,
    k.duration, i.name AS counter_name, v.value AS counter_value
FROM rocpd_pmc_event v
JOIN rocpd_info_pmc i ON (i.guid, i.id) = (v.guid, v.pmc_id)
JOIN rocpd_kernel_dispatch d ON (d.guid, d.event_id) = (v.guid, v.event_id)
JOIN kernels k ON (k.guid, k.id) = (d.guid, d.id);

CREATE VIEW counters_collection AS
SELECT min(v.id) AS id, v.guid, k.dispatch_id, k.kernel_id, v.event_id, k.corr_id AS correlation_id,
    k.stack_id, k.parent_stack_id, k.pid, k.tid, k.agent_abs_index AS agent_id, k.agent_abs_index,
    k.agent_log_index, k.agent_type_index, k.agent_type, k.queue_id, k.grid_x AS grid_size_x,
    k.grid_y AS grid_size_y, k.grid_z AS grid_size_z, k.grid_x * k.grid_y * k.grid_z AS grid_size,
    k.name AS kernel_name, k.region AS kernel_region, k.workgroup_x AS workgroup_size_x,
    k.workgroup_y AS workgroup_size_y, k.workgroup_z AS workgroup_size_z,
    k.workgroup_x * k.workgroup_y * k.workgroup_z AS workgroup_size, k.lds_size AS lds_block_size,
    k.scratch_size, k.vgpr_count, k.accum_vgpr_count, k.sgpr_count, i.name AS counter_name,
    i.symbol AS counter_symbol, i.component, i.description, i.block, i.expression, i.value_type,
    i.id AS counter_id, sum(v.counter_value) AS value, k.start, k.end, i.is_constant, i.is_derived,
    k.duration, k.category, k.nid, '{}' AS extdata, k.code_object_id
FROM pmc_events v
JOIN rocpd_info_pmc i ON (i.guid, i.id) = (v.guid, v.pmc_id)
JOIN kernels k ON (k.guid, k.dispatch_id) = (v.guid, v.dispatch_id)
GROUP BY v.guid, v.event_id, i.id;

-- Summaries. Durations are in microseconds here, except in `busy`.

CREATE VIEW top_kernels AS
SELECT name, count(*) AS total_calls, sum(duration) / 1e3 AS total_duration, avg(duration) / 1e3 AS average,
    1e2 * sum(duration) / sum(sum(duration)) OVER () AS percentage
FROM kernels
GROUP BY name
ORDER BY total_duration DESC;

CREATE VIEW top AS
WITH everything AS (
    SELECT name, duration FROM kernels
    UNION ALL SELECT name, duration FROM memory_copies
    UNION ALL SELECT name, duration FROM regions
)
SELECT name, count(*) AS total_calls, sum(duration) / 1e3 AS total_duration, avg(duration) / 1e3 AS average,
    1e2 * sum(duration) / sum(sum(duration)) OVER () AS percentage
FROM everything
GROUP BY name
ORDER BY total_duration DESC;

CREATE VIEW busy AS
WITH work AS (
    SELECT guid, agent_id, start, "end" FROM rocpd_kernel_dispatch
    UNION ALL SELECT guid, dst_agent_id, start, "end" FROM rocpd_memory_copy
), by_agent AS (
    SELECT guid, agent_id, sum("end" - start) AS used,
        max(max("end")) OVER () - min(min(start)) OVER () AS elapsed
    FROM work
    GROUP BY guid, agent_id
)
SELECT b.agent_id, a.type, b.used AS GpuTime, b.elapsed AS WallTime, 1.0 * b.used / b.elapsed AS Busy
FROM by_agent b
JOIN rocpd_info_agent a ON (a.guid, a.id) = (b.guid, b.agent_id);
