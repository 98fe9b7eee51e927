//! KFD's ways to share a buffer: as a DMA buffer, and by an IPC handle.

use std::ffi::c_int;
use std::os::fd::IntoRawFd;

use super::backing::{Backing, Storage};
use super::buffers::Source;
use super::{Driver, abi, system};
use crate::Errno;

impl Driver {
    pub(super) fn export_dma_buffer(&self, request: &mut abi::ExportDmaBuffer) -> Result<(), Errno> {
        let descriptor = self.backing.export(self.buffers.lock().share(request.handle)?)?;
        if request.flags as c_int & libc::O_CLOEXEC == 0 {
            system::keep_across_exec(&descriptor)?;
        }
        request.fd = descriptor.into_raw_fd();
        Ok(())
    }

    /// KFD's metadata describes images, which no buffer here is.
    pub(super) fn dma_buffer_info(&self, request: &mut abi::DmaBufferInfo) -> Result<(), Errno> {
        let storage = self.backing.import(request.fd)?;
        (request.bytes, request.metadata_bytes) = (storage.bytes(), 0);
        (request.gpu_id, request.flags) = (storage.gpu_id(), storage.flags() & abi::memory_flag::PLACE);
        Ok(())
    }

    pub(super) fn import_dma_buffer(&self, request: &mut abi::ImportDmaBuffer) -> Result<(), Errno> {
        self.gpu(request.gpu_id)?;
        request.handle = self.adopt(request.address, self.backing.import(request.fd)?, false)?;
        Ok(())
    }

    pub(super) fn export_ipc_handle(&self, request: &mut abi::ExportIpc) -> Result<(), Errno> {
        let mut buffers = self.buffers.lock();
        let storage = buffers.share(request.handle)?;
        storage.set_ipc_flags(request.flags);
        request.name = self.backing.name(storage);
        Ok(())
    }

    /// The runtime goes on to map the device node at the buffer's address. Another process's memory
    /// is not in this node, so it gets a placeholder, which [`Driver::map`] replaces.
    pub(super) fn import_ipc_handle(&self, request: &mut abi::ImportIpc) -> Result<(), Errno> {
        self.gpu(request.gpu_id)?;
        let storage = self.backing.import_by_name(request.name)?;
        let offset = self.backing.mmap_offset(&storage);
        (request.flags, request.mmap_offset) = (storage.ipc_flags(), offset.unwrap_or(Backing::NOWHERE));
        request.handle = self.adopt(request.address, storage, offset.is_none() && request.address != 0)?;
        Ok(())
    }

    fn adopt(&self, address: u64, storage: Storage, owes_view: bool) -> Result<u64, Errno> {
        let (bytes, host) = (storage.bytes(), storage.host());
        self.buffers.lock().adopt(address, bytes, host, Source::Imported { storage, owes_view })
    }
}
