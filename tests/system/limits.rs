//! Input past a limit of `docs/limits.md` is refused by that limit, with little memory and little CPU time.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::tempdir;
use wavetap_tests::stage;
use wavetap_trace::write::Writer;
use wavetap_trace::{Agent, Builder, Identity, record};

/// Runs a shell command in `folder`, with the install on its path. Gives its status and all that it printed.
fn capped(mebibytes: u32, folder: &Path, command: &str) -> (i32, String) {
    let script =
        format!("ulimit -v {}; ulimit -t 20; PATH=$0/bin:$PATH; exec 2>&1; {command}", mebibytes << 10);
    let mut shell = Command::new("timeout");
    shell.args(["600", "sh", "-c", &script]).arg(stage().prefix()).current_dir(folder);
    // Each further arena of malloc's would reserve 64 MiB.
    let output = shell.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    (output.status.code().unwrap_or(-1), String::from_utf8_lossy(&output.stdout).into_owned())
}

#[track_caller]
fn says(mebibytes: u32, folder: &Path, command: &str, status: i32, words: &str) {
    let (found, said) = capped(mebibytes, folder, command);
    assert!(
        found == status && said.contains(words),
        "{command}: status {found}, and no {words:?} in:\n{said:.2000}"
    );
}

/// Each command that reads a file named `input`, with its status when it refuses one, and its limit.
const READERS: [(&str, i32, &str); 4] = [
    ("rocprofv3 -i input -- true", 2, "limit of 1 MiB for an input file"),
    ("wavetap clock-check input", 2, "limit of 256 MiB for a log of kernels"),
    ("wavetap diff input input", 2, "limit of 256 MiB for a saved report"),
    ("wavetap lanes diff input input", 2, "limit of 2 GiB for a lane trace"),
];

#[test]
fn a_huge_sparse_file_is_refused_unread() {
    let folder = tempdir().unwrap();
    File::create(folder.path().join("input")).unwrap().set_len(1 << 40).unwrap();
    for (command, status, limit) in READERS {
        says(128, folder.path(), command, status, limit);
    }
    let (_, said) = capped(128, folder.path(), "chmod +x input; wavetap doctor ./input");
    assert!(said.contains("limit of 8 GiB for a program"), "{said}");
}

#[test]
fn a_device_without_an_end_is_refused() {
    let folder = tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.path().join("input")).unwrap();
    for (command, status, limit) in READERS {
        let limit =
            if limit.contains("of 1 MiB") { limit } else { "limit of 128 MiB for a pipe or a device" };
        says(384, folder.path(), command, status, limit);
    }
}

#[test]
fn a_pipe_is_read_if_it_has_a_writer_and_is_not_waited_for_otherwise() {
    let folder = tempdir().unwrap();
    says(128, folder.path(), "mkfifo input", 0, "");
    std::thread::scope(|scope| {
        for (command, status, _) in READERS {
            let folder = folder.path();
            scope.spawn(move || {
                says(128, folder, command, status, "nothing opened for writing within the limit of 2 s")
            });
        }
    });
    let log = "printf 'host_enqueue_ns,gpu_start_ns,gpu_end_ns,host_observed_ns\\n10,500,532,90'";
    says(128, folder.path(), &format!("{log} | wavetap clock-check /dev/stdin"), 0, " 1 over ");
}

#[test]
fn a_log_with_too_many_rows_is_refused() {
    let folder = tempdir().unwrap();
    let log = "host_enqueue_ns,gpu_start_ns,gpu_end_ns,host_observed_ns\n".to_owned()
        + &"1,2,3,4\n".repeat(4_000_001);
    fs::write(folder.path().join("log"), log).unwrap();
    says(
        512,
        folder.path(),
        "wavetap clock-check log",
        2,
        "line 4000002: it is past the limit of 4000000 rows",
    );
}

#[test]
fn a_saved_report_that_nests_or_is_mostly_padding_takes_no_more_memory_than_its_size() {
    let folder = tempdir().unwrap();
    for json in ["[".repeat(1 << 20), format!("{{\"a\": [{}0]}}", "0,".repeat(8 << 20))] {
        fs::write(folder.path().join("input"), json).unwrap();
        says(128, folder.path(), "wavetap diff input input", 2, "neither a capture's folder nor");
    }
}

/// Makes the capture `it` in `folder`, and gives its process's file.
fn capture(folder: &Path, command: Vec<Vec<u8>>, write: impl FnOnce(&Writer)) -> PathBuf {
    let process =
        Builder::new(&folder.join("it"), &Identity { pid: 7, command, ..Identity::default() }).unwrap();
    write(process.writer());
    let file = process.writer().path().to_owned();
    process.finish();
    file
}

/// Every reader of captures keeps the `events` that are whole, and says what it left out.
#[track_caller]
fn is_read(mebibytes: u32, folder: &Path, events: u64, words: &str) {
    let export = "wavetap export it -f csv,json,perfetto,sqlite,parquet -o out";
    for (command, count) in [("wavetap report it --json", "\"events\": "), (export, "records: ")] {
        let (status, said) = capped(mebibytes, folder, command);
        let is_told =
            said.contains(words) && said.replace(",\n", "\n").contains(&format!("{count}{events}\n"));
        assert!(status == 0 && is_told, "{command}: status {status}:\n{said:.2000}");
    }
}

fn one_mark(writer: &Writer) {
    writer.lane(7).push_text(5, 1, record::Mark {}, b"mark");
}

#[test]
fn a_sparse_capture_that_promises_more_than_it_holds_gives_what_it_has_even_beyond_a_hole() {
    const CHUNK: u64 = 16 << 10;
    let folder = tempdir().unwrap();
    let path = capture(folder.path(), Vec::new(), one_mark);
    let (file, bytes) = (File::options().write(true).open(&path).unwrap(), fs::read(&path).unwrap());
    // The mark's chunk moves from the second place to the middle of 1 TiB.
    file.set_len(4096 + CHUNK).and_then(|()| file.set_len(4096 + (CHUNK << 26))).unwrap();
    file.write_all_at(&bytes[(4096 + CHUNK) as usize..], 4096 + (CHUNK << 25)).unwrap();
    file.write_all_at(&u64::MAX.to_le_bytes(), 3 * 8).unwrap();
    is_read(256, folder.path(), 1, &format!("the records of {} of its 16 KiB chunks", (1 << 26) - 2));
}

#[test]
fn pipes_and_devices_in_a_captures_folder_are_passed_over() {
    let folder = tempdir().unwrap();
    capture(folder.path(), Vec::new(), one_mark);
    says(
        128,
        &folder.path().join("it"),
        "rm wavetap-capture; mkfifo wavetap-capture a.wavetap; ln -s /dev/zero b.wavetap",
        0,
        "",
    );
    is_read(256, folder.path(), 1, "");
}

#[test]
fn a_capture_past_a_limit_names_it_and_keeps_its_events() {
    let check = |limit, events, command, write: &dyn Fn(&Writer)| {
        let folder = tempdir().unwrap();
        capture(folder.path(), command, write);
        is_read(512, folder.path(), events, &format!("is past the limit of {limit}"));
    };
    check("1,048,576 words", 0, vec![Vec::new(); (1 << 20) + 1], &|_| {});
    check("16 MiB for one text", 1, Vec::new(), &|writer| {
        writer.lane(7).push_text(5, 1, record::Mark {}, &vec![b'a'; (16 << 20) + 1]);
    });
    check("4,096 agents", 0, Vec::new(), &|writer| {
        writer.agent(&Agent { properties: vec![Default::default(); 4097], ..Agent::default() });
    });
    check("4,096 agents, kernels or functions without a definition", 4096, Vec::new(), &|writer| {
        let mut lane = writer.lane(7);
        (0..4097)
            .for_each(|function| lane.push(5, function, record::Call { function, ..Default::default() }));
    });
}

#[test]
fn a_symbol_that_spells_gigabytes_is_shown_as_it_is() {
    let digit = |number| char::from_digit(number, 36).unwrap().to_ascii_uppercase();
    let pairs: String = (0..34).map(|level| format!("S_IS{0}_S{0}_E", digit(level))).collect();
    let (folder, name) = (tempdir().unwrap(), format!("_Z1f1AIiE{pairs}"));
    capture(folder.path(), Vec::new(), |writer| {
        writer.kernel(&wavetap_trace::Kernel { name: name.clone().into(), ..Default::default() });
        writer.lane(7).push(5, 1, record::Dispatch::default());
    });
    is_read(256, folder.path(), 1, "");
    says(256, folder.path(), "wavetap report it --json", 0, &name);
}

#[test]
fn a_capture_may_have_had_any_number_of_threads_at_once() {
    let folder = tempdir().unwrap();
    let path = capture(folder.path(), Vec::new(), one_mark);
    let (file, bytes) = (File::options().write(true).open(&path).unwrap(), fs::read(&path).unwrap());
    // The mark's chunk again for each further lane, with no checksum, as a process that died leaves it.
    let mut chunk = bytes[4096 + (16 << 10)..][..64].to_vec();
    chunk[24..32].fill(0);
    for lane in 2..=17_000_u64 {
        chunk[8..16].copy_from_slice(&lane.to_le_bytes());
        file.write_all_at(&chunk, 4096 + (lane << 14)).unwrap();
    }
    says(256, folder.path(), "wavetap report it --json", 0, "\"events\": 17000,");
}

#[test]
fn ranges_that_are_never_closed_do_not_cost_later_events_their_ends() {
    let folder = tempdir().unwrap();
    capture(folder.path(), Vec::new(), |writer| {
        let mut lane = writer.lane(7);
        (1..=(1 << 21) + 1).for_each(|id| lane.push(id, id, record::Push {}));
        lane.push(5_000_000, 0, record::Call::default());
        lane.push(5_000_123, 0, record::Return::default());
    });
    let (status, said) = capped(1024, folder.path(), "wavetap report it --json");
    let is_told = said.contains("limit of 524,288 events in flight");
    assert!(status == 0 && is_told && said.contains("\"total_ns\": 123,"), "{said}");
}
