//! Connects the HSA interception to the SDK's sources of events.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use wavetap_hsa_intercept::{
    self as intercept, AgentFacts, AgentIdentity, ApiTable, Attached, CodeObject, Job, Listener, Sample,
    Scratch, Search, Submitter, Work,
};
use wavetap_preload::{env, library, process, report};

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
    intercept::set_listener(&Sdk);
    let attached = intercept::attach(table, late);
    match attached {
        // Exit handlers run newest first, and ours needs the runtime's statics.
        Attached::Now => crate::exit::end_before_existing_statics(),
        Attached::Already => {}
        Attached::OtherRuntime => report!("a second copy of the HSA runtime has started, and is not traced"),
    }
    attached == Attached::Now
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

/// ROCr 5 calls `OnLoad` only for the libraries that this variable names. Every ROCr loads them even in a
/// secure process, so there the caller's list is replaced.
pub(crate) fn extend_tools_variable() {
    const VARIABLE: &str = "HSA_TOOLS_LIB";
    let Some(own_path) = library::own_path().and_then(|path| std::path::absolute(path).ok()) else { return };
    let list = env::var(VARIABLE).unwrap_or_default();
    if let Some(extended) = with_entry(list.as_bytes(), own_path.as_os_str().as_bytes()) {
        env::set(VARIABLE, &OsString::from_vec(extended));
    }
}

/// The list is split at spaces, and a backslash protects the next byte. `None` if the entry is there.
fn with_entry(list: &[u8], path: &[u8]) -> Option<Vec<u8>> {
    let mut entry = Vec::new();
    for &byte in path {
        entry.extend(matches!(byte, b' ' | b'"' | b'\\').then_some(b'\\'));
        entry.push(byte);
    }
    let padded = |text: &[u8]| [b" ", text, b" "].concat();
    let listed = padded(list).windows(entry.len() + 2).any(|window| window == padded(&entry));
    (!listed).then(|| {
        if list.trim_ascii().is_empty() { entry } else { [list.trim_ascii_start(), b" ", &entry].concat() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_path_is_added_once_after_the_programs_and_with_its_spaces_protected() {
        assert_eq!(with_entry(b"", b"/a/sdk.so").unwrap(), b"/a/sdk.so");
        let list = with_entry(b"/x/a/sdk.so", b"/my tools/sdk.so").unwrap();
        assert_eq!(list, br"/x/a/sdk.so /my\ tools/sdk.so");
        assert_eq!(with_entry(&list, b"/my tools/sdk.so"), None);
        assert!(with_entry(&list, b"/a/sdk.so").is_some());
    }
}
