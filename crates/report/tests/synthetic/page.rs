//! The page, in headless Chromium. The checks themselves are in `page.js`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use tempfile::TempDir;
use wavetap_report::Page;
use wavetap_trace::{Call, Capture, Identity, Outcome};

use crate::scale::busy_program;
use crate::scene::*;

const HOSTILE: &str = "</script><img src=x onerror=\"window.hacked=1\"><!--<script>{{script}}\u{2028}&amp;";

fn html(folder: &TempDir, most_events: usize) -> String {
    let mut html = Vec::new();
    Page::new(&Capture::open(folder).unwrap(), most_events, &mut |_, _| {})
        .unwrap()
        .write(&mut html)
        .unwrap();
    String::from_utf8(html).unwrap()
}

/// Opens the page with one of the functions of `page.js` run after it.
fn check_in_chromium(html: &str, check: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/get-chromium");
    let found = Command::new(script).output().unwrap();
    assert!(found.status.success(), "{}", String::from_utf8_lossy(&found.stderr));
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let hostile = serde_json::to_string(HOSTILE).unwrap().replace('<', "\\u003c");
    let checks = include_str!("page.js");
    fs::write(&page, format!("{html}<script>const HOSTILE = {hostile};\n{checks}\nrun({check});</script>"))
        .unwrap();

    let is_root = page.metadata().unwrap().uid() == 0;
    let output = Command::new("timeout")
        .args(["120", String::from_utf8_lossy(&found.stdout).trim()])
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--window-size=1200,900"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}/profile", folder.path().display()))
        .args(["--dump-dom", &format!("file://{}", page.display())])
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let verdict = dom.split_once("<body>").and_then(|(_, body)| body.split_once("</body>"));
    assert_eq!(verdict.map(|it| it.0.trim()), Some("passed"), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_page_zooms_pans_selects_searches_and_sorts_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let identity =
        Identity { command: vec![HOSTILE.replace('/', "").into()], host: HOSTILE.into(), ..identity(7) };
    drop(Scene::run(folder.path(), &Identity { rank: Some(0), ..identity }, |app| {
        app.builder.writer().thread(7, HOSTILE.as_bytes());
        app.launch("gemm", 10 * MS);
        app.range(HOSTILE, 20 * MS, |app| app.sync());
        app.repeat(9, |app| app.launch(HOSTILE, 900 * US));
        app.repeat(10, |app| app.launch("relu", 20 * US));
        let origin = app.call("hipLaunchKernel", CALL);
        app.stream = 1;
        app.dispatch("stuck", wavetap_trace::Origin { stream: 1, ..origin }, Outcome::Unfinished);
        app.call_with("hipDeviceSynchronize", None, Call::default());
    }));
    check_in_chromium(&html(&folder, 1000), "interaction");
}

#[test]
fn a_page_past_its_limit_stays_small_says_what_it_merged_and_loses_no_event() {
    let [small, large] = [10_250, 82_000].map(|events| capture(|app| busy_program(app, events)));
    let (whole, merged) = (html(&small, 10_250), html(&large, 5_000));
    assert!(!whole.contains("To keep this page small"));
    assert!(merged.len() < whole.len());
    check_in_chromium(&merged, "merging");
}
