"""What the readers must find in the exports of the captures that `fixtures.rs` makes.

usage: checks.py CHECK OUT
"""

import statistics
import sys
from pathlib import Path

import readers
from readers import Kernel, read_csv

NAMES = [
    'say "hi", twice',
    "two\nlines",
    "=cmd()|' /C calc'!A0",
    "<img src=x onerror=a()>",
    "bad\\xff\\xfe",
    "42",
]
SCALE = "void ns::scale<3>(float*)"
SHIFT = 1_000_000
NOTES = {
    "untraced_dispatches": 3,
    "untraced_queues": 1,
    "unfinished_calls": 1,
    "unfinished_dispatches": 2,
    "untimed_dispatches": 1,
    "abrupt_end": 1,
    "left_out": 1,
    "damage": 1,
}
INCOMPLETE = [
    ("hipDeviceSynchronize", "unfinished"),
    ("never closed", "unfinished"),
    ("stuck", "unfinished"),
    ("stuck", "unfinished"),
    ("stuck", "untimed"),
]


def as_in_csv(name):
    return "'" + name if name.startswith("=") else name


def check_kernels(found, spell=str):
    expected = [
        Kernel(SCALE, 2, 0, 1, 1, 7, 1200, 1500, 11),
        Kernel(SCALE, 2, 0, 1, 1, 7, 1497, 1600, 12),
        Kernel(SCALE, 2, 0, 1, 1, 7, 1700, 1900, 13),
        Kernel(SCALE, 3, 1, 0, 2, 8, 1250, 1300, 14),
        Kernel(SCALE, 2, 0, 1, 0, 1, SHIFT + 500, SHIFT + 600, 15),
    ]
    expected += [
        Kernel(spell(name), 2, 0, 1, 1, 7, 5000 + 10 * at, 5005 + 10 * at, 1)
        for at, name in enumerate(NAMES)
    ]
    found = sorted(found)
    assert found == sorted(expected), found


def csv(out):
    check_kernels(readers.csv_kernels(out), as_in_csv)

    def table(name, process="a/10"):
        return read_csv(out / f"{process}_{name}.csv")

    def lines(name):
        return (out / f"a/10_{name}.csv").read_text().splitlines()

    assert lines("kernel_trace")[:2] == [
        (
            '"Kind","Agent_Id","Queue_Id","Stream_Id","Thread_Id","Dispatch_Id","Kernel_Id","Kernel_Name",'
            '"Correlation_Id","Start_Timestamp","End_Timestamp","LDS_Block_Size","Scratch_Size","VGPR_Count",'
            '"Accum_VGPR_Count","SGPR_Count","Workgroup_Size_X","Workgroup_Size_Y","Workgroup_Size_Z",'
            '"Grid_Size_X","Grid_Size_Y","Grid_Size_Z"'
        ),
        f'"KERNEL_DISPATCH","Agent 1",7,1,10,1,1,"{SCALE}",3,1200,1500,1024,16,32,4,24,64,2,1,256,4,3',
    ]
    assert (
        lines("hip_api_trace")[1]
        == '"HIP_RUNTIME_API_EXT","hipGraphLaunch",10,10,3,1100,1150'
    )
    assert lines("hsa_api_trace")[1:] == [
        '"HSA_CORE_API","hsa_signal_create",10,10,4,1100,1110'
    ]
    assert lines("memory_copy_trace")[1:] == [
        '"MEMORY_COPY","MEMORY_COPY_HOST_TO_DEVICE",1,"Agent 0","Agent 1",7,2200,2300'
    ]
    assert lines("memory_allocation_trace")[1:] == [
        '"MEMORY_ALLOCATION","MEMORY_ALLOCATION_ALLOCATE","Agent 1",4096,"0x00007f0000001000",8,2400,2410',
        '"MEMORY_ALLOCATION","MEMORY_ALLOCATION_FREE","",0,"0x00007f0000001000",9,2420,2430',
    ]
    assert lines("scratch_memory_trace")[1:] == [
        '"SCRATCH_MEMORY","SCRATCH_MEMORY_ALLOC","Agent 1",7,10,1,2500,2510,8192'
    ]
    assert list(table("marker_api_trace").Function)[-6:] == list(map(as_in_csv, NAMES))
    agents = table("agent_info")
    assert (
        agents.shape == (3, 53)
        and list(agents.Cu_Count[1:]) == [104, 104]
        and agents.Grid_Max_Dim_X[1] == 9
    )
    assert not list(out.glob("*/*rccl*"))

    top, durations = table("kernel_stats").iloc[0], [300, 103, 200, 50]
    assert list(top[["Name", "Calls", "TotalDurationNs", "MinNs", "MaxNs"]]) == [
        SCALE,
        4,
        653,
        50,
        300,
    ]
    assert (
        top.AverageNs == 163.25 and abs(top.StdDev - statistics.stdev(durations)) < 1e-5
    )
    assert abs(top.Percentage - 100 * 653 / 683) < 1e-5
    domains = table("domain_stats").set_index("Name")
    assert (
        domains.TotalDurationNs.is_monotonic_decreasing
        and domains.Calls["KERNEL_DISPATCH"] == 10
    )

    assert (
        sorted(zip(table("incomplete", "b/10").Name, table("incomplete", "b/10").State))
        == INCOMPLETE
    )
    assert dict(zip(table("notes", "b/10").Kind, table("notes", "b/10").Count)) == NOTES
    assert list(
        table("process_info", "b/10").iloc[0][
            ["Host", "Rank", "Clock_Shift_Ns", "Clock_Shift_Error_Ns"]
        ]
    ) == ["b", 1, SHIFT, 2]


def json(out):
    check_kernels(readers.json_kernels(out))
    first, second = readers.json_processes(out)
    keys = "metadata agents counters strings code_objects kernel_symbols host_functions summary"
    assert list(first) == [*keys.split(), "callback_records", "buffer_records"]
    records, kinds = first["buffer_records"], first["strings"]["buffer_records"]
    keys = "kernel_dispatch hip_api hsa_api marker_api rccl_api memory_copy memory_allocation scratch_memory"
    keys += " rocdecode_api rocjpeg_api pc_sample_host_trap pc_sample_stochastic"
    assert list(records) == keys.split()
    firsts = [
        (kinds[it[0]["kind"]], it[0]["operation"]) for it in records.values() if it
    ]
    assert [
        (kind["kind"], kind["operations"][operation]) for kind, operation in firsts
    ] == [
        ("KERNEL_DISPATCH", "KERNEL_DISPATCH_COMPLETE"),
        ("HIP_RUNTIME_API_EXT", "hipGraphLaunch"),
        ("HSA_CORE_API", "hsa_signal_create"),
        ("MARKER_CORE_RANGE_API", "roctxThreadRangeA"),
        ("MEMORY_COPY", "MEMORY_COPY_HOST_TO_DEVICE"),
        ("MEMORY_ALLOCATION", "MEMORY_ALLOCATION_ALLOCATE"),
        ("SCRATCH_MEMORY", "SCRATCH_MEMORY_ALLOC"),
    ]
    assert records["kernel_dispatch"][0]["dispatch_info"]["grid_size"] == {
        "x": 256,
        "y": 4,
        "z": 3,
    }
    assert (
        records["memory_copy"][0]["bytes"],
        records["memory_copy"][0]["error_ns"],
    ) == (4096, 21)
    assert (
        first["code_objects"][first["kernel_symbols"][1]["code_object_id"]]["uri"]
        == "file:///app"
    )
    messages = {it["key"]: it["value"] for it in first["strings"]["marker_api"]}
    assert [messages[it["correlation_id"]["internal"]] for it in records["marker_api"]][
        -6:
    ] == NAMES
    summary = {it["domain"]: it["stats"] for it in first["summary"]}["KERNEL_DISPATCH"]
    assert (
        summary["count"],
        summary["operations"][0]["key"],
        summary["operations"][0]["value"]["sum"],
    ) == (
        10,
        SCALE,
        653,
    )
    own = second["metadata"]["wavetap"]
    assert sorted((it["kind"], it["count"]) for it in own["notes"]) == sorted(
        NOTES.items()
    )
    assert sorted((it["name"], it["state"]) for it in own["incomplete"]) == INCOMPLETE
    assert (
        second["metadata"]["node"]["hostname"],
        own["rank"],
        own["clock_shift_ns"],
        own["clock_shift_error_ns"],
    ) == ("b", 1, SHIFT, 2)


def sqlite(out):
    check_kernels(readers.sqlite_kernels(out))
    db = readers.database(out)

    def rows(query):
        return db.execute(query).fetchall()

    assert (
        rows("PRAGMA integrity_check") == [("ok",)]
        and rows("PRAGMA foreign_key_check") == []
    )
    views = "processes threads code_objects kernel_symbols regions region_args samples sample_regions kernels"
    views += " regions_and_samples events_args stream_args memory_copies memory_allocations scratch_memory"
    views += " pmc_info pmc_events counters_collection top_kernels busy top"
    empty = {view for view in views.split() if not rows(f"SELECT * FROM {view}")}
    assert empty == {
        "region_args",
        "events_args",
        "stream_args",
        "pmc_info",
        "pmc_events",
        "counters_collection",
    }
    assert rows("SELECT value FROM rocpd_metadata WHERE tag = 'schema_version'") == [
        ("3",),
        ("3",),
    ]
    for (suffix,) in rows("SELECT value FROM rocpd_metadata WHERE tag = 'uuid'"):
        assert rows(f"SELECT count(*) FROM rocpd_info_process{suffix}") == [(1,)]
    assert rows("SELECT clock_shift_error_ns FROM processes ORDER BY 1") == [(0,), (2,)]
    assert rows("SELECT hostname, pid, rank, clock_shift_ns FROM processes") == [
        ("a", 10, 0, 0),
        ("b", 10, 1, SHIFT),
    ]
    name, *figures = rows("SELECT * FROM top_kernels")[0]
    assert (name, [round(it, 4) for it in figures]) == (
        SCALE,
        [5, 0.753, 0.1506, 96.1686],
    )
    launches = "SELECT r.name, k.region FROM kernels k JOIN regions r USING (guid, stack_id) ORDER BY k.start"
    assert rows(launches)[:4] == [("hipGraphLaunch", "inner")] * 3 + [
        ("hipLaunchKernel", "outer")
    ]
    assert rows(
        "SELECT name, size, src_agent_type, dst_agent_type, error_ns FROM memory_copies"
    ) == [("MEMORY_COPY_HOST_TO_DEVICE", 4096, "CPU", "GPU", 21)]
    assert rows("SELECT operation, size, alloc_flags FROM scratch_memory") == [
        ("ALLOC", 8192, 1)
    ]
    assert rows("SELECT name FROM samples ORDER BY timestamp") == [
        (name,) for name in NAMES
    ]
    assert sorted(rows("SELECT name, state FROM wavetap_incomplete")) == INCOMPLETE
    assert dict(rows("SELECT kind, count FROM wavetap_notes")) == NOTES


def parquet(out):
    check_kernels(readers.parquet_kernels(out))
    db = readers.parquet(out)

    def rows(query):
        return db.execute(query).fetchall()

    assert rows(
        "SELECT host, rank, count(*) FROM kernels GROUP BY ALL ORDER BY ALL"
    ) == [("a", 0, 10), ("b", 1, 4)]
    assert rows("SELECT name FROM markers WHERE kind = 'mark' ORDER BY start_ns") == [
        (name,) for name in NAMES
    ]
    assert rows(
        "SELECT grid_z, workgroup_y, lds_bytes, scratch_bytes, sgprs, marker FROM kernels"
    )[0] == ((3, 2, 640, 16, 24, "inner"))
    assert rows(
        "SELECT source_agent, destination_agent, bytes, error_ns FROM copies"
    ) == [(0, 2, 4096, 21)]
    assert rows(
        "SELECT bytes, direction, host_memory FROM calls WHERE name = 'hipMemcpyAsync'"
    ) == [(4096, "MEMORY_COPY_HOST_TO_DEVICE", "pinned")]
    assert rows("SELECT bytes FROM allocations ORDER BY start_ns") == [
        (4096,),
        (0,),
        (8192,),
    ]
    ends = " UNION ALL ".join(
        f"SELECT name, state FROM {it} WHERE end_ns IS NULL"
        for it in ["kernels", "calls", "markers"]
    )
    assert sorted(rows(ends)) == INCOMPLETE
    assert rows(
        "SELECT DISTINCT start_ns, enqueue_ns > 0 FROM kernels WHERE name = 'stuck'"
    ) == [(None, True)]
    assert dict(rows("SELECT kind, count FROM notes")) == NOTES
    assert rows("SELECT clock_shift_error_ns FROM processes ORDER BY 1") == [(0,), (2,)]
    assert rows("SELECT host, clock_shift_ns FROM processes ORDER BY ALL") == [
        ("a", 0),
        ("b", SHIFT),
    ]


def perfetto(out):
    check_kernels(readers.perfetto_kernels(out))
    slices = readers.perfetto(out)

    def of(*categories):
        return [it for it in slices if it.category in categories]

    def outline(slices):
        return [
            (it.name, it.start, it.end, it.parent and it.parent.name) for it in slices
        ]

    assert outline(it for it in slices if it.track == "main" and it.start < 3000) == [
        ("outer", 1000, 2000, None),
        ("inner", 1100, 1160, "outer"),
        ("hipGraphLaunch", 1100, 1150, "inner"),
        ("hsa_signal_create", 1100, 1110, "hipGraphLaunch"),
        ("hipLaunchKernel", 1160, 1170, "outer"),
        ("hipMemcpyAsync", 2000, 2100, None),
    ]
    assert [
        (it.start, it.cause.name)
        for it in of("kernel_dispatch", "memory_copy")
        if it.cause
    ] == [
        (1200, "hipGraphLaunch"),
        (1250, "hipGraphLaunch"),
        (1497, "hipGraphLaunch"),
        (1700, "hipLaunchKernel"),
        (2200, "hipMemcpyAsync"),
    ]
    assert [
        it.track for it in of("kernel_dispatch") if it.start in (1200, 1497, 1700)
    ] == [
        "Stream 1: compute",
        "Stream 1: compute (overlap 1)",
        "Stream 1: compute",
    ]
    assert outline(of("gpu_marker")) == [
        ("outer", 1200, 1900, None),
        ("inner", 1200, 1600, "outer"),
        ("outer", 1250, 1300, None),
        ("inner", 1250, 1300, "outer"),
    ]
    assert outline(it for it in slices if it.name in ("free", "crossing")) == [
        ("free", 1900, 2050, None),
        ("crossing", 2050, 2150, None),
    ]
    assert [it.name for it in of("marker_api") if it.end is None] == NAMES
    assert len(of("memory_allocation", "scratch_memory")) == 3
    assert (
        sorted((it.name, it.args["state"]) for it in slices if "state" in it.args)
        == INCOMPLETE
    )
    notes = {it.args["kind"]: it for it in of("note")}
    assert f"shifted by {SHIFT} ± 2 ns" in notes.pop("clock_shift").name
    assert {kind: it.args["count"] for kind, it in notes.items()} == NOTES


def long_run(out):
    (kernel,) = [it for it in readers.perfetto(out) if it.category == "kernel_dispatch"]
    assert (kernel.cause.name, kernel.cause.parent.name) == (
        "launch",
        "hipLaunchKernel",
    )


def many_rows(out):
    expected = (110_000, sum(range(110_000)))
    query = "SELECT count(*), sum(start_ns) FROM kernels WHERE name = 'k'"
    assert readers.parquet(out).execute(query).fetchone() == expected
    (process,) = readers.json_processes(out)
    starts = [
        it["start_timestamp"] for it in process["buffer_records"]["kernel_dispatch"]
    ]
    assert (len(starts), sum(starts)) == expected


def stacks(out):
    frames = [(2, 0, "app", 0x234), (2, 1, None, 0x9000)]
    origin = ("01234567-89ab-cdef-0011-223344556677", "9.8.7")
    notes = [("not_traced", "these were not traced: copies, markers")]

    def table(name):
        return read_csv(out / f"a/10_{name}.csv")

    rows = table("call_stacks").merge(table("stack_frames")).fillna("").itertuples()
    assert frames == [
        (it.Correlation_Id, it.Depth, it.Module or None, int(it.Address, 16))
        for it in rows
    ]
    assert (
        tuple(table("process_info").iloc[0][["Boot_Id", "Recorder_Version"]]) == origin
    )
    assert list(zip(table("notes").Kind, table("notes").Description)) == notes

    (process,) = readers.json_processes(out)
    own = process["metadata"]["wavetap"]
    assert frames == [
        (call["correlation_id"]["internal"], it["depth"], it["module"], it["address"])
        for call in process["buffer_records"]["hip_api"]
        for it in own["stack_frames"]
        if it["call_stack_id"] == call.get("call_stack_id")
    ]
    assert (own["boot_id"], own["recorder_version"]) == origin
    assert [(it["kind"], it["description"]) for it in own["notes"]] == notes

    for db, queries in [
        (
            readers.database(out),
            [
                (
                    "stack_id, depth, module, address FROM regions JOIN wavetap_call_stacks USING (guid, stack_id)"
                    " JOIN wavetap_stack_frames USING (guid, call_stack_id) ORDER BY depth"
                ),
                (
                    "json_extract(extdata, '$.boot_id'), json_extract(extdata, '$.recorder_version')"
                    " FROM rocpd_info_process"
                ),
                "kind, description FROM wavetap_notes",
            ],
        ),
        (
            readers.parquet(out),
            [
                (
                    "correlation_id, depth, module, address FROM calls"
                    " JOIN stack_frames USING (process, call_stack_id) ORDER BY depth"
                ),
                "boot_id, recorder_version FROM processes",
                "kind, description FROM notes",
            ],
        ),
    ]:
        found = [db.execute(f"SELECT {query}").fetchall() for query in queries]
        assert found == [frames, [origin], notes], found

    slices = readers.perfetto(out)
    texts = [it.args.get("stack") for it in slices if it.category == "hip_api"]
    assert texts == [None, "?? (app+0x234)\n?? (0x9000)"], texts
    assert [
        (it.args["kind"], it.name) for it in slices if it.category == "note"
    ] == notes


def many_processes(out):
    db = readers.database(out)
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    durations = db.execute("SELECT end - start FROM rocpd_kernel_dispatch ORDER BY 1")
    assert [it for (it,) in durations] == list(range(1, 41))


def nothing(out):
    assert all(not list(read(out)) for read in readers.KERNELS.values())


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
