//! `docs/writing-a-tool.md`, followed to the letter.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use wavetap_tests::{Run, repo, stage};

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn without_addresses(line: &str) -> String {
    let words = line.split(' ').map(|word| word.split_once("=0x").map_or(word, |(name, _)| name));
    words.collect::<Vec<_>>().join(" ")
}

mod vgpu_only {
    use super::*;

    #[test]
    fn the_guides_tools_in_rust_and_in_c_build_and_print_what_it_says() {
        let page = fs::read_to_string(repo().join("docs/writing-a-tool.md")).unwrap();
        let (folder, mut script, mut expected) = (tempfile::tempdir().unwrap(), String::new(), Vec::new());
        for (language, text) in blocks(&page) {
            match (language, text.lines().next().and_then(|line| line.strip_prefix("// "))) {
                ("sh", _) => script += text,
                ("text", _) => expected.extend(text.lines().map(without_addresses)),
                (_, Some(name)) => fs::write(folder.path().join(name), text).unwrap(),
                _ => panic!("this block names no file:\n{text}"),
            }
        }
        // The other tools in Rust have built the same dependencies there.
        let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-tool");
        fs::create_dir_all(&built).unwrap();
        symlink(built, folder.path().join("target")).unwrap();

        let outcome = Run::on_host("bash")
            .args(["-euc", &format!("cd \"$0\"\n{script}")])
            .arg(folder.path())
            .env("WAVETAP", repo())
            .env("PREFIX", stage().prefix())
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TARGET_DIR", "target")
            .limit(std::time::Duration::from_secs(600))
            .succeed();
        let printed = outcome.stderr.lines().filter(|line| line.starts_with("spy: ")).map(without_addresses);
        assert_eq!(
            (printed.collect::<Vec<_>>(), expected.len()),
            ([&expected[..]; 2].concat(), 3),
            "{outcome}"
        );
        assert!(!outcome.stderr.contains("warning"), "{outcome}");
    }
}
