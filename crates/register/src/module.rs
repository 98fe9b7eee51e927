//! Which loaded file holds an address. The address itself is never followed.

use std::path::PathBuf;

use wavetap_preload::library;

/// A segment of a loaded file.
#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    /// As the loader has it, which for the program itself is empty.
    pub path: PathBuf,
    pub executable: bool,
}

/// Unlike `dladdr`, this does not wait for another thread's library constructors.
pub fn place_of(address: usize) -> Option<Place> {
    library::holding(address, |file, segment| Place {
        path: file.path.to_owned(),
        executable: segment.allows(libc::PF_X),
    })
}
