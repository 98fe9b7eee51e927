//! Another user can't attach, divert an attach, or turn a capture on a file of ours.
#![allow(unsafe_code)]

use std::fs;
use std::io::Read;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;

use wavetap_tests::{Run, Runtime, stage};
use wavetap_trace::attach::{SOCKET_PREFIX, greeting, own_user};

use crate::control::steered;
use crate::control::target::{Live, assert_refused, standby};

const NOBODY: u32 = 65534;

/// A program on standby that these words have started, and its socket's inode and name.
fn listening(words: &[&str]) -> (Live, String, String) {
    let mut target = Live::start(standby(stage().wavetap()).args(words).arg(steered(Runtime::Rocm7)));
    target.obey("step");
    let held = fs::read_dir(format!("/proc/{}/fd", target.pid())).unwrap();
    let held: Vec<_> = held.filter_map(|entry| fs::read_link(entry.unwrap().path()).ok()).collect();
    let sockets = String::from_utf8_lossy(&fs::read("/proc/net/unix").unwrap()).into_owned();
    let own = sockets.lines().find_map(|line| {
        let [inode, name] = line.split_whitespace().skip(6).collect::<Vec<_>>()[..] else { return None };
        let name = name.strip_prefix('@').filter(|name| name.starts_with(SOCKET_PREFIX))?;
        held.contains(&format!("socket:[{inode}]").into()).then(|| (inode.to_owned(), name.to_owned()))
    });
    let (inode, name) = own.unwrap();
    (target, inode, name)
}

fn is_greeted(name: &str) -> bool {
    let mut socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
    socket.read_exact(&mut vec![0; greeting().len()]).is_ok()
}

mod any_device {
    use super::*;

    #[test]
    fn a_process_on_standby_hangs_up_on_whoever_may_be_another_user() {
        // In a namespace that maps no user, all have the same number as the process.
        let (target, _, name) = listening(&["unshare", "--user"]);
        assert!(!is_greeted(&name));
        target.succeed();

        let (target, _, name) = listening(&[]);
        assert!(is_greeted(&name));
        // Only root can be another user.
        if own_user() == 0 {
            let as_nobody = thread::spawn(move || {
                // SAFETY: it takes only numbers. Unlike libc's function, it changes this thread alone.
                assert_eq!(unsafe { libc::syscall(libc::SYS_setresuid, NOBODY, NOBODY, NOBODY) }, 0);
                is_greeted(&name)
            });
            assert!(!as_nobody.join().unwrap());
        }
        target.succeed();
    }

    #[test]
    fn sockets_whose_names_forge_lines_of_the_kernels_list_do_not_divert_an_attach() {
        let (target, inode, _) = listening(&[]);
        let bind = |name| UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
        // The list is in the order of the names' hashes, so one of these comes before the true line.
        let decoy = format!("{SOCKET_PREFIX}decoy-{inode}");
        let forge = |number| bind(format!("{number}\n0 0 0 0 0 0 {inode} @{decoy}"));
        let _bound: (Vec<_>, _) = ((0..100).map(forge).collect(), bind(decoy.clone()));
        target.attach_briefly();
        target.succeed();
    }
}

#[test]
fn a_process_of_another_user_is_refused() {
    let mut cat = Command::new("/bin/cat");
    let mut own = (own_user() == 0).then(|| cat.uid(NOBODY).stdin(Stdio::piped()).spawn().unwrap());
    let pid = own.as_ref().map_or(1, |child| child.id());
    // An ordinary user has the first process for a stranger, unless the whole container is theirs.
    if own.is_some() || fs::metadata("/proc/1").unwrap().uid() != own_user() {
        assert_refused(pid, &["only its own user may"]);
    }
    own.as_mut().map(|child| child.wait().unwrap());
}

#[test]
fn a_link_under_the_name_of_a_processs_file_is_not_written_through() {
    let plant = r#"seq 1000 >precious; host=$(uname -n | head -c 64 | tr -d '\n' | tr -c 'a-zA-Z0-9-' _)
        ln $0 "$PWD/precious" "capture/$host.$$.0.$(printf %08x "$WAVETAP_CAPTURE_LAUNCH").wavetap""#;
    for kind in ["--symbolic", "--physical"] {
        let outcome = Run::on_host(stage().wavetap()).args(["run", "-o", "capture", "sh", "-c", plant, kind]);
        assert!(outcome.succeed().file("precious").lines().eq((1..=1000).map(|it| it.to_string())));
    }
}
