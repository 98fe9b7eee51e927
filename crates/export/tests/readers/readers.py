"""Reads each export with its real reader. Run, it prints every format's kernels as lines of text.

usage: readers.py OUT
"""

import json
import re
import sqlite3
import sys
from collections import defaultdict, namedtuple
from pathlib import Path
from types import SimpleNamespace

Kernel = namedtuple("Kernel", "name node gpu hip_device stream queue start end error")


def read_csv(path):
    import pandas

    return pandas.read_csv(path, keep_default_na=False, na_values=[""])


def csv_kernels(out):
    for path in out.glob("*/*_kernel_trace.csv"):

        def beside(name, path=path):
            return read_csv(str(path).replace("kernel_trace", name))

        agents = beside("agent_info")
        gpus = list(agents[agents.Agent_Type == "GPU"].Node_Id)
        rows = read_csv(path).merge(beside("device_info"), on="Agent_Id")
        for it in rows.merge(
            beside("error_bounds"), on=["Dispatch_Id", "Start_Timestamp"]
        ).itertuples():
            place = (
                it.Node_Id,
                gpus.index(it.Node_Id),
                int(it.Hip_Device),
                it.Stream_Id,
                it.Queue_Id,
            )
            yield Kernel(
                it.Kernel_Name,
                *place,
                it.Start_Timestamp,
                it.End_Timestamp,
                it.Error_Ns,
            )


def json_processes(out):
    paths = sorted(out.glob("**/*results.json"))
    return [
        process
        for path in paths
        for process in json.loads(path.read_text())["rocprofiler-sdk-tool"]
    ]


def json_kernels(out):
    for process in json_processes(out):
        agents = {agent["id"]["handle"]: agent for agent in process["agents"]}
        for it in process["buffer_records"]["kernel_dispatch"]:
            info = it["dispatch_info"]
            name = process["kernel_symbols"][info["kernel_id"]]["formatted_kernel_name"]
            agent = [
                agents[info["agent_id"]["handle"]][key]
                for key in ["node_id", "gpu_index", "hip_device"]
            ]
            times = it["start_timestamp"], it["end_timestamp"], it["error_ns"]
            yield Kernel(
                name,
                *agent,
                it["stream_id"]["handle"],
                info["queue_id"]["handle"],
                *times,
            )


def database(out):
    return sqlite3.connect(f"file:{out}/results.db?mode=ro", uri=True)


def sqlite_kernels(out):
    columns = "name, agent_abs_index, agent_type_index, hip_device, stream_id, queue_id, start, end, error_ns"
    return [
        Kernel(*row) for row in database(out).execute(f"SELECT {columns} FROM kernels")
    ]


def parquet(out):
    import duckdb

    db = duckdb.connect()
    for table in out.iterdir():
        if any(table.glob("*/*/*.parquet")):
            db.execute(
                f"CREATE VIEW {table.name} AS FROM read_parquet('{table}/*/*/*.parquet')"
            )
    return db


def parquet_kernels(out):
    query = """SELECT k.name, agent, type_index, k.hip_device, stream, queue, start_ns, end_ns, error_ns
               FROM kernels k JOIN agents USING (process, agent) WHERE state = 'complete'"""
    return [Kernel(*row) for row in parquet(out).execute(query).fetchall()]


def perfetto(out):
    """The slices, built as Perfetto builds them: sorted by time, each end closing its track's last begin.

    Fails on an unknown field, name or track, a slice without an end, or an arrow that lacks either end.
    A slice's `cause` is the slice that its arrow comes from.
    """
    from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

    data = (out / "results.pftrace").read_bytes()
    trace = Trace.FromString(data)
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == len(data)
    assert trace.packet[0].sequence_flags & 1

    tracks, events, interned = {}, [], defaultdict(dict)
    for packet in trace.packet:
        assert packet.trusted_packet_sequence_id == 1
        for table, entries in packet.interned_data.ListFields():
            for entry in entries:
                assert entry.iid and entry.iid not in interned[table.name]
                is_value = table.name == "debug_annotation_string_values"
                text = entry.str.decode() if is_value else entry.name
                interned[table.name][entry.iid] = text
        if packet.HasField("track_descriptor"):
            track = packet.track_descriptor
            assert track.uuid not in tracks
            assert not track.parent_uuid or track.parent_uuid in tracks
            tracks[track.uuid] = track
        elif packet.HasField("track_event"):
            event = packet.track_event
            assert event.track_uuid in tracks
            assert (
                event.type == TrackEvent.TYPE_SLICE_END
                or event.name_iid in interned["event_names"]
            )
            events.append((packet.timestamp, event))
    for kind, key in [("process", "pid"), ("thread", "tid")]:
        ids = [
            getattr(getattr(track, kind), key)
            for track in tracks.values()
            if track.HasField(kind)
        ]
        assert len(ids) == len(set(ids))

    values = interned["debug_annotation_string_values"]
    slices, stacks, arrows = [], defaultdict(list), {}
    for time, event in sorted(events, key=lambda pair: pair[0]):
        stack, track = stacks[event.track_uuid], tracks[event.track_uuid]
        if event.type == TrackEvent.TYPE_SLICE_END:
            stack.pop().end = time
            continue
        keys = interned["debug_annotation_names"]
        it = SimpleNamespace(
            name=interned["event_names"][event.name_iid],
            category=interned["event_categories"][event.category_iids[0]],
            start=time,
            end=None,
            track=track.name or track.thread.thread_name,
            group=tracks[track.parent_uuid].name if track.parent_uuid else None,
            parent=stack[-1] if stack else None,
            args={
                keys[a.name_iid]: values[a.string_value_iid]
                if a.string_value_iid
                else getattr(a, a.WhichOneof("value"))
                for a in event.debug_annotations
            },
            cause=None,
        )
        for flow in event.terminating_flow_ids:
            it.cause = arrows.pop(flow)
        for flow in event.flow_ids:
            assert arrows.setdefault(flow, it) is it
        if event.type == TrackEvent.TYPE_SLICE_BEGIN:
            stack.append(it)
        slices.append(it)
    assert not arrows and not any(stacks.values())
    return slices


def perfetto_kernels(out):
    slices = perfetto(out)
    queues = {
        (it.args["dispatch_id"], it.start, it.end): it
        for it in slices
        if it.category == "queue"
    }
    for it in slices:
        if it.category == "kernel_dispatch" and "state" not in it.args:
            twin = queues.pop((it.args["dispatch_id"], it.start, it.end))
            assert (
                it.parent is None
                and twin.parent is None
                and (twin.name, twin.group) == (it.name, it.group)
            )
            gpu, node, device = map(
                int,
                re.match(
                    r"GPU (\d+) \(node (\d+), HIP device (\d+)\)", it.group
                ).groups(),
            )
            stream, queue = (
                int(re.match(rf"{word} (\d+)", on.track)[1])
                for word, on in [("Stream", it), ("Queue", twin)]
            )
            yield Kernel(
                it.name,
                node,
                gpu,
                device,
                stream,
                queue,
                it.start,
                it.end,
                it.args["error_ns"],
            )
    assert not queues


KERNELS = {
    "csv": csv_kernels,
    "json": json_kernels,
    "perfetto": perfetto_kernels,
    "sqlite": sqlite_kernels,
    "parquet": parquet_kernels,
}

if __name__ == "__main__":
    for format_name, read in KERNELS.items():
        for kernel in sorted(read(Path(sys.argv[1]))):
            print(format_name, *kernel, sep="\t")
