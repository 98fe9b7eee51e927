//! The tables of RCCL, rocDecode and rocJPEG, from a stand-in that registers them.

use wavetap_tests::{Program, Run, Runtime, stage};

use super::log::*;

const KINDS: [&str; 3] = ["RCCL_API", "ROCDECODE_API", "ROCJPEG_API"];

fn libraries(length: &str, options: &str) -> Trace {
    let program = Program::new("api/libraries.c").link(stage().lib("librocprofiler-register.so"));
    logged(Run::on_host(program.build(Runtime::Rocm5_2)).arg(length), options)
}

#[test]
fn tables_shorter_than_we_know_are_traced_and_not_overrun() {
    let trace = libraries("short", &both(&KINDS));
    let calls = Told::new(&trace, "first").calls(&KINDS);
    assert_are_the_programs(&trace, &calls);
    assert_eq!(texts(calls.iter().map(|call| call.record), "kind"), KINDS);
    assert_eq!(texts(calls.iter().map(|call| call.exit), "result"), ["55", "3", "3"]);
    assert_eq!(argument(calls[0].enter, 2), "size_t|sendcount|55|0|0");
    assert_eq!(argument(calls[2].exit, 0), "RocJpegStreamHandle *|jpeg_stream_handle|0xdef0|2|1");
}

#[test]
fn tables_longer_than_we_know_are_traced_and_keep_their_new_slots() {
    let trace = libraries("long", &both(&KINDS));
    let calls = Told::new(&trace, "first").calls(&KINDS);
    assert_are_the_programs(&trace, &calls);
    let init = first_call(&calls, "ncclCommInitRank").exit;
    assert_eq!((init.number("result"), argument(init, 3).as_str()), (452, "int|myrank|2|0|0"));
}

#[test]
fn a_record_gives_its_arguments_after_what_they_point_to_is_gone() {
    let trace = libraries("long", "callbacks:ROCDECODE_API records:ROCDECODE_API_EXT");
    let told = Told::new(&trace, "first");
    let (exit, record) = (told.callbacks[3], told.records[1]);
    assert_same(&["op", "id", "result", "bs_reader_handle.value", "input_file_path.value"], exit, record);
    assert_eq!(argument(exit, 1), "const char *|input_file_path|film.ivf|1|0");
    let [handle, path] = ["bs_reader_handle.value", "input_file_path.value"].map(|key| record.number(key));
    assert_eq!(argument(record, 0), format!("RocdecBitstreamReader *|bs_reader_handle|{handle:#x}|2|0"));
    assert_eq!(argument(record, 1), format!("const char *|input_file_path|{path:#x}|1|0"));
}

#[test]
fn each_library_announces_its_start_and_only_the_tables_asked_for_are_offered() {
    let trace = libraries("short", &format!("tables {}", both(&["RUNTIME_INITIALIZATION"])));
    let starts = ["RCCL", "ROCDECODE", "ROCJPEG"].map(|name| format!("RUNTIME_INITIALIZATION_{name}"));
    for told in [trace.events("callback"), trace.events("record")] {
        assert_eq!(texts(told.clone(), "op"), starts);
        assert!(
            told.iter().all(|start| start.is("version", "20703") && start.is("instance", "0")),
            "{told:?}"
        );
    }
    let table = trace.event("table");
    assert_eq!(
        ["name", "version", "instance", "count"].map(|key| table.text(key)),
        ["RCCL", "20703", "0", "1"]
    );
    assert_same(&["address"], table, trace.events("offering")[0]);
}
