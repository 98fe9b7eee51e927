//! The neural processor of a Ryzen AI, as far as a runtime needs it to list it as an agent.

use std::ffi::{c_int, c_ulong, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Errno;
use crate::driver::{identity, memory_file};

pub const NODE: &str = "/dev/accel/accel0";
const HEAP_BYTES: u64 = 64 << 20;

/// The device and inode of the file that last stood for the node, or zeros.
static IDENTITY: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

/// The text of one of its files in sysfs.
pub fn file(path: &str) -> Option<&'static str> {
    match path.strip_prefix("/sys/class/accel/accel0/device/")? {
        "device" => Some("0x17f0\n"),
        "vbnv" => Some("Virtual NPU\n"),
        _ => None,
    }
}

/// The runtime maps its heap from the start of this file.
pub fn open() -> Result<OwnedFd, Errno> {
    let file = memory_file(c"wavetap-vgpu-npu")?;
    file.set_len(HEAP_BYTES)?;
    let (device, inode) = identity(file.as_raw_fd()).ok_or(Errno(libc::EIO))?;
    IDENTITY.iter().zip([device, inode]).for_each(|(place, word)| place.store(word, Relaxed));
    Ok(file.into())
}

pub fn is_behind(fd: c_int) -> bool {
    let [device, inode] = IDENTITY.each_ref().map(|word| word.load(Relaxed));
    inode != 0 && identity(fd) == Some((device, inode))
}

/// `amdxdna_drm_get_info`.
#[repr(C)]
struct Query {
    subject: u32,
    bytes: u32,
    answer: *mut u8,
}

/// # Safety
/// `argument` is what the request describes.
pub unsafe fn serve(request: c_ulong, argument: *mut c_void) -> Result<c_int, Errno> {
    const CLOSE_BUFFER: u8 = 0x09;
    const CREATE_BUFFER: u8 = 0x43;
    const DESCRIBE_BUFFER: u8 = 0x44;
    const QUERY: u8 = 0x47;
    const LAYOUT: u32 = 1;
    const VERSION: u32 = 2;
    match request as u8 {
        // The one buffer is the heap. Its handle and its offset are the zeros that the runtime came with.
        CREATE_BUFFER | DESCRIBE_BUFFER | CLOSE_BUFFER => Ok(0),
        QUERY => {
            // SAFETY: the caller's promise.
            let query = unsafe { argument.cast::<Query>().as_ref() }.ok_or(Errno(libc::EFAULT))?;
            let words: &[u32] = match query.subject {
                // A column's bytes, 8 columns of 6 rows, the version, and 4 rows of cores.
                LAYOUT => &[0, 8 | 6 << 16, 1, 1, 4],
                VERSION => &[1, 1],
                _ => return Err(Errno(libc::EINVAL)),
            };
            if query.answer.is_null() || (query.bytes as usize) < size_of_val(words) {
                return Err(Errno(libc::EINVAL));
            }
            // SAFETY: the query says that there is room.
            unsafe { query.answer.copy_from(words.as_ptr().cast(), size_of_val(words)) };
            Ok(0)
        }
        _ => Err(Errno(libc::EINVAL)),
    }
}
