//! Code and names that events refer to. The SDK tells of each once, so a process on standby
//! remembers them for every capture that it will make.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use wavetap_trace::{CodeObject, Kernel, Named};

use crate::recorder::{self, Recorder};
use crate::settings;
use crate::unforked::Unforked;

#[derive(Default)]
struct Known {
    code: BTreeMap<u64, (CodeObject, Vec<Kernel>)>,
    labels: BTreeMap<(u64, u64), (Named, Vec<u8>)>,
}

/// Does nothing unless the process is on standby.
fn with(body: impl FnOnce(&mut Known)) {
    static KNOWN: Unforked<Mutex<Known>> = Unforked::new();
    if let Some(known) = KNOWN.get_or_make(|| settings()?.standby.then(Mutex::default)) {
        body(&mut known.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

// Each of these remembers first and writes second, so an attach in between gets the thing twice
// at worst, and never misses it.

pub fn code_object(object: &CodeObject) {
    with(|known| drop(known.code.insert(object.id, (object.clone(), Vec::new()))));
    if let Some(recorder) = recorder::current() {
        recorder.define_agents();
        recorder.writer.code_object(object);
    }
}

pub fn kernel(kernel: &Kernel) {
    with(|known| _ = known.code.get_mut(&kernel.code_object).map(|code| code.1.push(kernel.clone())));
    recorder::current().inspect(|recorder| recorder.writer.kernel(kernel));
}

pub fn label(of: Named, id: u64, name: &[u8]) {
    with(|known| drop(known.labels.insert((of as u64, id), (of, name.to_vec()))));
    recorder::current().inspect(|recorder| recorder.writer.label(of, id, name));
}

pub fn unloaded(code_object: u64) {
    with(|known| drop(known.code.remove(&code_object)));
}

/// Writes all that is known to a new file, which must be the current one by now.
pub fn replay(recorder: &Recorder) {
    let mut has_runtime = false;
    with(|known| {
        has_runtime = !known.code.is_empty();
        for (object, kernels) in known.code.values() {
            recorder.writer.code_object(object);
            kernels.iter().for_each(|kernel| recorder.writer.kernel(kernel));
        }
        known.labels.iter().for_each(|(&(_, id), (of, name))| recorder.writer.label(*of, id, name));
    });
    if has_runtime {
        recorder.define_agents();
    }
}
