//! Looks symbols up in the loaded libraries' own tables.
//!
//! Opening a library, even one that is loaded, runs its constructors if they have not run yet, and
//! we are often called from inside somebody's constructor. Reading its tables runs nothing.

use std::ffi::{CStr, c_char, c_void};

use goblin::elf::dynamic::{DT_GNU_HASH, DT_HASH, DT_NULL, DT_STRTAB, DT_SYMTAB};
use goblin::elf64::dynamic::Dyn;
use goblin::elf64::gnu_hash::hash;
use goblin::elf64::sym::Sym;

use super::{Address, Loaded, map_loaded};

/// Every definition of `name` in the program or a loaded library, in load order, global or not.
pub fn definitions(name: &CStr) -> Vec<Address> {
    map_loaded(|library| definition(library, name))
}

fn definition(library: Loaded<'_>, name: &CStr) -> Option<Address> {
    let base = library.bias as u64;
    let dynamic = library.segments(libc::PT_DYNAMIC).next()?.addresses.start as *const Dyn;
    // SAFETY: the library stays mapped while it is lent. All of these are the tables that the
    // loader itself searches, read as it reads them.
    unsafe {
        let table = |tag| {
            let mut entries =
                (0..).map(|index| *dynamic.add(index)).take_while(|entry| entry.d_tag != DT_NULL);
            // The loader has made these addresses absolute, except where it cannot write.
            entries
                .find(|entry| entry.d_tag == tag)
                .map(|entry| entry.d_val + if entry.d_val < base { base } else { 0 })
        };
        let (symbols, names) = (table(DT_SYMTAB)? as *const Sym, table(DT_STRTAB)? as *const c_char);
        let candidates = match table(DT_GNU_HASH) {
            Some(hashes) => chain_of(hashes as *const u32, hash(name.to_str().ok()?)),
            None => 0..*(table(DT_HASH)? as *const u32).add(1),
        };
        let defines =
            |symbol: &Sym| symbol.st_shndx != 0 && CStr::from_ptr(names.add(symbol.st_name as usize)) == name;
        let symbol = candidates.map(|index| *symbols.add(index as usize)).find(defines)?;
        Address::new((base + symbol.st_value) as *mut c_void)
    }
}

/// The symbols in a hash's bucket.
///
/// # Safety
/// `table` is a GNU hash table.
unsafe fn chain_of(table: *const u32, hash: u32) -> std::ops::Range<u32> {
    // SAFETY: four words lead the table. Its filter, its buckets and a word for each symbol follow.
    unsafe {
        let [bucket_count, first_symbol, filter_words, _] = *table.cast::<[u32; 4]>();
        let buckets = table.add(4 + 2 * filter_words as usize);
        let start = hash.checked_rem(bucket_count).map_or(0, |bucket| *buckets.add(bucket as usize));
        if start == 0 || start < first_symbol {
            return 0..0;
        }
        let ends_chain =
            |symbol: &u32| *buckets.add((bucket_count + symbol - first_symbol) as usize) & 1 == 1;
        start..(start..).find(ends_chain).unwrap_or(start) + 1
    }
}
