//! Real Open MPI, with two ranks on this machine that talk through shared memory.

use std::path::PathBuf;
use std::time::Duration;

use wavetap_tests::{Program, Run, Runtime, repo, stage};
use wavetap_trace::{Capture, Ending};

use super::launches;

#[test]
fn an_mpi_job_is_one_capture_with_its_ranks_whichever_command_comes_first() {
    let found = Run::on_host(repo().join("scripts/get-mpi")).limit(Duration::from_secs(600)).succeed();
    let mpi = PathBuf::from(found.stdout.trim_end());
    // MPI's folder comes last in the search, for its C++ library is older than the runtime's.
    let program = Program::new("control/rank.hip")
        .flag(format!("-isystem{}", mpi.join("include").display()))
        .link_flag(format!("-Wl,-rpath,{}", Runtime::Rocm7.dir().join("lib").display()))
        .link(mpi.join("lib/libmpi.so"))
        .build(Runtime::Rocm7);
    let words =
        |program: PathBuf, flags: &str| [vec![program], flags.split(' ').map(Into::into).collect()].concat();
    let flags = "-n 2 --host localhost:2 --oversubscribe --allow-run-as-root --bind-to none \
                 --mca pml ob1 --mca btl self,sm --mca osc sm --mca coll ^ucc";
    let (mpirun, wavetap) =
        (words(mpi.join("bin/mpirun"), flags), words(stage().wavetap(), "run -o capture --"));

    for command in [[&mpirun[..], &wavetap].concat(), [&wavetap[..], &mpirun].concat()] {
        let outcome = Run::new(&command[0]).args(&command[1..]).arg(&program).succeed();
        let capture = Capture::open(outcome.dir().join("capture")).unwrap();
        assert_eq!(capture.damage().next(), None);
        let ranks: Vec<_> =
            capture.processes.iter().map(|it| (it.identity.rank, it.identity.ranks, launches(it))).collect();
        assert_eq!(ranks, [(Some(0), Some(2), vec![1]), (Some(1), Some(2), vec![1, 2])], "{outcome}");
        for process in &capture.processes {
            assert_eq!(
                (process.ending, &process.identity.host),
                (Ending::Finished, &wavetap_trace::folder::host())
            );
            assert!(!process.anchors().is_empty());
        }
    }
}
