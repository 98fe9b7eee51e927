//! Connects the HSA interception to the SDK's sources of events.

pub(crate) mod variable;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use wavetap_abi::hsa::core::hsa_queue_create;
use wavetap_hsa_intercept::{
    self as intercept, AgentFacts, AgentIdentity, ApiTable, Attached, CodeObject, Job, Listener, Part,
    Sample, Scratch, Search, Submitter, Work,
};
use wavetap_preload::{library, process, report};

use crate::{agent, buffer, clocks, code_object, copy, job, life, scratch, tables, threads};

struct Sdk;

impl Listener for Sdk {
    fn identify(&self, agents: &[AgentFacts]) -> Vec<AgentIdentity> {
        agent::identify(agents)
    }

    fn spawn(&self, name: &str, body: fn()) -> std::io::Result<()> {
        threads::spawn(name, body)
    }

    fn code_object_loaded(&self, object: &'static CodeObject) {
        code_object::loaded(object);
    }

    fn code_object_unloading(&self, object: &'static CodeObject) {
        code_object::unloading(object);
    }

    fn enqueue(&self, job: &mut Job, submitter: Submitter) -> bool {
        job::enqueue(job, submitter)
    }

    fn pace(&self) {
        buffer::pace();
    }

    fn completed(&self, jobs: &mut dyn Iterator<Item = &Job>) {
        job::completed(jobs);
    }

    fn abandoned(&self, job: &Job) {
        job::abandoned(job);
    }

    fn refused(&self, job: &Job) {
        if let Work::Copy(work) = &job.work {
            copy::refused(job, work);
        }
    }

    fn untraced(&self, dispatches: u64, queues: u64) {
        crate::losses::tell_watcher(dispatches, queues);
    }

    fn sampled(&self, agent: u64, nominal_hz: Option<u64>, sample: Sample) {
        clocks::sampled(agent, nominal_hz, sample);
    }

    fn scratch(&self, event: &Scratch) {
        scratch::notice(event);
    }
}

/// Returns whether the table is new to us.
pub(crate) fn attach(table: ApiTable, late: bool) -> bool {
    variable::note_hooked();
    intercept::set_listener(&Sdk);
    let other_tool = other_maker_of_queues(table);
    let attached = intercept::attach(table, late);
    match attached {
        // Exit handlers run newest first, and ours needs the runtime's statics.
        Attached::Now => crate::exit::end_before_existing_statics(),
        Attached::Already => {}
        Attached::OtherRuntime => report!("a second copy of the HSA runtime has started, and is not traced"),
    }
    if let Some(tool) = other_tool.filter(|_| attached == Attached::Now) {
        report!(
            "{} has hooked HSA's queues too; if it moves completion signals, as tracers do, kernel times are wrong",
            tool.display()
        );
    }
    attached == Attached::Now
}

fn other_maker_of_queues(table: ApiTable) -> Option<PathBuf> {
    let path_of = |address| library::path_of(std::ptr::without_provenance(address));
    let maker = path_of(table.slot(Part::Core, hsa_queue_create)?.load(Relaxed))?;
    (maker != path_of(table.address())?).then_some(maker)
}

/// Hooks a runtime that is running and has never offered us its table, or says that it can't.
pub(crate) fn attach_if_missed() {
    attach_as_found(intercept::search);
}

fn attach_as_found(search: impl FnOnce() -> Search) {
    if intercept::is_attached() || life::is_inert() {
        return;
    }
    match search() {
        Search::NoRuntime => {}
        Search::Starting => report!(
            "another thread is still starting the HSA runtime; if that is ROCm 5, no kernel or copy is traced"
        ),
        Search::Found(table) => tables::set_hsa(table, tables::Edition::default(), true),
        Search::Hidden => report!(
            "the HSA runtime started before the SDK was loaded and cannot be hooked now, so no kernel or copy \
             is traced; load the tool earlier, or set LD_PRELOAD={}",
            library::own_path().unwrap_or_else(|| "librocprofiler-sdk.so.1".into()).display()
        ),
    }
}

/// ROCr 5 has passed us by if another library's constructor started it before ours ran.
pub(crate) fn catch_up_at_start_up() {
    if !intercept::runtime_is_constructed() || !process::is_starting_up() {
        return;
    }
    let found = intercept::search();
    if found != Search::NoRuntime {
        life::start();
        // A runtime that was still starting may have finished while the tools were set up.
        attach_as_found(|| if found == Search::Starting { intercept::search() } else { found });
    }
}
