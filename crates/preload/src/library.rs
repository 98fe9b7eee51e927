//! Libraries in the process. One that we open stays loaded, because its pointers get handed out.
#![allow(unsafe_code)]

mod exports;
mod loaded;

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use libloading::os::unix;

pub use self::exports::definitions;
pub use self::loaded::{Loaded, Segment, find_loaded, holding, map_loaded};

/// The address of a symbol.
pub type Address = NonNull<c_void>;

#[derive(Debug)]
pub struct Library(ManuallyDrop<unix::Library>);

impl Library {
    /// Loads a library and runs its constructors, which may call back: hold no lock. The error is
    /// the loader's own text.
    pub fn open(path: &Path, global: bool) -> Result<Self, String> {
        // Whoever starts a program chooses its folder. A bare name goes by the loader's own secure rules.
        if crate::env::is_secure() && path.is_relative() && path.as_os_str().as_bytes().contains(&b'/') {
            return Err("a secure process loads nothing by a relative path".into());
        }
        Self::with_flags(path, if global { libc::RTLD_GLOBAL } else { libc::RTLD_LOCAL })
    }

    /// A library that is loaded already, globally or not.
    pub fn loaded(path: &Path) -> Option<Self> {
        Self::with_flags(path, libc::RTLD_NOLOAD).ok()
    }

    #[allow(clippy::disallowed_methods, reason = "this is what the others must use instead")]
    fn with_flags(path: &Path, flags: c_int) -> Result<Self, String> {
        // SAFETY: running the constructors of a library that the user named is the purpose here.
        // Its destructors never run early, since it is never closed.
        let opened = unsafe { unix::Library::open(Some(path), flags | libc::RTLD_LAZY) };
        opened.map(|library| Self(ManuallyDrop::new(library))).map_err(|error| error.to_string())
    }

    /// Looks in the library and in those that it depends on.
    pub fn symbol(&self, name: &CStr) -> Option<Address> {
        // SAFETY: the symbol is only taken as an address.
        let symbol = unsafe { self.0.get::<*mut c_void>(name.to_bytes_with_nul()) };
        NonNull::new(symbol.ok()?.into_raw())
    }
}

/// Looks a symbol up as a reference from this library would be resolved.
pub fn global_symbol(name: &CStr) -> Option<Address> {
    // SAFETY: `name` is a C string. libloading has no handle for this search order.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}

/// The definition that this library's own hides.
pub fn next_symbol(name: &CStr) -> Option<Address> {
    // SAFETY: `name` is a C string. The search starts after the caller's library, so the call must
    // not become a jump.
    NonNull::new(std::hint::black_box(unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) }))
}

/// Keeps the library that holds `address` loaded, whatever the program closes.
pub fn pin(address: *const c_void) {
    path_of(address).and_then(|path| Library::loaded(&path));
}

/// The file of the library that holds `address`.
#[allow(clippy::not_unsafe_ptr_arg_deref, reason = "the address is compared, never followed")]
pub fn path_of(address: *const c_void) -> Option<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` takes any address, and all zeros are a valid `Dl_info`.
    let info = unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init())? };
    // SAFETY: a name that isn't null is a C string of the loader's, copied at once.
    (!info.dli_fname.is_null()).then(|| path_from(unsafe { CStr::from_ptr(info.dli_fname) }))
}

/// The file of the library that this code is linked into.
pub fn own_path() -> Option<PathBuf> {
    path_of(own_path as *const c_void)
}

/// The files of all loaded libraries, in load order.
pub fn loaded_paths() -> Vec<PathBuf> {
    map_loaded(|loaded| (!loaded.path.as_os_str().is_empty()).then(|| loaded.path.to_owned()))
}

fn path_from(name: &CStr) -> PathBuf {
    OsStr::from_bytes(name.to_bytes()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_leads_back_to_its_library() {
        let address = global_symbol(c"getppid").unwrap();
        let path = path_of(address.as_ptr()).unwrap();
        assert_eq!(definitions(c"getppid"), [address]);
        assert_eq!(definitions(c"no_such_symbol"), []);
        assert_eq!(Library::loaded(&path).unwrap().symbol(c"getppid"), Some(address));
    }

    #[test]
    fn a_missing_library_gives_the_loaders_reason() {
        let error = Library::open(Path::new("/nowhere/libnone.so"), false).unwrap_err();
        assert!(error.contains("No such file"), "{error}");
    }
}
