//! Source lines, from a code object's DWARF.

use std::fmt;

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use goblin::elf::Elf;

/// Where HIP, the compiler and the device libraries keep what they inline into a kernel.
const TOOLCHAIN_FOLDERS: [&str; 5] = ["/include/hip/", "/lib/clang/", "/include/c++/", "/ockl/", "/ocml/"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

pub struct Lines<'b>(Option<addr2line::Context<EndianSlice<'b, LittleEndian>>>);

impl<'b> Lines<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Self(Elf::parse(bytes).ok().and_then(|elf| {
            let named =
                |name| elf.section_headers.iter().find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(name));
            let dwarf = Dwarf::load(|id| {
                let data = named(id.name()).and_then(|header| bytes.get(header.file_range()?));
                Ok::<_, ()>(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
            });
            addr2line::Context::from_dwarf(dwarf.ok()?).ok()
        }))
    }

    /// The line of an ELF address. Within something of the toolchain's that was inlined, such as
    /// `atomicAdd`, it is the line that used it.
    pub fn at(&self, address: u64) -> Option<SourceLine> {
        let mut frames = self.0.as_ref()?.find_frames(address).skip_all_loads().ok()?;
        let mut found = None;
        while let Ok(Some(frame)) = frames.next() {
            let Some((file, line)) = frame.location.and_then(|it| it.file.zip(Some(it.line))) else {
                continue;
            };
            let here = line.map(|line| SourceLine { file: file.replace(char::is_control, "?"), line });
            if !TOOLCHAIN_FOLDERS.iter().any(|folder| file.contains(folder)) {
                return here;
            }
            found = found.or(here);
        }
        found
    }
}
