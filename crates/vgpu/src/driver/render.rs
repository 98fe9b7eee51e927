//! What libdrm does with a GPU's render node: it imports DMA buffers as *objects*, and binds parts
//! of them to addresses. The runtimes build their virtual memory management on that.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::os::fd::IntoRawFd;
use std::sync::Arc;

use wavetap_vgpu_settings::MAX_GPUS;

use super::backing::{Backing, PAGE_BYTES, Storage};
use super::buffers::{Buffer, Buffers, Source};
use super::{Driver, system};
use crate::Errno;
use crate::gpu::Gpu;

/// Added to a node's position in the descriptor that libdrm keeps for itself.
const KEPT: u64 = 1 << 16;

/// One GPU's reference to a buffer. Importing the buffer again gives the same one.
#[derive(Debug)]
struct Object {
    gpu: Gpu,
    storage: Arc<Storage>,
    references: usize,
    bound_at: Vec<u64>,
}

#[derive(Debug, Default)]
pub struct Render {
    objects: BTreeMap<u32, Object>,
    last_id: u32,
    kept: [Option<c_int>; MAX_GPUS],
}

impl Render {
    fn object(&mut self, id: u32) -> Result<&mut Object, Errno> {
        self.objects.get_mut(&id).ok_or(Errno(libc::ENOENT))
    }
}

impl Driver {
    /// The GPU whose render node `fd` is.
    pub fn gpu_behind(&self, fd: c_int) -> Result<Gpu, Errno> {
        let minor = system::position(fd)? & !KEPT;
        Gpu::all(self.settings.gpus)
            .find(|gpu| u64::from(gpu.render_minor()) == minor)
            .ok_or(Errno(libc::ENODEV))
    }

    /// The same descriptor every time, unless the runtime has closed it.
    pub fn kept_descriptor(&self, gpu: Gpu) -> Result<c_int, Errno> {
        let position = KEPT | u64::from(gpu.render_minor());
        let kept = &mut self.render.lock().kept[gpu.index()];
        match kept.filter(|&fd| self.backing.is_behind(fd) && system::position(fd).ok() == Some(position)) {
            Some(fd) => Ok(fd),
            None => Ok(*kept.insert(self.backing.open_at(position)?.into_raw_fd())),
        }
    }

    pub fn import_object(&self, gpu: Gpu, fd: c_int) -> Result<u32, Errno> {
        let storage = self.backing.import(fd)?;
        let mut render = self.render.lock();
        let mut objects = render.objects.iter_mut();
        if let Some((&id, known)) =
            objects.find(|(_, known)| known.gpu == gpu && known.storage.is_same(&storage))
        {
            known.references += 1;
            return Ok(id);
        }
        let id = render.last_id.checked_add(1).ok_or(Errno(libc::ENOSPC))?;
        render.last_id = id;
        render
            .objects
            .insert(id, Object { gpu, storage: Arc::new(storage), references: 1, bound_at: Vec::new() });
        Ok(id)
    }

    pub fn export_object(&self, id: u32) -> Result<c_int, Errno> {
        Ok(self.backing.export(&*self.object_storage(id)?)?.into_raw_fd())
    }

    /// The last reference takes the object's addresses with it.
    pub fn release_object(&'static self, id: u32) -> Result<(), Errno> {
        let mut render = self.render.lock();
        let object = render.object(id)?;
        if object.references > 1 {
            object.references -= 1;
            return Ok(());
        }
        while let Some(address) = object.bound_at.pop() {
            self.leave(&mut self.buffers.lock(), object.gpu, address)?;
        }
        render.objects.remove(&id);
        Ok(())
    }

    pub fn object_storage(&self, id: u32) -> Result<Arc<Storage>, Errno> {
        Ok(self.render.lock().object(id)?.storage.clone())
    }

    /// Where `mmap` on the node finds the object. Another process's can be mapped but not touched.
    pub fn object_mmap_offset(&self, id: u32) -> Result<u64, Errno> {
        Ok(self.backing.mmap_offset(&*self.object_storage(id)?).unwrap_or(Backing::NOWHERE))
    }

    /// All GPUs share one page table, so those that bind an address must bind the same memory there.
    pub fn bind_object(&'static self, id: u32, offset: u64, bytes: u64, address: u64) -> Result<(), Errno> {
        let (mut render, mut buffers) = (self.render.lock(), self.buffers.lock());
        let Object { gpu, storage, bound_at, .. } = render.object(id)?;
        if address == 0
            || bytes == 0
            || !offset.is_multiple_of(PAGE_BYTES)
            || offset.saturating_add(bytes) > storage.bytes()
        {
            return Err(Errno(libc::EINVAL));
        }
        let bytes = bytes.next_multiple_of(PAGE_BYTES);
        let handle = match buffers.mapped_in(address, bytes) {
            None => buffers.adopt(
                address,
                bytes,
                storage.host() + offset as usize,
                Source::Bound(storage.clone()),
            )?,
            Some(handle) => {
                let Buffer { mapping, source: Source::Bound(bound) } = buffers.get(handle)? else {
                    return Err(Errno(libc::EINVAL));
                };
                let part = (mapping.address, (mapping.host - bound.host()) as u64, mapping.bytes);
                if !bound.is_same(storage) || part != (address, offset, bytes) || mapping.gpus.contains(*gpu)
                {
                    return Err(Errno(libc::EINVAL));
                }
                handle
            }
        };
        buffers.set_access(handle, [*gpu], true, |mapping| self.tell(mapping))?;
        bound_at.push(address);
        Ok(())
    }

    pub fn unbind_object(&'static self, id: u32, address: u64) -> Result<(), Errno> {
        let mut render = self.render.lock();
        let object = render.object(id)?;
        let place = object.bound_at.iter().position(|&bound| bound == address).ok_or(Errno(libc::ENOENT))?;
        object.bound_at.swap_remove(place);
        self.leave(&mut self.buffers.lock(), object.gpu, address)
    }

    fn leave(&'static self, buffers: &mut Buffers, gpu: Gpu, address: u64) -> Result<(), Errno> {
        let handle = buffers.mapped_in(address, 1).ok_or(Errno(libc::ENOENT))?;
        buffers.set_access(handle, [gpu], false, |mapping| self.tell(mapping))?;
        if buffers.get(handle)?.mapping.gpus.is_empty() {
            buffers.free(&self.backing, handle);
        }
        Ok(())
    }
}
