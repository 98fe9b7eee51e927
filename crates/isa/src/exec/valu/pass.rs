//! One application of a kernel: read the sources, evaluate, write the result.
//!
//! Most instructions are one pass. A packed one is two, which both read before either writes.

use super::{
    dpp::Shuffle,
    evaluate::Evaluation,
    kernel::{Input, Output, ROOM, Room},
    operands::{Change, Origin, Target},
    simple::Simple,
};
use crate::exec::{Row, Vreg, Wave, source::Source, step::Step};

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
    pub flags: Option<Source>,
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
    pub fn write(self, wave: &mut Wave, flags: u64, active: u64) {
        let flags = (flags ^ self.flip) & active;
        wave.set_scalar64(self.register, flags);
        if self.also_exec {
            wave.set_exec(flags);
        }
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
        match simple {
            Some(simple) => simple.into_step(general),
            None => general,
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
        let mut input =
            Input { rows: [[&Row::ZERO; 2]; 3], flags: self.flags.map_or(0, |flags| flags.read64(wave)) };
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
