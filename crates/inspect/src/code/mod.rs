//! A loaded code object's ELF file: its functions and its source lines.

#[cfg(test)]
mod fuzz;
mod lines;
mod uri;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::{fmt, iter};

use goblin::elf::Elf;
use wavetap_debug::{CodeObject, Host, Process};

pub use lines::{Lines, SourceLine};
use uri::Uri;

const NAMES_PER_BYTE: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub symbol: String,
    /// Demangled, with its parameters.
    pub signature: String,
    /// Demangled, without parameters or return type.
    pub name: String,
    /// Whether another function of its code object has the same `name`.
    pub is_overloaded: bool,
    /// In the ELF file's own addresses.
    pub address: u64,
    pub size: u64,
}

impl Function {
    pub fn new(symbol: &str, address: u64, size: u64) -> Self {
        let [signature, name] = [wavetap_demangle::signature, wavetap_demangle::name]
            .map(|demangle| demangle(symbol.as_bytes()).unwrap_or_else(|| symbol.into()));
        Self { symbol: symbol.into(), signature, name, is_overloaded: false, address, size }
    }

    /// The shortest name that is its own.
    pub fn label(&self) -> &str {
        if self.is_overloaded { &self.signature } else { &self.name }
    }

    pub fn holds(&self, address: u64) -> bool {
        address.checked_sub(self.address).is_some_and(|offset| offset < self.size)
    }
}

pub struct Image {
    bytes: Vec<u8>,
    pub load_address: u64,
    /// By address.
    pub functions: Vec<Function>,
}

impl Image {
    /// The error is a sentence for the user.
    pub fn read(pid: u32, object: &CodeObject) -> Result<Self, String> {
        let explain =
            |cause: &dyn fmt::Display| format!("cannot read the code object {}: {cause}", object.uri);
        let uri = Uri::parse(&object.uri).ok_or_else(|| explain(&"its name has an unknown form"))?;
        let bytes = fetch(pid, &uri).map_err(|cause| explain(&cause))?;
        Self::parse(bytes, object.load_address).map_err(|cause| explain(&cause))
    }

    fn parse(bytes: Vec<u8>, load_address: u64) -> Result<Self, String> {
        let functions = functions(&Elf::parse(&bytes).map_err(|cause| cause.to_string())?, bytes.len())?;
        Ok(Self { bytes, load_address, functions })
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines::new(&self.bytes)
    }
}

fn fetch(pid: u32, uri: &Uri) -> io::Result<Vec<u8>> {
    let process = Path::new("/proc").join(pid.to_string());
    // The process may be in a container.
    let path = match &uri.file {
        Some(path) => process.join("root").join(path.strip_prefix("/").unwrap_or(path)),
        None => process.join("mem"),
    };
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let size = uri.size.unwrap_or(file.metadata()?.len().saturating_sub(uri.offset));
    wavetap_limits::CODE_OBJECT.admit(size)?;
    file.seek(SeekFrom::Start(uri.offset))?;
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn functions(elf: &Elf<'_>, file_bytes: usize) -> Result<Vec<Function>, String> {
    // Any number of symbols may share the bytes of one long name.
    let mut left = NAMES_PER_BYTE * file_bytes + (1 << 20);
    let mut spend = |bytes: usize| {
        left = left.checked_sub(bytes).ok_or_else(|| {
            format!("its functions' names are past the limit of {NAMES_PER_BYTE} times its own size")
        })?;
        Ok::<_, String>(())
    };
    let mut found = BTreeMap::new();
    for (table, names) in [(&elf.syms, &elf.strtab), (&elf.dynsyms, &elf.dynstrtab)] {
        for symbol in table.iter().filter(|symbol| symbol.is_function() && symbol.st_shndx != 0) {
            let Some(section) = elf.section_headers.get(symbol.st_shndx) else { continue };
            let room = section.sh_addr.saturating_add(section.sh_size).saturating_sub(symbol.st_value);
            let name = names.get_at(symbol.st_name).unwrap_or_default();
            spend(name.len())?;
            found.entry((symbol.st_value, name)).or_insert((symbol.st_size, room));
        }
    }
    let mut functions = Vec::new();
    for (&(address, name), &(size, room)) in &found {
        // Hand-written assembly often states no size.
        let next =
            found.range((address.saturating_add(1), "")..).next().map_or(room, |(it, _)| it.0 - address);
        let function = Function::new(name, address, if size == 0 { next } else { size }.min(room));
        spend(function.signature.len())?;
        functions.push(function);
    }
    let mut uses = BTreeMap::<String, usize>::new();
    functions.iter().for_each(|function| *uses.entry(function.name.clone()).or_default() += 1);
    functions.iter_mut().for_each(|function| function.is_overloaded = uses[&function.name] > 1);
    Ok(functions)
}

/// An address in GPU code, with what is known of it.
#[derive(Clone, Debug, Default)]
pub struct Location {
    pub address: u64,
    /// The function that holds it, and the offset in that.
    pub function: Option<(String, u64)>,
    pub source: Option<SourceLine>,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.function {
            Some((function, offset)) => write!(out, "{function}+{offset}"),
            None => write!(out, "{:#x}", self.address),
        }
    }
}

/// Looks up addresses, reading only the code objects that they may lie in.
pub fn locate<H: Host>(
    gpu: &mut Process<H>,
    addresses: impl IntoIterator<Item = u64>,
) -> crate::error::Result<BTreeMap<u64, Location>> {
    let unknown = |address| (address, Location { address, ..Location::default() });
    let mut places: BTreeMap<_, _> = addresses.into_iter().map(unknown).collect();
    let mut objects = Vec::new();
    for id in gpu.code_objects()? {
        objects.push(gpu.code_object(id)?.clone());
    }
    objects.sort_by_key(|object| object.load_address);
    let ends = objects.iter().skip(1).map(|next| next.load_address).chain(iter::once(u64::MAX));
    for (object, end) in objects.iter().zip(ends) {
        let mut inside = places.range_mut(object.load_address..end).map(|(_, place)| place).peekable();
        let image = match inside.peek().and(gpu.pid()).map(|pid| Image::read(pid, object)) {
            None => continue,
            Some(Ok(image)) => image,
            Some(Err(message)) => {
                gpu.host_mut().log(wavetap_debug::Level::Warning, &message);
                continue;
            }
        };
        let lines = image.lines();
        for place in inside {
            let address = place.address - image.load_address;
            let function = image.functions.iter().find(|function| function.holds(address));
            place.function =
                function.map(|function| (function.label().to_owned(), address - function.address));
            // What the compiler adds, such as a wait, has no line, and serves what comes next.
            place.source = function.and_then(|function| {
                (address..)
                    .step_by(4)
                    .take(16)
                    .take_while(|&at| function.holds(at))
                    .find_map(|at| lines.at(at))
            });
        }
    }
    Ok(places)
}
