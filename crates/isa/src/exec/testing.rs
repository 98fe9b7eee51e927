//! A wave with some memory, and LLVM's assembler to give it code.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{LazyLock, atomic::AtomicU64},
};

use super::{Access, Fault, Memory, Program, Region, Row, Stop, Vreg, Watch, Wave, bus::Bus};

pub const CODE: u64 = 0x10_0000;
/// Two mappings of `SIZE` bytes meet here, where an address's high dword changes.
pub const SEAM: u64 = 0x7f00_0000_0000;
pub const DATA: u64 = SEAM - SIZE;
pub const READ_ONLY: u64 = 0x20_0000;
pub const SIZE: u64 = 0x8000;

/// The `.text` that LLVM makes of `source`.
pub fn assemble(source: &str) -> Vec<u8> {
    static CLANG: LazyLock<PathBuf> = LazyLock::new(|| {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/get-rocm");
        let output = Command::new(script).arg("5.2").stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success(), "scripts/get-rocm failed");
        Path::new(String::from_utf8(output.stdout).unwrap().trim()).join("bin/clang")
    });
    let mut clang = Command::new(&*CLANG)
        .args("-cc1as -triple amdgcn-amd-amdhsa -target-cpu gfx90a -filetype obj -o - -".split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    clang.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = clang.wait_with_output().unwrap();
    assert!(output.status.success(), "LLVM refused:\n{source}");
    let elf = goblin::elf::Elf::parse(&output.stdout).unwrap();
    let text =
        elf.section_headers.iter().find(|section| &elf.shdr_strtab[section.sh_name] == ".text").unwrap();
    output.stdout[text.file_range().unwrap()].to_vec()
}

/// The code of each source, ended by `s_endpgm`, from one run of the assembler.
pub fn assemble_each<S: AsRef<str>>(sources: impl IntoIterator<Item = S>) -> Vec<Vec<u8>> {
    let source: String =
        sources.into_iter().map(|one| format!("{}\ns_endpgm\n.p2align 7\n", one.as_ref())).collect();
    assemble(&source).chunks(128).map(<[u8]>::to_vec).collect()
}

/// Memory at `CODE`, `DATA`, `SEAM` and `READ_ONLY`. The last is a view of `DATA`.
pub struct Mappings {
    words: [Vec<AtomicU64>; 3],
    pub watches: [Option<Watch>; 4],
}

impl Memory for Mappings {
    fn region(&self, address: u64) -> Option<Region<'_>> {
        let [code, data, more] = &self.words;
        let writable =
            [(CODE, code), (DATA, data), (SEAM, more)].map(|(at, words)| Region::from_atomics(at, words));
        let read_only = Region::from_atomics(READ_ONLY, data).read_only();
        writable.into_iter().chain([read_only]).find(|region| region.holds(address))
    }

    fn clock(&self) -> u64 {
        0x11_0000_0001
    }

    fn real_time(&self) -> u64 {
        0x22_0000_0002
    }

    fn watches(&self) -> [Option<Watch>; 4] {
        self.watches
    }
}

pub struct Rig {
    pub wave: Wave,
    pub lds: Vec<u8>,
    pub memory: Mappings,
    pub program: Program,
}

impl Rig {
    /// All lanes are active, and there are 4 KiB of LDS.
    pub fn new() -> Rig {
        let words = [(); 3].map(|()| (0..SIZE / 8).map(|_| AtomicU64::new(0)).collect());
        let mut wave = Wave::new();
        wave.set_exec(u64::MAX);
        Rig {
            wave,
            lds: vec![0; 4096],
            memory: Mappings { words, watches: [None; 4] },
            program: Program::new(),
        }
    }

    /// Puts the wave at the start of new code.
    pub fn load(&mut self, code: &[u8]) {
        self.write(CODE, code);
        (self.program, self.wave.pc) = (Program::new(), CODE);
    }

    pub fn resume(&mut self) -> Stop {
        self.program.run(&mut self.wave, &mut self.lds, &self.memory, 10_000)
    }

    /// Runs `source` up to its first stop.
    pub fn start(&mut self, source: &str) -> Stop {
        self.load(&assemble(&format!("{source}\ns_endpgm")));
        self.resume()
    }

    /// Runs `source` to its end.
    #[track_caller]
    pub fn run(&mut self, source: &str) {
        assert_eq!(self.start(source), Stop::End, "{source}");
    }

    #[track_caller]
    pub fn run_code(&mut self, code: &[u8]) {
        self.load(code);
        assert_eq!(self.resume(), Stop::End);
    }

    #[track_caller]
    pub fn fault(&mut self, source: &str) -> Fault {
        match self.start(source) {
            Stop::Fault(fault) => *fault,
            stop => panic!("{source} gave {stop:?}"),
        }
    }

    pub fn set(&mut self, register: u16, value: impl Fn(u32) -> u32) {
        *self.wave.row_mut(Vreg::v(register)) = Row::from_fn(|lane| value(lane as u32));
    }

    pub fn set64(&mut self, register: u16, value: impl Fn(u64) -> u64) {
        self.set(register, |lane| value(lane.into()) as u32);
        self.set(register + 1, |lane| (value(lane.into()) >> 32) as u32);
    }

    #[track_caller]
    pub fn expect(&self, register: u16, value: impl Fn(u32) -> u32) {
        assert_eq!(
            self.wave.row(Vreg::v(register)).0,
            Row::from_fn(|lane| value(lane as u32)).0,
            "v{register}"
        );
    }

    pub fn write(&self, address: u64, bytes: &[u8]) {
        Bus::new(&self.memory, &mut []).write(address, bytes).unwrap();
    }

    pub fn read<const N: usize>(&self, address: u64) -> [u8; N] {
        let mut bytes = [0; N];
        Bus::new(&self.memory, &mut []).read(Access::Read, address, &mut bytes).unwrap();
        bytes
    }

    pub fn dword(&self, address: u64) -> u32 {
        u32::from_le_bytes(self.read(address))
    }

    /// Gives each dword from `DATA` on, and each of LDS, its own byte offset plus `tag`.
    pub fn number_dwords(&mut self, tag: u32) {
        let bytes: Vec<u8> =
            (0..2 * SIZE as u32).step_by(4).flat_map(|at| (tag + at).to_le_bytes()).collect();
        bytes.chunks(SIZE as usize).zip([DATA, SEAM]).for_each(|(part, address)| self.write(address, part));
        self.lds = bytes[..self.lds.len()].to_vec();
    }
}
