//! What an ELF file says of addresses in it: by its DWARF if it has any, or else by its symbols.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use goblin::elf::section_header::SHF_COMPRESSED;
use goblin::elf::{Elf, note};
use memmap2::Mmap;
use wavetap_trace::Module;

use super::Frame;
use crate::{KernelNames, names};

type Lines<'b> = addr2line::Context<EndianSlice<'b, LittleEndian>>;

/// At least one frame for each of `addresses`, which ascend. `None` if the file is gone or has changed.
pub fn look_up(module: &Module, addresses: &[u64]) -> Option<Vec<Vec<Frame>>> {
    // A capture may name anything, and opening a pipe would wait for ever.
    let path = Some(Path::new(OsStr::from_bytes(&module.path))).filter(|path| path.is_file())?;
    // SAFETY: programs and libraries are replaced, not changed in place. They can be too large to read.
    let bytes = unsafe { Mmap::map(&File::open(path).ok()?) }.ok()?;
    let elf = Elf::parse(&bytes).ok()?;
    let mut notes = elf.iter_note_headers(&bytes).into_iter().flatten().map_while(Result::ok);
    let build_id = notes.find(|it| it.n_type == note::NT_GNU_BUILD_ID && it.name == "GNU");
    if build_id.map_or(&[][..], |it| it.desc) != module.build_id {
        return None;
    }
    let lines = lines(&elf, &bytes);
    let describe = |(&address, symbol): (&u64, Option<&str>)| {
        let mut frames = lines.as_ref().and_then(|lines| inlined(lines, address)).unwrap_or_default();
        // The symbol has the whole name of the outermost function, which DWARF may lack.
        let outermost = frames.pop().unwrap_or_default();
        frames.push(Frame {
            function: symbol.map(|it| demangle(it.as_bytes())).or(outermost.function),
            ..outermost
        });
        frames
    };
    Some(addresses.iter().zip(symbols(&elf, addresses)).map(describe).collect())
}

fn demangle(symbol: &[u8]) -> String {
    names::kernel(symbol, KernelNames::Demangled)
}

/// The function that holds each address. The nearest one would be wrong in a stripped file.
fn symbols<'b>(elf: &Elf<'b>, addresses: &[u64]) -> Vec<Option<&'b str>> {
    let mut found = vec![None; addresses.len()];
    for (table, strings) in [(&elf.dynsyms, &elf.dynstrtab), (&elf.syms, &elf.strtab)] {
        for symbol in table.iter().filter(|symbol| symbol.is_function()) {
            let ends = [symbol.st_value, symbol.st_value.saturating_add(symbol.st_size)];
            let [first, last] = ends.map(|end| addresses.partition_point(|&address| address < end));
            for name in found.get_mut(first..last).unwrap_or_default() {
                *name = name.or(strings.get_at(symbol.st_name).filter(|name| !name.is_empty()));
            }
        }
    }
    found
}

fn lines<'b>(elf: &Elf<'_>, bytes: &'b [u8]) -> Option<Lines<'b>> {
    let section = |name: &str| {
        let header =
            elf.section_headers.iter().find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(name))?;
        bytes.get(header.file_range()?).filter(|_| header.sh_flags & u64::from(SHF_COMPRESSED) == 0)
    };
    let load = |id: gimli::SectionId| {
        Ok::<_, ()>(EndianSlice::new(section(id.name()).unwrap_or_default(), LittleEndian))
    };
    Lines::from_dwarf(gimli::Dwarf::load(load).ok()?).ok()
}

/// The innermost first.
fn inlined(lines: &Lines<'_>, address: u64) -> Option<Vec<Frame>> {
    let (mut found, mut frames) = (lines.find_frames(address).skip_all_loads().ok()?, Vec::new());
    while let Some(frame) = found.next().ok()? {
        frames.push(Frame {
            function: frame.function.map(|it| demangle(it.name.slice())),
            line: frame.location.and_then(|it| Some((it.file?.to_owned(), it.line?))),
            ..Frame::default()
        });
    }
    Some(frames)
}
