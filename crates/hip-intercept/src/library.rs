//! The HIP library of this process. Nothing here starts it.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use once_cell::race::OnceBox;
use wavetap_abi::calls::Api;
use wavetap_preload::library::{self, Address, Library};

use crate::image::{Image, Import};

#[derive(Debug)]
pub struct Hip {
    library: Library,
    image: Image,
    landmark: usize,
    /// 0 where HIP lacks the function.
    device_of_stream: usize,
    name_of_function: usize,
    path: PathBuf,
}

impl Hip {
    /// The first HIP that was loaded, globally or not. From now on it stays loaded.
    pub fn find() -> Option<&'static Self> {
        static FOUND: OnceBox<Hip> = OnceBox::new();
        FOUND.get_or_try_init(|| Self::loaded_files().into_iter().find_map(Self::at).ok_or(())).ok()
    }

    /// Every loaded library that is named like HIP's. A wheel may have added a hash to the name.
    ///
    /// Others are not asked for HIP's symbols, because opening a library runs its constructors, and
    /// this may be called from the constructor of one that it depends on.
    pub fn loaded_files() -> Vec<PathBuf> {
        let mut paths = library::loaded_paths();
        paths.retain(|path| path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"libamdhip64")));
        paths
    }

    fn at(path: PathBuf) -> Option<Box<Self>> {
        let library = Library::loaded(&path)?;
        let landmark = library.symbol(c"hipGetCmdName")?.as_ptr().expose_provenance();
        // SAFETY: a `Library` is never closed.
        let image = unsafe { Image::holding(landmark) }?;
        let [device_of_stream, name_of_function] = [c"hipGetStreamDeviceId", c"hipKernelNameRefByPtr"]
            .map(|name| library.symbol(name).map_or(0, |address| address.as_ptr().expose_provenance()));
        Some(Box::new(Self { library, image, landmark, device_of_stream, name_of_function, path }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// HIP's own definition, whatever is preloaded.
    pub fn symbol(&self, name: &CStr) -> Option<Address> {
        self.library.symbol(name)
    }

    /// The address of a function of HIP's that has no effect, whatever it is passed.
    pub fn landmark(&self) -> usize {
        self.landmark
    }

    pub(crate) fn holds(&self, code: usize) -> bool {
        self.image.code.contains(&code)
    }

    pub fn imports(&self) -> impl Iterator<Item = Import> {
        self.image.imports()
    }

    /// Whether it offers its dispatch tables to the register library, as AMD's builds do.
    pub fn registers_itself(&self) -> bool {
        self.imports().any(|import| import.name == c"rocprofiler_register_library_api_table")
    }

    /// A dispatch table that HIP calls through although it doesn't offer it.
    pub fn inner_table(&self, api: &Api) -> Option<NonNull<c_void>> {
        crate::inner::table(self, api)
    }

    /// What a slot of the [inner table](Self::inner_table) holds now.
    pub fn inner_function(&self, api: &Api, slot: usize) -> Option<usize> {
        crate::inner::function(self, api, slot)
    }

    /// Whether a stream of that handle exists. The handle is not followed, and no error is left behind.
    pub fn has_stream(&self, stream: u64) -> bool {
        type DeviceOf = unsafe extern "C" fn(u64) -> c_int;
        // SAFETY: that is the signature of `hipGetStreamDeviceId`, which looks the handle up first.
        self.device_of_stream != 0
            && unsafe { transmute::<usize, DeviceOf>(self.device_of_stream)(stream) } >= 0
    }

    /// The mangled name of the kernel that a host function stands for.
    pub fn kernel_name(&self, host_function: u64, stream: u64) -> Option<CString> {
        type NameOf = unsafe extern "C" fn(u64, u64) -> *const c_char;
        // SAFETY: that is the signature of `hipKernelNameRefByPtr`, which looks both up first, and
        // returns null or a C string that lives as long as the kernel.
        unsafe {
            let name_of = transmute::<usize, Option<NameOf>>(self.name_of_function)?;
            let name = name_of(host_function, stream);
            (!name.is_null()).then(|| CStr::from_ptr(name).to_owned())
        }
    }

    /// As major * 10000 + minor * 100, with 0 for a part that the library's names don't give.
    /// Asking HIP itself would start it.
    pub fn version(&self) -> u32 {
        let file = self.path.canonicalize().ok();
        let in_file = file.as_deref().and_then(|file| version_in(file.file_name()?.to_str()?));
        in_file.or_else(|| version_in(self.image.soname()?.to_str().ok()?)).unwrap_or(0)
    }
}

fn version_in(name: &str) -> Option<u32> {
    let mut parts = name.split_once(".so.")?.1.split('.').map(|part| part.parse::<u8>().ok().map(u32::from));
    Some(parts.next()?? * 10000 + parts.next().flatten().unwrap_or(0) * 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_read_from_any_name_that_has_one() {
        let names = ["libamdhip64.so.6.3.42134-9a63ab0", "libamdhip64-1f3c.so.7", "libamdhip64.so", "a.so.x"];
        assert_eq!(names.map(version_in), [Some(60300), Some(70000), None, None]);
    }

    #[test]
    fn a_process_without_hip_has_none() {
        assert!(Hip::find().is_none());
    }
}
