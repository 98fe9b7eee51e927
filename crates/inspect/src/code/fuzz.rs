//! Any bytes as a code object, and as its URI.

use wavetap_fuzz::{Shape, capped, fuzz, scratch};

use super::*;

#[test]
fn any_file_gives_functions_and_lines_or_an_error() {
    fuzz(Shape::Binary, 1500, &[wavetap_fuzz::elf()], |bytes| {
        let Ok(image) = Image::parse(bytes.into(), 0) else { return false };
        assert!(image.functions.is_sorted_by_key(|function| function.address));
        let lines = image.lines();
        let mut found = 0;
        for function in &image.functions {
            let last = function.address.checked_add(function.size).expect("it ends in the address space");
            found += (function.address..last).step_by(8).take(8).filter_map(|at| lines.at(at)).count();
        }
        found > 0
    });
}

#[test]
fn any_uri_names_a_file_or_has_a_size() {
    let samples = ["file:///my%20app#offset=8192&size=0x40", "memory://17#offset=0x7f0000001000&size=3000"];
    fuzz(Shape::Text, 5000, &samples, |bytes| {
        let uri = Uri::parse(&String::from_utf8_lossy(bytes));
        uri.inspect(|uri| assert!(uri.file.is_some() || uri.size.is_some())).is_some()
    });
}

#[test]
fn a_code_object_past_the_limit_is_refused_unread() {
    capped(|| {
        let path = scratch().join("sparse");
        File::create(&path).unwrap().set_len(1 << 40).unwrap();
        for uri in [format!("file://{}", path.display()), "memory://1#offset=4096&size=0x100000000".into()] {
            let refusal =
                Image::read(std::process::id(), &CodeObject { uri, load_address: 0 }).err().unwrap();
            assert!(refusal.ends_with("larger than the limit of 2 GiB for a code object"), "{refusal}");
        }
    });
}

#[test]
fn symbols_that_share_one_long_name_are_refused() {
    let mut bytes = wavetap_fuzz::elf();
    let elf = Elf::parse(&bytes).unwrap();
    let symbols = elf
        .section_headers
        .iter()
        .position(|it| it.sh_type == goblin::elf::section_header::SHT_SYMTAB)
        .unwrap();
    let (headers, strings) = (elf.header.e_shoff as usize, elf.section_headers[symbols].sh_link as usize);
    let function = |address: u64| [0x0001_0012_0000_0001, address, 0].map(u64::to_le_bytes).concat();
    let names = [&[0][..], &vec![b'a'; 1 << 20], &[0]].concat();
    for (section, content) in [(symbols, (0..1000).flat_map(function).collect()), (strings, names)] {
        let place = [bytes.len() as u64, content.len() as u64].map(u64::to_le_bytes).concat();
        bytes[headers + 64 * section + 24..][..16].copy_from_slice(&place);
        bytes.extend(content);
    }
    capped(|| assert!(Image::parse(bytes, 0).err().unwrap().ends_with("limit of 64 times its own size")));
}
