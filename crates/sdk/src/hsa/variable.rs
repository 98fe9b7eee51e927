//! `HSA_TOOLS_LIB`. ROCr 5 calls `OnLoad` only for the libraries that it names, and programs rewrite it.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use once_cell::race::OnceBox;
use wavetap_hsa_intercept as intercept;
use wavetap_preload::{boundary, env, library, process, report};

const NAME: &str = "HSA_TOOLS_LIB";

static EVER_HOOKED: AtomicBool = AtomicBool::new(false);

/// For the SDK's constructor.
pub(crate) fn watch() {
    extern "C" fn at_exit() {
        boundary((), report_if_missed);
    }
    extend();
    intercept::before_old_runtime_starts(extend);
    process::at_exit(at_exit);
}

pub(super) fn note_hooked() {
    EVER_HOOKED.store(true, SeqCst);
}

/// Call this whenever a runtime may be about to start. Every ROCr loads the listed libraries even in a
/// secure process, so there the caller's list is replaced.
pub(crate) fn extend() {
    if let Some(list) = extended().filter(|_| !intercept::is_attached()) {
        env::set(NAME, &list);
    }
}

/// The variable with our path added, unless it has that.
fn extended() -> Option<OsString> {
    // The program may leave the folder that the loader's name for us is relative to.
    static OWN_PATH: OnceBox<Option<OsString>> = OnceBox::new();
    let find = || Some(std::path::absolute(library::own_path()?).ok()?.into());
    let own_path = OWN_PATH.get_or_init(|| Box::new(find())).as_ref()?;
    with_entry(env::var(NAME).unwrap_or_default().as_bytes(), own_path.as_bytes()).map(OsString::from_vec)
}

/// A runtime that is loaded late, and is not started by HIP under the shim, gives us no chance to mend it.
fn report_if_missed() {
    if !EVER_HOOKED.load(SeqCst)
        && !env::is_secure()
        && extended().is_some()
        && crate::discovery::any_tool_is_named()
        && intercept::runtime_needs_variable()
    {
        report!(
            "the HSA runtime was never hooked, so no kernel or copy is traced: ROCm 5 finds the tracer through \
             {NAME}, and the program took it out; have the program add to that variable instead"
        );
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
