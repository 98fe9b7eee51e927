//! A kernel's name. A loaded code object keeps its ELF header and its dynamic symbols, unrelocated.

use goblin::container::{Container, Ctx, Endian};
use goblin::elf::dynamic::{DT_HASH, DT_STRSZ, DT_STRTAB, DT_SYMTAB};
use goblin::elf::header::{EI_ABIVERSION, ELFMAG, EM_AMDGPU};
use goblin::elf::program_header::PT_DYNAMIC;
use goblin::elf::{Dynamic, Elf, Header, ProgramHeader, Symtab};
use goblin::elf64::{header::SIZEOF_EHDR, program_header::SIZEOF_PHDR, sym::SIZEOF_SYM};

use super::Name;
use crate::device::compute::CODE;
use crate::device::memory::{Fault, Memory, Span};

const PAGE_BYTES: u64 = 4096;
/// No real table is larger. The bytes are the application's, and may be anything.
const LARGEST_TABLE: u64 = 256 << 20;
const ABI_VERSION_OF_V5: u8 = 3;

#[derive(Debug)]
pub struct Symbol {
    pub name: Name,
    /// Whether the code object's version is below 5.
    pub before_v5: bool,
}

/// The symbol at a kernel object, or `None` if that is in no code object.
pub fn find(object: u64, memory: Memory<'_>) -> Result<Option<Symbol>, Fault> {
    memory.span(object, CODE)?.load32(0)?;
    let pages = memory.mapping(object, CODE)?.address / PAGE_BYTES..=object / PAGE_BYTES;
    let image = pages.rev().find_map(|page| Image::at(page * PAGE_BYTES, memory));
    Ok(image
        .and_then(|it| symbol_at(object - it.address, &it.header, |offset, length| it.bytes(offset, length))))
}

struct Image<'a> {
    address: u64,
    span: Span<'a>,
    header: Header,
}

impl<'a> Image<'a> {
    fn at(address: u64, memory: Memory<'a>) -> Option<Self> {
        let span = memory.span(address, CODE).ok()?;
        let mut bytes = [0; SIZEOF_EHDR];
        span.read(0, &mut bytes).ok().filter(|()| bytes.starts_with(ELFMAG))?;
        let header = Elf::parse_header(&bytes).ok().filter(|header| header.e_machine == EM_AMDGPU)?;
        Some(Self { address, span, header })
    }

    fn bytes(&self, offset: u64, length: u64) -> Option<Vec<u8>> {
        let fits = length <= LARGEST_TABLE && offset.checked_add(length)? <= self.span.len();
        let mut bytes = vec![0; fits.then_some(length as usize)?];
        self.span.read(offset, &mut bytes).ok().map(|()| bytes)
    }
}

/// `bytes` gives a part of the loaded image by its offset and length.
fn symbol_at(offset: u64, header: &Header, bytes: impl Fn(u64, u64) -> Option<Vec<u8>>) -> Option<Symbol> {
    let context = Ctx::new(Container::Big, Endian::Little);
    let count = usize::from(header.e_phnum);
    let segments = bytes(header.e_phoff, (count * SIZEOF_PHDR) as u64)?;
    let segments = ProgramHeader::parse(&segments, 0, count, context).ok()?;
    let segment = segments.into_iter().find(|segment| segment.p_type == PT_DYNAMIC)?;
    let dynamic = bytes(segment.p_vaddr, segment.p_filesz)?;
    let dynamic = Dynamic::parse(&dynamic, &[ProgramHeader { p_offset: 0, ..segment }], context).ok()??;
    let entry = |tag| dynamic.dyns.iter().find(|entry| entry.d_tag == tag).map(|entry| entry.d_val);

    // The hash table's second word counts the symbols.
    let count = u32::from_le_bytes(bytes(entry(DT_HASH)?, 8)?[4..].try_into().ok()?) as usize;
    let symbols = bytes(entry(DT_SYMTAB)?, (count * SIZEOF_SYM) as u64)?;
    let symbols = Symtab::parse(&symbols, 0, count, context).ok()?;
    let symbol = symbols.iter().find(|symbol| symbol.st_name != 0 && symbol.st_value == offset)?;
    let strings = bytes(entry(DT_STRTAB)?, entry(DT_STRSZ)?)?;
    let name = strings.get(symbol.st_name..)?.split(|&byte| byte == 0).next()?;
    Some(Symbol {
        name: String::from_utf8_lossy(name).into(),
        before_v5: header.e_ident[EI_ABIVERSION] < ABI_VERSION_OF_V5,
    })
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_loaded_image_gives_a_symbol_or_none() {
        let sample = wavetap_fuzz::elf();
        let elf = Elf::parse(&sample).unwrap();
        let wanted = elf.dynsyms.iter().find(|it| elf.dynstrtab.get_at(it.st_name) == Some("plain")).unwrap();
        // What follows is not loaded.
        let loaded = elf.program_headers.iter().map(|it| it.file_range().end).max().unwrap();
        fuzz(Shape::Binary, 3000, &[&sample[..loaded]], |image| {
            let bytes = |offset, length| Some(image.get(offset as usize..)?.get(..length as usize)?.to_vec());
            let symbol =
                Elf::parse_header(image).ok().and_then(|header| symbol_at(wanted.st_value, &header, bytes));
            symbol.is_some_and(|symbol| &*symbol.name == "plain")
        });
    }
}
