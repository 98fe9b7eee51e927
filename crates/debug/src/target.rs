//! The two ways to a process, its driver and its host, and its global memory through them.

use crate::driver::Driver;
use crate::{Error, Host, Level, Result};

pub(crate) struct Target<H> {
    /// Gone with the process, so that a reused pid is never touched.
    pub driver: Option<Box<dyn Driver>>,
    pub host: H,
}

impl<H: Host> Target<H> {
    pub fn driver(&mut self) -> Result<&mut dyn Driver> {
        match &mut self.driver {
            Some(driver) => Ok(driver.as_mut()),
            None => Err(Error::Exited),
        }
    }

    pub fn warn(&mut self, message: &str) {
        self.host.log(Level::Warning, message);
    }

    /// Reads up to the first hole. It fails if that is the first byte.
    pub fn read_some(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize> {
        match self.driver()?.read(address, bytes)? {
            0 if !bytes.is_empty() => some(self.host.read_memory(address, bytes).min(bytes.len()), address),
            count => Ok(count),
        }
    }

    pub fn write_some(&mut self, address: u64, bytes: &[u8]) -> Result<usize> {
        match self.driver()?.write(address, bytes)? {
            0 if !bytes.is_empty() => some(self.host.write_memory(address, bytes).min(bytes.len()), address),
            count => Ok(count),
        }
    }

    pub fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            done += self.read_some(address.wrapping_add(done as u64), &mut bytes[done..])?;
        }
        Ok(())
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            done += self.write_some(address.wrapping_add(done as u64), &bytes[done..])?;
        }
        Ok(())
    }

    pub fn bytes<const N: usize>(&mut self, address: u64) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read(address, &mut bytes).map(|()| bytes)
    }

    pub fn u32(&mut self, address: u64) -> Result<u32> {
        self.bytes(address).map(u32::from_le_bytes)
    }

    pub fn u64(&mut self, address: u64) -> Result<u64> {
        self.bytes(address).map(u64::from_le_bytes)
    }

    pub fn words(&mut self, address: u64, words: &mut [u32]) -> Result<()> {
        let mut bytes = vec![0; size_of_val(words)];
        self.read(address, &mut bytes)?;
        for (word, chunk) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u32::from_le_bytes(*chunk);
        }
        Ok(())
    }
}

fn some(count: usize, address: u64) -> Result<usize> {
    if count == 0 { Err(Error::MemoryAccess(address)) } else { Ok(count) }
}
