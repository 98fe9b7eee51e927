//! Real code: every instruction of every gfx90a code object that we can get.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use goblin::elf::Elf;
use goblin::elf::header::{ELFMAG, EM_AMDGPU};
use goblin::elf::section_header::SHF_EXECINSTR;
use wavetap_isa::{Architecture, DecodeError, decode};
use wavetap_tests::{Program, Run, Runtime, on_each_runtime};

use super::llvm::{Differences, agrees, disassemble, ours};

/// In the low byte of an ELF header's flags.
const MACHINE_GFX90A: u32 = 0x3f;

/// The distinct instructions of some code, and how many it has in all.
#[derive(Default)]
struct Corpus {
    words: HashSet<u64>,
    instructions: u64,
}

impl Corpus {
    fn add_code(&mut self, mut code: &[u8]) {
        while code.len() >= 4 {
            let size = match decode(Architecture::Gfx90a, code) {
                Ok(instruction) => instruction.size,
                Err(DecodeError::Unsupported { size, .. }) => size,
                Err(_) => 8,
            };
            let (bytes, rest) = code.split_at(code.len().min(size.into()));
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            self.words.insert(u64::from_le_bytes(word));
            self.instructions += 1;
            code = rest;
        }
    }

    /// Adds the code objects that a file is or holds uncompressed, or those of all files under a folder.
    fn add_path(&mut self, path: &Path) {
        if path.is_dir() {
            let entries = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
            return entries.filter(|entry| !entry.is_symlink()).for_each(|entry| self.add_path(&entry));
        }
        let file = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        for image in memchr::memmem::find_iter(&file, ELFMAG).map(|start| &file[start..]) {
            let Ok(header) = Elf::parse_header(image) else { continue };
            if header.e_machine != EM_AMDGPU || header.e_flags & 0xff != MACHINE_GFX90A {
                continue;
            }
            for section in Elf::parse(image).unwrap().section_headers {
                if section.sh_flags & u64::from(SHF_EXECINSTR) != 0 {
                    self.add_code(&image[section.file_range().unwrap()]);
                }
            }
        }
    }

    #[track_caller]
    fn compare(self, at_least: u64) {
        println!("{} instructions, {} of them distinct", self.instructions, self.words.len());
        assert!(self.instructions >= at_least, "only {} instructions were found", self.instructions);
        let words: Vec<_> = self.words.into_iter().collect();
        let mut differences = Differences::default();
        for (&word, answer) in words.iter().zip(disassemble(&words)) {
            match ours(word) {
                Ok(instruction) if agrees(&instruction, &answer) => {}
                Err(DecodeError::Unsupported { family: "image", size })
                    if answer.text.starts_with("image_") && answer.size == usize::from(size) => {}
                _ => differences.add(word, &answer),
            }
        }
        differences.assert_none();
    }
}

fn compare_paths(paths: impl IntoIterator<Item = PathBuf>, at_least: u64) {
    let mut corpus = Corpus::default();
    paths.into_iter().for_each(|path| corpus.add_path(&path));
    corpus.compare(at_least);
}

#[test]
fn our_kernels_read_as_in_llvm() {
    for level in ["-O0", "-O3"] {
        compare_paths([Program::new("kernels/all.hip").flag(level).build(Runtime::Rocm7)], 5_000);
    }
}

/// ROCr's library holds its image kernels and its trap handler as code objects, and its copy and fill
/// kernels as bare words.
#[test]
fn the_kernels_in_rocr_read_as_in_llvm() {
    // s_load_dwordx4 s[4:7], s[0:1], 0x0
    const FIRST: [u8; 8] = 0xc00a_0100_u64.to_le_bytes();
    const END_PROGRAM: [u8; 4] = 0xbf81_0000_u32.to_le_bytes();
    for runtime in [Runtime::Rocm5_2, Runtime::Rocm6_3, Runtime::Rocm7] {
        let path = runtime.lib("libhsa-runtime64.so.1");
        let library = fs::read(&path).unwrap();
        let mut bare = Corpus::default();
        for code in memchr::memmem::find_iter(&library, &FIRST).map(|start| &library[start..]) {
            let words = code.chunks(4).position(|word| word == END_PROGRAM).unwrap() + 1;
            bare.add_code(&code[..4 * words]);
        }
        bare.compare(100);
        compare_paths([path], 100);
    }
}

on_each_runtime!(vgpu_only: the_kernels_that_hip_compiles_read_as_in_llvm);

/// HIP compiles its copy and fill kernels as it starts, and ROCr's loader can write down what it loads.
fn the_kernels_that_hip_compiles_read_as_in_llvm(runtime: Runtime) {
    let program = Program::new("run/demo.hip").build(runtime);
    let outcome = Run::new(program).env("LOADER_OPTIONS_APPEND", "-dump-code").succeed();
    compare_paths([outcome.dir().to_owned()], 1_000);
}

#[test]
#[ignore = "by hand: WAVETAP_TEST_ISA_PATH lists the libraries or folders"]
fn the_kernels_of_libraries_read_as_in_llvm() {
    compare_paths(env::split_paths(&env::var_os("WAVETAP_TEST_ISA_PATH").expect("WAVETAP_TEST_ISA_PATH")), 1);
}
