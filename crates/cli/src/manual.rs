//! `wavetap manual`: man pages and shell completions, made from the commands' own definitions.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::{Args, Command};
use clap_complete::Shell;

use crate::error::Error;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A data folder that man and the shells search, such as ~/.local/share
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let folder = arguments.folder;
    crate::commands()
        .into_iter()
        .try_for_each(|command| write(command, &folder))
        .map_err(|cause| Error::new(format!("cannot write under {}: {cause}", folder.display())))?;
    Ok(ExitCode::SUCCESS)
}

fn write(mut command: Command, folder: &Path) -> io::Result<()> {
    let pages = folder.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), pages)?;

    let name = command.get_name().to_owned();
    for (shell, place, file) in [
        (Shell::Bash, "bash-completion/completions", name.clone()),
        (Shell::Zsh, "zsh/site-functions", format!("_{name}")),
        (Shell::Fish, "fish/vendor_completions.d", format!("{name}.fish")),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, &name, &mut script);
        fs::create_dir_all(folder.join(place))?;
        fs::write(folder.join(place).join(file), script)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_flag_has_words_for_its_page() {
        let mut commands: Vec<Command> = crate::commands().into();
        while let Some(command) = commands.pop() {
            assert!(command.get_about().is_some(), "{command}");
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{command}: {}", argument.get_id());
            }
            commands.extend(command.get_subcommands().cloned());
        }
        crate::commands().into_iter().for_each(Command::debug_assert);
    }
}
