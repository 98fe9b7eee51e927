//! The oracle: the LLVM that ROCm 7's own disassembler is made of.

use std::collections::BTreeMap;
use std::fs;

use wavetap_isa::{Architecture, DecodeError, Instruction, decode};
use wavetap_tests::{Program, Run, Runtime};

/// What LLVM makes of 8 bytes. The size is 0 if it knows no such instruction.
#[derive(Debug, PartialEq)]
pub struct Answer {
    pub size: usize,
    pub text: String,
}

pub fn disassemble(words: &[u64]) -> Vec<Answer> {
    let libraries = fs::read_dir(Runtime::Rocm7.dir().join("lib")).unwrap().map(|entry| entry.unwrap());
    let mut libraries =
        libraries.filter(|entry| entry.file_name().to_string_lossy().starts_with("libLLVM.so."));
    let library = libraries.next().expect("ROCm 7 comes with a libLLVM").path();
    let records = tempfile::NamedTempFile::new().unwrap();
    fs::write(&records, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();

    let program = Program::new("isa/disassemble.c").build(Runtime::Rocm7);
    let outcome = Run::on_host(program).arg(library).arg("gfx90a").arg(records.path()).succeed();
    let answer = |line: &str| {
        let (size, text) = line.split_once(' ').unwrap();
        Answer { size: size.parse().unwrap(), text: text.trim_end().to_owned() }
    };
    let answers: Vec<_> = outcome.stdout.lines().map(answer).collect();
    assert_eq!(answers.len(), words.len());
    answers
}

pub fn ours(word: u64) -> Result<Instruction, DecodeError> {
    decode(Architecture::Gfx90a, &word.to_le_bytes())
}

/// Whether the size, the text and the list of registers are all LLVM's.
pub fn agrees(instruction: &Instruction, answer: &Answer) -> bool {
    usize::from(instruction.size) == answer.size
        && instruction.to_string() == answer.text
        && instruction.registers().map(|(register, _)| register.to_string()).eq(registers_in(&answer.text))
}

fn registers_in(text: &str) -> Vec<String> {
    let mut registers = Vec::new();
    for word in text.split([' ', ',', '(', ')', '|', '-']).skip(1) {
        let (file, rest) = word.split_at(word.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(word.len()));
        let is_numbered = ["s", "v", "a", "ttmp", "m"].contains(&file);
        if let Some((first, last)) = rest.trim_matches(['[', ']']).split_once(':').filter(|_| is_numbered) {
            let range = first.parse::<u32>().unwrap()..=last.parse().unwrap();
            registers.extend(range.map(|number| format!("{file}{number}")));
        } else if is_numbered || ["vcc", "exec", "flat", "xnack"].contains(&file) {
            registers.push(word.to_owned());
        }
    }
    registers
}

/// Disagreements, with one example for each operation and cause.
#[derive(Default)]
pub struct Differences(BTreeMap<String, String>);

impl Differences {
    pub fn add(&mut self, word: u64, answer: &Answer) {
        let (kind, text) = match ours(word) {
            Ok(instruction) => (format!("{:?} {}", instruction.op, answer.size), instruction.to_string()),
            Err(error) => (format!("{error} {:?}", answer.text.split(' ').next()), error.to_string()),
        };
        self.0.entry(kind).or_insert_with(|| format!("{word:016x}  ours: {text}  LLVM: {}", answer.text));
    }

    pub fn assert_none(self) {
        let examples: Vec<_> = self.0.into_values().collect();
        assert!(examples.is_empty(), "{} kinds of difference:\n{}", examples.len(), examples.join("\n"));
    }
}
