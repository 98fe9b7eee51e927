//! How a debugger finds its target's device, and a target its debugger.

use std::fs;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

use wavetap_preload::{boundary, report, thread};

use super::PATIENCE;
use crate::Errno;
use crate::debug::process;
use crate::debug::socket::Socket;
use crate::device::Address;
use crate::driver::backing::{self, Backing};

/// Where in the backing file the notice is: between two GPUs' doorbells. It has the device's
/// process, the socket's name and the application's process, as a forked child has the file too.
const NOTICE_AT: u64 = 1 << 31;
const NOTICE_BYTES: usize = 13;

pub fn post(backing: &Backing, address: Option<Address>) -> Result<(), Errno> {
    let Address { device, name } = address.unwrap_or(Address { device: 0, name: [0; 5] });
    let notice = [&device.to_le_bytes()[..], &name, &std::process::id().to_le_bytes()].concat();
    Ok(backing.open_at(0)?.write_all_at(&notice, NOTICE_AT)?)
}

fn read_notice(pid: u32) -> Option<Address> {
    fs::read_dir(format!("/proc/{pid}/fd")).ok()?.find_map(|entry| {
        let file = backing::reopen(&pid.to_string(), entry.ok()?.file_name().to_str()?.parse().ok()?).ok()?;
        let mut notice = [0; NOTICE_BYTES];
        file.read_exact_at(&mut notice, NOTICE_AT).ok()?;
        let [a, b, c, d, name @ .., _, _, _, _] = notice;
        notice
            .ends_with(&pid.to_le_bytes())
            .then(|| Address { device: u32::from_le_bytes([a, b, c, d]), name })
    })
}

/// Connects to a process's device. `None` if its runtime has not started.
pub fn reach_device(pid: u32) -> Result<Option<Socket>, Errno> {
    let Some(Address { device, name }) = read_notice(pid) else { return Ok(None) };
    if device == 0 {
        report!("process {pid} cannot be debugged: its virtual GPU runs as a thread, or has no socket");
        return Err(Errno(libc::ENODEV));
    }
    let network = |process| fs::read_link(format!("/proc/{process}/ns/net")).ok();
    Socket::connect(&name, device).map(Some).map_err(|_| match network(pid) {
        theirs @ Some(_) if theirs != network(std::process::id()) => {
            report!("process {pid} cannot be debugged: it is in another network namespace");
            Errno(libc::ENODEV)
        }
        _ => Errno(libc::ESRCH),
    })
}

/// Where a debugger listens. Containers may share these names, and yet number their processes apart.
fn door(debugger: u32) -> String {
    let numbering = fs::metadata("/proc/self/ns/pid").map_or(0, |namespace| namespace.ino());
    format!("wavetap-vgpu/{numbering}/{debugger}")
}

/// Starts a thread that calls `on_knock` with the pid of whoever knocks, and then lets them go on.
pub fn answer_knocks(on_knock: impl Fn(u32) + Send + 'static) -> io::Result<()> {
    let listener = Socket::listen(door(std::process::id()).as_bytes())?;
    thread::spawn("wavetap-debug", move || {
        boundary((), || {
            while listener.wait(None) {
                match listener.accept() {
                    Ok(visitor) => visitor.peer().into_iter().for_each(&on_knock),
                    Err(_) => std::thread::sleep(Duration::from_millis(10)),
                }
            }
        });
    })
}

/// Tells this process's tracer that the device is up, if it wants to know, and waits for it.
pub fn knock() {
    let tracer = || process::tracing_process(std::process::id());
    let Some(debugger) = tracer() else { return };
    if let Ok(socket) = Socket::connect(door(debugger).as_bytes(), debugger) {
        while !socket.wait(Some(PATIENCE)) && tracer() == Some(debugger) {}
    }
}
