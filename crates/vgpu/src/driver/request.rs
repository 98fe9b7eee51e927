//! From an ioctl's number and pointers to the driver's safe handlers.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_ulong, c_void};
use std::{ptr, slice};

use super::Driver;
use super::abi::{self, Plain};
use crate::Errno;

const KFD_TYPE: u8 = b'K';

/// An ioctl of KFD's type. Only its number picks the handler: its size differs between runtimes.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    number: u8,
    bytes: usize,
    writes_back: bool,
}

impl Request {
    pub fn new(code: c_ulong) -> Option<Self> {
        let request = Self {
            number: code as u8,
            bytes: (code >> 16 & 0x3fff) as usize,
            writes_back: code >> 31 & 1 == 1,
        };
        ((code >> 8) as u8 == KFD_TYPE).then_some(request)
    }

    /// # Safety
    /// `argument` is null or has the request's size, and each list in it is null or has the length
    /// given beside it.
    pub unsafe fn serve(self, driver: &'static Driver, argument: *mut c_void) -> Result<c_int, Errno> {
        let mut count = 0;
        // SAFETY: the caller's promise covers `with` and `list` in every arm.
        unsafe {
            match self.number {
                0x01 => self.with(argument, Driver::version),
                0x02 => self.with(argument, |a| driver.create_queue(a)),
                0x03 => self.with(argument, |a: &mut abi::Id| driver.destroy_queue(a.id)),
                0x05 => self.with(argument, |a| driver.clock_counters(a)),
                0x07 => self.with(argument, |a| driver.update_queue(a)),
                0x08 => self.with(argument, |a| driver.create_event(a)),
                0x09 => self.with(argument, |a: &mut abi::Id| driver.events.destroy(a.id)),
                0x0a => self.with(argument, |a: &mut abi::Id| driver.events.set(a.id)),
                0x0b => self.with(argument, |a: &mut abi::Id| driver.events.reset(a.id)),
                0x0c => self
                    .with(argument, |a: &mut abi::WaitEvents| driver.wait_events(list(a.list, a.count)?, a)),
                0x13 => self.with(argument, |a| driver.set_trap_handler(a)),
                0x14 => {
                    self.with(argument, |a: &mut abi::Apertures| driver.apertures(list(a.list, a.count)?, a))
                }
                0x16 => self.with(argument, |a| driver.allocate(a)),
                0x17 => self.with(argument, |a: &mut abi::Handle| driver.free(a.handle)),
                0x18 => {
                    self.with(argument, |a: &mut abi::Map| driver.map(list(a.gpu_ids, a.count)?, a, true))
                }
                0x19 => {
                    self.with(argument, |a: &mut abi::Map| driver.map(list(a.gpu_ids, a.count)?, a, false))
                }
                0x1a => self.with(argument, |a: &mut abi::Id| driver.set_cu_mask(a.id)),
                0x1c => self.with(argument, |a| driver.dma_buffer_info(a)),
                0x1d => self.with(argument, |a| driver.import_dma_buffer(a)),
                0x21 => self.with(argument, Driver::xnack_mode),
                0x23 => self.with(argument, |a| driver.available_memory(a)),
                0x24 => self.with(argument, |a| driver.export_dma_buffer(a)),
                0x25 => self.with(argument, |a| driver.runtime_enable(a)),
                0x26 => self.with(argument, |a| driver.debug_trap(a).map(|done| count = done as c_int)),
                0x80 => self.with(argument, |a| driver.import_ipc_handle(a)),
                0x81 => self.with(argument, |a| driver.export_ipc_handle(a)),
                // Memory policy, scratch address, tile layout, acquiring the address space and a
                // queue's GWS. The device needs none of them: every queue has GWS.
                0x04 | 0x11 | 0x12 | 0x15 | 0x1e => self.with(argument, |_: &mut abi::Nothing| Ok(())),
                _ => Err(Errno(libc::EINVAL)),
            }?;
        }
        Ok(count)
    }

    /// Copies the argument in and out, as the kernel does.
    ///
    /// # Safety
    /// `argument` is null or has the request's size.
    unsafe fn with<T: Plain>(
        self,
        argument: *mut c_void,
        handler: impl FnOnce(&mut T) -> Result<(), Errno>,
    ) -> Result<(), Errno> {
        if argument.is_null() {
            return Err(Errno(libc::EFAULT));
        }
        let bytes = self.bytes.min(size_of::<T>());
        let mut value = T::default();
        // SAFETY: both sides have `bytes`, and any bytes are a valid `T`.
        unsafe { ptr::copy_nonoverlapping(argument.cast::<u8>(), (&raw mut value).cast(), bytes) };
        let outcome = handler(&mut value);
        if self.writes_back {
            // SAFETY: as above, and `T` has no padding.
            unsafe { ptr::copy_nonoverlapping((&raw const value).cast(), argument.cast::<u8>(), bytes) };
        }
        outcome
    }
}

/// # Safety
/// `address` is null, or `count` values lie there that nobody else uses during the call.
pub(super) unsafe fn list<'a, T: Plain>(address: u64, count: u32) -> Result<&'a mut [T], Errno> {
    let first = address as *mut T;
    match count {
        0 => Ok(&mut []),
        _ if first.is_null() || !first.is_aligned() => Err(Errno(libc::EFAULT)),
        // SAFETY: the caller's promise, and the checks above.
        _ => Ok(unsafe { slice::from_raw_parts_mut(first, count as usize) }),
    }
}
