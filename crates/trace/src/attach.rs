//! What `wavetap attach` and a process on standby say to each other, over a Unix socket.
//!
//! The process greets, the command sends a [`Request`], and the process answers [`STARTED`]. The
//! recording lasts until the command's side of the socket closes, for whatever reason, and the
//! process then says [`STOPPED`]. Any other answer is the reason for a refusal.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::{VERSION, sys};

/// The socket's abstract name starts with this in every version, and ends in a random number.
pub const SOCKET_PREFIX: &str = "wavetap-standby.";
pub const STARTED: &[u8] = b"started";
pub const STOPPED: &[u8] = b"stopped";

const PROTOCOL: u32 = 1;
const LONGEST_MESSAGE: usize = 8 << 10;

/// Two installs work together if their greetings are the same.
pub fn greeting() -> String {
    format!("protocol {PROTOCOL}, format {VERSION}")
}

/// A message ends in a zero.
pub fn send(mut to: impl Write, message: &[u8]) -> io::Result<()> {
    to.write_all(&[message, &[0]].concat())
}

/// It reads no further than the message's end.
pub fn receive(mut from: impl Read) -> io::Result<Vec<u8>> {
    let (mut message, mut byte) = (Vec::new(), [0]);
    while message.len() < LONGEST_MESSAGE {
        from.read_exact(&mut byte)?;
        match byte {
            [0] => return Ok(message),
            [byte] => message.push(byte),
        }
    }
    Err(io::Error::new(ErrorKind::InvalidData, "the message has no end"))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// An absolute path.
    pub folder: PathBuf,
    pub last_bytes: Option<u64>,
}

impl Request {
    pub fn encode(&self) -> Vec<u8> {
        [format!("{} ", self.last_bytes.unwrap_or(0)).as_bytes(), self.folder.as_os_str().as_bytes()].concat()
    }

    pub fn decode(message: &[u8]) -> Option<Self> {
        let mut parts = message.splitn(2, |&byte| byte == b' ');
        let last: u64 = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
        let folder = Some(PathBuf::from(OsStr::from_bytes(parts.next()?))).filter(|it| it.is_absolute())?;
        Some(Self { folder, last_bytes: (last != 0).then_some(last) })
    }
}

/// The process at the other end of a socket, as the kernel knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub pid: u32,
    pub user: u32,
}

impl Peer {
    pub fn of(socket: impl AsFd) -> io::Result<Self> {
        let mut peer = libc::ucred { pid: 0, uid: u32::MAX, gid: u32::MAX };
        let (fd, mut length) = (socket.as_fd().as_raw_fd(), size_of_val(&peer) as libc::socklen_t);
        // SAFETY: `peer` is writable, and has that length.
        let status = unsafe {
            libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut length)
        };
        if status == 0 {
            Ok(Self { pid: peer.pid as u32, user: peer.uid })
        } else {
            Err(io::Error::last_os_error())
        }
    }

    /// Root is no exception: the process could not write to root's folder. A process that can change
    /// its user again trusts nobody.
    pub fn is_own_user(self) -> bool {
        self.user == own_user() && sys::has_one_user() && !may_be_anybody(self.user)
    }
}

/// In a user namespace, the kernel gives one number to all the users that have none there.
fn may_be_anybody(user: u32) -> bool {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let unknown = read("/proc/sys/kernel/overflowuid").trim().parse().unwrap_or(65534);
    user == unknown && !read("/proc/self/uid_map").split_whitespace().eq(["0", "0", "4294967295"])
}

pub fn own_user() -> u32 {
    sys::user()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_keeps_any_absolute_path_and_nothing_else_is_one() {
        let folder = PathBuf::from(OsStr::from_bytes(b"/a b\n\xff"));
        for last_bytes in [None, Some(1 << 20)] {
            let (request, mut wire) = (Request { folder: folder.clone(), last_bytes }, Vec::new());
            send(&mut wire, &request.encode()).unwrap();
            assert_eq!(Request::decode(&receive(&wire[..]).unwrap()), Some(request));
        }
        assert_eq!(
            ["", "0", "0 relative", "x /a"].map(|it| Request::decode(it.as_bytes())),
            [const { None }; 4]
        );
        assert_eq!(receive(io::repeat(1)).unwrap_err().kind(), ErrorKind::InvalidData);
    }

    #[test]
    fn only_a_peer_of_the_same_user_is_trusted() {
        let peer = Peer::of(std::os::unix::net::UnixStream::pair().unwrap().0).unwrap();
        assert_eq!((peer.pid, peer.is_own_user()), (std::process::id(), true));
        assert!(!Peer { user: peer.user ^ 1, ..peer }.is_own_user());
    }
}
