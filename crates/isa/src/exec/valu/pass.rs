//! One application of a kernel: read the sources, evaluate, write the result.
//!
//! Most instructions are one pass. A packed one is two, which both read before either writes.

use super::{
    dpp::Shuffle,
    evaluate::{Evaluation, Shortcut},
    kernel::{Input, Output, ROOM, Room, USUAL_MODE},
    operands::{Change, Origin, Part, Target},
};
use crate::Select;
use crate::exec::{
    Row, Vreg, Wave,
    source::Source,
    step::{Flow, Step},
};

/// One register of a source.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub origin: Origin,
    pub change: Option<Change>,
}

pub(super) struct Pass {
    pub evaluation: Evaluation,
    /// The low and the high register of each source, as far as the kernel reads them.
    pub sources: [[Option<Word>; 2]; 3],
    pub shuffle: Option<Box<Shuffle>>,
    /// The mask of carries or conditions.
    pub flags: Source,
    pub target: Option<Target>,
}

/// Where the flags of a comparison or a carry go. Those of inactive lanes are zero.
#[derive(Clone, Copy)]
pub(super) struct FlagTarget {
    pub register: u8,
    /// All ones to invert.
    pub flip: u64,
    pub also_exec: bool,
}

impl FlagTarget {
    #[inline(always)]
    fn write(self, wave: &mut Wave, flags: u64, active: u64) {
        let flags = (flags ^ self.flip) & active;
        wave.set_scalar64(self.register, flags);
        if self.also_exec {
            wave.set_exec(flags);
        }
    }
}

/// A pass that needs nothing but whole registers and their signs, as nearly all do.
struct Simple {
    shortcut: Shortcut,
    /// Each with its place among the kernel's rows.
    words: Vec<(usize, Word)>,
    flags: Source,
    target: Vreg,
    flag_target: Option<FlagTarget>,
}

impl Simple {
    fn new(pass: &Pass, flag_target: Option<FlagTarget>) -> Option<Simple> {
        let words = pass.sources.as_flattened().iter().enumerate();
        let words: Vec<_> = words.filter_map(|(place, word)| Some((place, (*word)?))).collect();
        let target = pass.target.unwrap_or(Target::whole(Vreg::v(0)));
        let is_whole = |(_, word): &(_, Word)| word.change.is_none_or(|change| change.part == Part::Whole);
        let fits = pass.shuffle.is_none() && target.select == Select::Dword && words.iter().all(is_whole);
        let shortcut = pass.evaluation.shortcut().filter(|_| fits)?;
        Some(Simple { shortcut, words, flags: pass.flags, target: target.register, flag_target })
    }

    fn into_step<const WORDS: usize>(self, general: Step) -> Step {
        let words = std::array::from_fn::<_, WORDS, _>(|index| self.words[index]);
        Step::wide(
            #[inline(always)]
            move |wave, bus| if self.run(&words, wave) { Flow::Next } else { general.run(wave, bus) },
        )
    }

    /// Changes nothing and returns `false` in an unusual mode or at a NaN.
    #[inline(always)]
    fn run<const WORDS: usize>(&self, words: &[(usize, Word); WORDS], wave: &mut Wave) -> bool {
        if (wave.mode ^ USUAL_MODE) & self.shortcut.mode_bits != 0 {
            return false;
        }
        let mut input = Input { rows: [[&Row::ZERO; 2]; 3], flags: self.flags.read64(wave) };
        let (mut rooms, mut room) = ([ROOM; WORDS], ROOM);
        for ((place, word), [first, second]) in words.iter().zip(&mut rooms) {
            let row = word.origin.read(wave, first);
            input.rows.as_flattened_mut()[*place] = match word.change {
                None => row,
                Some(change) => second.write(change.apply_signs(row)),
            };
        }
        let Output { rows: [low, high], flags, has_nan: false } = (self.shortcut.rows)(&input, &mut room)
        else {
            return false;
        };
        if let Some(low) = low {
            wave.write(self.target, low);
        }
        if let Some(high) = high {
            wave.write(self.target.plus(1), high);
        }
        if let Some(target) = self.flag_target {
            target.write(wave, flags, wave.exec());
        }
        true
    }
}

impl Pass {
    pub fn into_step(self, flag_target: Option<FlagTarget>) -> Step {
        let simple = Simple::new(&self, flag_target);
        let general = Step::lanes(
            #[inline(always)]
            move |wave| {
                let (active, mut room) = (self.active(wave), ROOM);
                let output = self.evaluate(wave, active, &mut room);
                if let Some(target) = flag_target {
                    target.write(wave, output.flags, active);
                }
                self.write(wave, active, output);
            },
        );
        let Some(simple) = simple else { return general };
        match simple.words.len() {
            1 => simple.into_step::<1>(general),
            2 => simple.into_step::<2>(general),
            3 => simple.into_step::<3>(general),
            4 => simple.into_step::<4>(general),
            6 => simple.into_step::<6>(general),
            _ => general,
        }
    }

    fn reads(&self, register: Vreg) -> bool {
        let mut words = self.sources.as_flattened().iter().flatten();
        words.any(|word| matches!(word.origin, Origin::Vector(read) if read == register))
    }

    pub fn together(passes: [Pass; 2]) -> Step {
        let may_precede = |first: &Pass, second: &Pass| {
            first.evaluation.kernel.result.bits == 32
                && first.target.is_some_and(|target| !second.reads(target.register))
        };
        let [low, high] = &passes;
        if let Some(reversed) = [may_precede(low, high), may_precede(high, low)].iter().position(|may| *may) {
            let mut steps = passes.map(|pass| pass.into_step(None));
            steps.rotate_left(reversed);
            return Step::new(move |wave, bus| {
                steps[0].run(wave, bus);
                steps[1].run(wave, bus)
            });
        }
        Step::lanes(
            #[inline(always)]
            move |wave| {
                let (active, mut rooms) = (passes[0].active(wave), [ROOM; 2]);
                let mut outputs = [None, None];
                for ((pass, room), output) in passes.iter().zip(&mut rooms).zip(&mut outputs) {
                    *output = Some(pass.evaluate(wave, active, room));
                }
                for (pass, output) in passes.iter().zip(outputs.into_iter().flatten()) {
                    pass.write(wave, active, output);
                }
            },
        )
    }

    #[inline(always)]
    fn active(&self, wave: &Wave) -> u64 {
        match &self.shuffle {
            None => wave.exec(),
            Some(shuffle) => shuffle.written(wave.exec()),
        }
    }

    #[inline(always)]
    fn evaluate<'a>(&self, wave: &Wave, active: u64, room: &'a mut Room) -> Output<'a> {
        let mut input = Input { rows: [[&Row::ZERO; 2]; 3], flags: self.flags.read64(wave) };
        let mut rooms = [[ROOM; 2]; 3];
        let words = self.sources.as_flattened().iter().zip(rooms.as_flattened_mut());
        for (index, ((word, [first, second]), row)) in words.zip(input.rows.as_flattened_mut()).enumerate() {
            let Some(word) = word else { continue };
            // Only a vector register is shuffled, so the two never need the same room.
            *row = match (&self.shuffle, word.origin) {
                (Some(shuffle), Origin::Vector(register)) if index < 2 => {
                    first.write(shuffle.apply(wave.row(register), wave.exec()))
                }
                _ => word.origin.read(wave, first),
            };
            if let Some(change) = word.change {
                *row = second.write(change.apply(row));
            }
        }
        self.evaluation.run(&input, wave.mode, active, room)
    }

    #[inline(always)]
    fn write(&self, wave: &mut Wave, active: u64, output: Output<'_>) {
        let Some(target) = self.target else { return };
        for (dword, row) in output.rows.into_iter().enumerate() {
            if let Some(row) = row {
                target.write(wave, dword, row, active);
            }
        }
    }
}
