//! What the doctor found, as it is printed. Nothing can be wrong without a fix.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Fine,
    Warning,
    Problem,
}

#[derive(Debug)]
struct Finding {
    level: Level,
    subject: &'static str,
    text: String,
    fix: Option<String>,
}

#[derive(Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub fn fine(&mut self, subject: &'static str, text: impl Into<String>) {
        self.0.push(Finding { level: Level::Fine, subject, text: text.into(), fix: None });
    }

    /// `wavetap run` works, but something may be missing from a trace, or a tool may not work.
    pub fn warning(&mut self, subject: &'static str, text: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Finding { level: Level::Warning, subject, text: text.into(), fix: Some(fix.into()) });
    }

    /// `wavetap run` would fail or trace nothing.
    pub fn problem(&mut self, subject: &'static str, text: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Finding { level: Level::Problem, subject, text: text.into(), fix: Some(fix.into()) });
    }

    pub fn problems(&self) -> usize {
        self.count(Level::Problem)
    }

    fn count(&self, level: Level) -> usize {
        self.0.iter().filter(|finding| finding.level == level).count()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Paths and variables are other people's text, and must not steer the terminal.
        let plain = |text: &str| text.replace(char::is_control, "?");
        for Finding { level, subject, text, fix } in &self.0 {
            let level = match level {
                Level::Fine => "ok",
                Level::Warning => "warning",
                Level::Problem => "PROBLEM",
            };
            writeln!(out, "{level:<8} {subject:<9} {}", plain(text))?;
            if let Some(fix) = fix {
                writeln!(out, "{:<18} fix: {}", "", plain(fix))?;
            }
        }
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let warnings = counted(self.count(Level::Warning), "warning");
        writeln!(out, "{}, {warnings}", counted(self.problems(), "problem"))
    }
}
