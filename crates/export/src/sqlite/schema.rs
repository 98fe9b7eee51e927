//! The tables of rocpd's schema version 3. Each process has a set of its own, whose names end in its
//! UUID, and a view of the plain name unites them.

use std::fmt::Write;

/// A table's name and its columns after `id` and `guid`. A column is an integer unless it says otherwise;
/// `>name` makes it refer to that table, and `json` is an object that is empty by default.
type Table = (&'static str, &'static str);

const OWNER: &str = "nid>info_node, pid>info_process";

const TABLES: [Table; 19] = [
    ("string", "string TEXT NOT NULL UNIQUE"),
    (
        "info_node",
        "hash, machine_id TEXT, system_name TEXT, hostname TEXT, release TEXT, version TEXT, \
         hardware_name TEXT, domain_name TEXT",
    ),
    (
        "info_process",
        "nid>info_node, ppid, pid, init, fini, start, end, command TEXT, environment json, extdata json",
    ),
    ("info_thread", "nid>info_node, ppid, pid>info_process, tid, name TEXT, start, end, extdata json"),
    (
        "info_agent",
        "OWNER, type TEXT, absolute_index, logical_index, type_index, uuid, name TEXT, model_name TEXT, \
         vendor_name TEXT, product_name TEXT, user_name TEXT, extdata json",
    ),
    ("info_queue", "OWNER, name TEXT, extdata json"),
    ("info_stream", "OWNER, name TEXT, extdata json"),
    (
        "info_pmc",
        "OWNER, agent_id>info_agent, target_arch TEXT, event_code, instance_id, name TEXT, symbol TEXT, \
         description TEXT, long_description TEXT, component TEXT, units TEXT, value_type TEXT, block TEXT, \
         expression TEXT, is_constant, is_derived, extdata json",
    ),
    (
        "info_code_object",
        "OWNER, agent_id>info_agent, uri TEXT, load_base, load_size, load_delta, storage_type TEXT, \
         extdata json",
    ),
    (
        "info_kernel_symbol",
        "OWNER, code_object_id>info_code_object, kernel_name TEXT, display_name TEXT, kernel_object, \
         kernarg_segment_size, kernarg_segment_alignment, group_segment_size, private_segment_size, \
         sgpr_count, arch_vgpr_count, accum_vgpr_count, extdata json",
    ),
    ("track", "OWNER, tid>info_thread, name_id>string, extdata json"),
    (
        "event",
        "category_id>string, stack_id, parent_stack_id, correlation_id, call_stack json, line_info json, \
         extdata json",
    ),
    ("arg", "event_id>event, position, type TEXT, name TEXT, value TEXT, extdata json"),
    ("pmc_event", "event_id>event, pmc_id>info_pmc, value REAL, extdata json"),
    ("region", "OWNER, tid>info_thread, start, end, name_id>string, event_id>event, extdata json"),
    ("sample", "track_id>track, timestamp, event_id>event, extdata json"),
    (
        "kernel_dispatch",
        "OWNER, tid>info_thread, agent_id>info_agent, kernel_id>info_kernel_symbol, dispatch_id, \
         queue_id>info_queue, stream_id>info_stream, start, end, private_segment_size, group_segment_size, \
         workgroup_size_x, workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z, \
         region_name_id>string, event_id>event, extdata json",
    ),
    (
        "memory_copy",
        "OWNER, tid>info_thread, start, end, name_id>string, dst_agent_id>info_agent, dst_address, \
         src_agent_id>info_agent, src_address, size, queue_id>info_queue, stream_id>info_stream, \
         region_name_id>string, event_id>event, extdata json",
    ),
    (
        "memory_allocate",
        "OWNER, tid>info_thread, agent_id>info_agent, type TEXT, level TEXT, start, end, address, size, \
         queue_id>info_queue, stream_id>info_stream, event_id>event, extdata json",
    ),
];

/// What rocpd has no place for, once for all processes.
pub const OWN_TABLES: &str = "
    CREATE TABLE wavetap_incomplete (
        guid TEXT, pid INTEGER, tid INTEGER, category TEXT, name TEXT, state TEXT, stack_id INTEGER,
        since INTEGER, agent_abs_index INTEGER, queue_id INTEGER, stream_id INTEGER);
    CREATE TABLE wavetap_notes (guid TEXT, pid INTEGER, kind TEXT, count INTEGER, description TEXT);
    CREATE TABLE wavetap_call_stacks (guid TEXT, pid INTEGER, stack_id INTEGER, call_stack_id INTEGER);
    CREATE TABLE wavetap_stack_frames (
        guid TEXT, pid INTEGER, call_stack_id INTEGER, depth INTEGER, function TEXT, file TEXT, line INTEGER,
        module TEXT, address INTEGER);";

pub fn suffix(guid: &str) -> String {
    format!("_{}", guid.replace('-', "_"))
}

pub fn tables(guid: &str) -> String {
    let suffix = suffix(guid);
    let mut sql = format!(
        "CREATE TABLE rocpd_metadata{suffix} (id INTEGER PRIMARY KEY, tag TEXT NOT NULL, value TEXT NOT NULL);
         INSERT INTO rocpd_metadata{suffix} (tag, value)
             VALUES ('schema_version', '3'), ('uuid', '{suffix}'), ('guid', '{guid}');"
    );
    for (name, columns) in TABLES {
        let columns: Vec<_> =
            columns.replace("OWNER", OWNER).split(", ").map(|text| column(text, &suffix)).collect();
        let _ = write!(
            sql,
            "CREATE TABLE rocpd_{name}{suffix} (id INTEGER PRIMARY KEY, guid TEXT NOT NULL DEFAULT '{guid}', {});",
            columns.join(", ")
        );
    }
    sql
}

fn column(text: &str, suffix: &str) -> String {
    match (text.split_once('>'), text.split_once(' ')) {
        (Some((name, table)), _) => format!("\"{name}\" INTEGER REFERENCES rocpd_{table}{suffix} (id)"),
        (_, Some((name, "json"))) => format!("\"{name}\" TEXT NOT NULL DEFAULT '{{}}'"),
        (_, Some((name, kind))) => format!("\"{name}\" {kind}"),
        (None, None) => format!("\"{text}\" INTEGER"),
    }
}

/// The views over the tables of these processes, of which there is at least one.
pub fn views(guids: &[String]) -> String {
    let mut sql = String::new();
    for name in TABLES.iter().map(|table| table.0).chain(["metadata"]) {
        let terms = guids.iter().map(|guid| format!("SELECT * FROM rocpd_{name}{}", suffix(guid)));
        let _ = write!(sql, "CREATE VIEW rocpd_{name} AS {};", union(terms.collect()));
    }
    sql + include_str!("views.sql")
}

fn union(mut terms: Vec<String>) -> String {
    // SQLite allows 500 terms in one compound query.
    const MOST_TERMS: usize = 400;
    while terms.len() > MOST_TERMS {
        let group = |terms: &[String]| format!("SELECT * FROM ({})", terms.join(" UNION ALL "));
        terms = terms.chunks(MOST_TERMS).map(group).collect();
    }
    terms.join(" UNION ALL ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_view_unites_more_processes_than_one_query_may() {
        let all = super::union((1..=1000).map(|number| format!("SELECT {number} AS n")).collect());
        let db = rusqlite::Connection::open_in_memory().unwrap();
        assert_eq!(db.query_row(&format!("SELECT sum(n) FROM ({all})"), [], |row| row.get(0)), Ok(500_500));
    }
}
