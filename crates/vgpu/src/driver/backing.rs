//! The file that holds a process's GPU memory, and how parts of it are shared.
//!
//! One sparse file stands for every device node, so the runtime's own `mmap` calls just work. Each
//! descriptor of it is opened anew, and its position says what it stands for: a node, or a DMA
//! buffer. So a DMA buffer can be sent to another process as any descriptor can.
//!
//! A page before each buffer describes it to importers. They hold a shared lock on that page, which
//! lasts as long as their descriptor or mapping, and the owner discards no buffer that is locked.

use std::ffi::c_int;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::abi::memory_flag;
use super::system::{self, Identity, Lock, Pages, memory_file};
use crate::Errno;

pub const PAGE_BYTES: u64 = 4096;
const NAME: &std::ffi::CStr = c"wavetap-vgpu";

/// The words of a buffer's description.
const MAGIC: usize = 0;
const BYTES: usize = 1;
const GPU_ID: usize = 2;
const FLAGS: usize = 3;
const IPC_FLAGS: usize = 4;
const METADATA: usize = 5;
const SHARED: u64 = u64::from_le_bytes(*b"wavetap1");

/// libdrm's `amdgpu_bo_metadata`, which only its users read.
pub type Metadata = [u64; 35];

#[derive(Debug)]
pub struct Backing {
    file: File,
    identity: Option<Identity>,
}

impl Backing {
    pub const BYTES: u64 = 1 << 60;
    /// An offset that `mmap` accepts, and where any access raises `SIGBUS`.
    pub const NOWHERE: u64 = Self::BYTES;

    pub fn new() -> io::Result<Self> {
        if system::file_size_limit() < Self::BYTES {
            // Growing the file would end the process with SIGXFSZ.
            return Err(io::Error::other("its memory is a sparse file, which needs `ulimit -f unlimited`"));
        }
        let file = memory_file(NAME)?;
        file.set_len(Self::BYTES)?;
        Ok(Self { identity: system::identity(file.as_raw_fd()), file })
    }

    pub fn open_at(&self, position: u64) -> Result<File, Errno> {
        let mut file = reopen("self", self.file.as_raw_fd())?;
        file.seek(SeekFrom::Start(position))?;
        Ok(file)
    }

    pub fn is_behind(&self, fd: c_int) -> bool {
        system::identity(fd) == self.identity
    }

    pub fn map(&self, offset: u64, bytes: u64) -> io::Result<Pages> {
        Pages::map(&self.file, offset, bytes)
    }

    /// Maps the buffer whose description is at `offset`.
    pub fn take(&self, offset: u64, bytes: u64) -> io::Result<Storage> {
        let pages = self.map(offset, PAGE_BYTES + bytes)?;
        Ok(Storage { pages, offset, file: self.identity, foreign: None })
    }

    /// Gives a buffer's memory back to the host, unless somebody has imported it.
    pub fn discard(&self, storage: &Storage) -> bool {
        let is_unused = system::lock(&self.file, storage.offset, Lock::Exclusive).is_ok();
        if is_unused {
            storage.pages.discard();
            let _ = system::lock(&self.file, storage.offset, Lock::None);
        }
        is_unused
    }

    /// Where `mmap` on a device node finds the buffer, if it is in this file.
    pub fn mmap_offset(&self, storage: &Storage) -> Option<u64> {
        storage.foreign.is_none().then_some(storage.offset + PAGE_BYTES)
    }

    /// A descriptor of the file that holds the buffer.
    fn holder(&self, storage: &Storage) -> c_int {
        storage.foreign.as_ref().unwrap_or(&self.file).as_raw_fd()
    }

    pub fn export(&self, storage: &Storage) -> Result<OwnedFd, Errno> {
        let mut file = reopen("self", self.holder(storage))?;
        file.seek(SeekFrom::Start(storage.offset))?;
        system::lock(&file, storage.offset, Lock::Shared)?;
        Ok(file.into())
    }

    /// What another process needs for [`Self::import_by_name`], while this one has the buffer.
    pub fn name(&self, storage: &Storage) -> [u32; 4] {
        [
            std::process::id(),
            self.holder(storage) as u32,
            storage.offset as u32,
            (storage.offset >> 32) as u32,
        ]
    }

    pub fn import(&self, fd: c_int) -> Result<Storage, Errno> {
        self.import_from(reopen("self", fd)?, system::position(fd)?)
    }

    pub fn import_by_name(&self, [pid, fd, low, high]: [u32; 4]) -> Result<Storage, Errno> {
        self.import_from(reopen(&pid.to_string(), fd as c_int)?, u64::from(high) << 32 | u64::from(low))
    }

    fn import_from(&self, file: File, offset: u64) -> Result<Storage, Errno> {
        let mut words = [0; 16];
        system::lock(&file, offset, Lock::Shared)
            .and_then(|()| file.read_exact_at(&mut words, offset))
            .map_err(|_| Errno(libc::EINVAL))?;
        let words = u128::from_le_bytes(words);
        let (magic, bytes) = (words as u64, (words >> 64) as u64);
        if magic != SHARED || bytes >= Backing::BYTES {
            return Err(Errno(libc::EINVAL));
        }
        let pages = Pages::map(&file, offset, PAGE_BYTES + bytes)?;
        let identity = system::identity(file.as_raw_fd());
        Ok(Storage { pages, offset, file: identity, foreign: (identity != self.identity).then_some(file) })
    }
}

/// Opens anew the backing file that a process has open, and no other file.
pub fn reopen(process: &str, fd: c_int) -> Result<File, Errno> {
    let path = format!("/proc/{process}/fd/{fd}");
    let expected = format!("/memfd:{} (deleted)", NAME.to_string_lossy());
    if fs::read_link(&path).map_err(|_| Errno(libc::EINVAL))?.as_os_str() != &*expected {
        return Err(Errno(libc::EINVAL));
    }
    Ok(File::options().read(true).write(true).open(path)?)
}

/// The device's own mapping of a buffer. The runtime's may be absent or forbid access.
#[derive(Debug)]
pub struct Storage {
    /// The description, and then the buffer.
    pages: Pages,
    offset: u64,
    file: Option<Identity>,
    /// The file, if it is another process's, so that the buffer can be exported again.
    foreign: Option<File>,
}

impl Storage {
    fn word(&self, index: usize) -> &AtomicU64 {
        &self.pages.first_page()[index]
    }

    /// Until this is called the description's page takes no memory, and nobody can import the buffer.
    pub fn describe(&self, gpu_id: u32, flags: u32) {
        for (index, value) in
            [(BYTES, self.bytes()), (GPU_ID, gpu_id.into()), (FLAGS, flags.into()), (MAGIC, SHARED)]
        {
            self.word(index).store(value, SeqCst);
        }
    }

    pub fn gpu_id(&self) -> u32 {
        self.word(GPU_ID).load(SeqCst) as u32
    }

    pub fn flags(&self) -> u32 {
        self.word(FLAGS).load(SeqCst) as u32
    }

    pub fn is_vram(&self) -> bool {
        self.flags() & memory_flag::VRAM != 0
    }

    /// The exporting runtime's own word for the importing one.
    pub fn ipc_flags(&self) -> u32 {
        self.word(IPC_FLAGS).load(SeqCst) as u32
    }

    pub fn set_ipc_flags(&self, flags: u32) {
        self.word(IPC_FLAGS).store(flags.into(), SeqCst);
    }

    pub fn metadata(&self) -> Metadata {
        std::array::from_fn(|index| self.word(METADATA + index).load(SeqCst))
    }

    pub fn set_metadata(&self, metadata: &Metadata) {
        metadata.iter().zip(METADATA..).for_each(|(&value, index)| self.word(index).store(value, SeqCst));
    }

    pub fn host(&self) -> usize {
        self.pages.address() + PAGE_BYTES as usize
    }

    pub fn bytes(&self) -> u64 {
        self.pages.bytes() - PAGE_BYTES
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.file, self.offset) == (other.file, other.offset)
    }

    /// Replaces the runtime's mapping of [`Backing::NOWHERE`] at `address` with the buffer.
    pub fn show_at(&self, address: u64) -> io::Result<()> {
        self.pages.duplicate(PAGE_BYTES, address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shared_buffer(backing: &Backing) -> Storage {
        let storage = backing.take(1 << 40, 3 * PAGE_BYTES).unwrap();
        storage.describe(7, 9);
        storage
    }

    #[test]
    fn a_buffer_lasts_while_a_descriptor_or_an_import_of_it_does() {
        let backing = Backing::new().unwrap();
        let own = shared_buffer(&backing);
        let descriptor = backing.export(&own).unwrap();
        assert!(!backing.discard(&own));
        let import = backing.import(descriptor.as_raw_fd()).unwrap();
        drop(descriptor);
        assert!(!backing.discard(&own));
        assert_eq!((import.bytes(), import.gpu_id(), import.flags()), (3 * PAGE_BYTES, 7, 9));
        drop(import);
        assert!(backing.discard(&own));
        assert_eq!(backing.import_by_name(backing.name(&own)).unwrap_err(), Errno(libc::EINVAL));
    }

    #[test]
    fn an_import_by_name_sees_the_owners_metadata() {
        let backing = Backing::new().unwrap();
        let own = shared_buffer(&backing);
        let import = backing.import_by_name(backing.name(&own)).unwrap();
        own.set_metadata(&[5; 35]);
        assert!(import.is_same(&own) && import.metadata() == [5; 35]);
    }

    #[test]
    fn only_a_dma_buffer_can_be_imported() {
        let backing = Backing::new().unwrap();
        let (node, other) = (backing.open_at(128).unwrap(), memory_file(c"other").unwrap());
        for fd in [node.as_raw_fd(), other.as_raw_fd(), -1] {
            assert_eq!(backing.import(fd).unwrap_err(), Errno(libc::EINVAL));
        }
    }
}
