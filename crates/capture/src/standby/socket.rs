//! Sockets in a process whose descriptors are not ours.
//!
//! # Safety
//! The program may close any descriptor and get its number again for something else. So a socket is
//! known by its inode too, and that is checked before each use. A forked child closes them all, or
//! it would keep a connection open after its parent's end.
#![allow(unsafe_code)]

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, ptr};

use wavetap_trace::attach::{Peer, SOCKET_PREFIX};

/// How long a command may take over its request.
const PATIENCE: Duration = Duration::from_secs(30);
/// Above the numbers that programs and shells choose for themselves.
const LOWEST: RawFd = 256;

/// The open sockets: each one's inode, and above it its number. A free place is 0.
static OPEN: [AtomicU64; 16] = [const { AtomicU64::new(0) }; _];

pub struct Socket(&'static AtomicU64);

fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// What [`OPEN`] would hold for this descriptor, if it is a socket.
fn key(fd: RawFd) -> Option<u64> {
    // SAFETY: all zeros are a valid `stat`, and the call only writes to it.
    let status = unsafe {
        let mut status: libc::stat = mem::zeroed();
        (libc::fstat(fd, &mut status) == 0).then_some(status)?
    };
    (status.st_mode & libc::S_IFMT == libc::S_IFSOCK)
        .then_some((fd as u64) << 32 | status.st_ino & 0xffff_ffff)
}

fn still_ours(kept: u64) -> Option<RawFd> {
    Some((kept >> 32) as RawFd).filter(|&fd| key(fd) == Some(kept))
}

fn close(place: &AtomicU64) {
    if let Some(fd) = still_ours(place.swap(0, SeqCst)) {
        // SAFETY: it is our socket, and its place no longer names it.
        unsafe { libc::close(fd) };
    }
}

impl Socket {
    fn adopt(original: OwnedFd) -> io::Result<Self> {
        // SAFETY: the request takes only numbers, and gives a new descriptor.
        let copy = |lowest: RawFd| unsafe {
            checked(libc::fcntl(original.as_raw_fd(), libc::F_DUPFD_CLOEXEC, lowest))
                .map(|fd| OwnedFd::from_raw_fd(fd))
        };
        let fd = copy(LOWEST).or_else(|_| copy(3))?;
        let key = key(fd.as_raw_fd()).ok_or(ErrorKind::NotConnected)?;
        let place = OPEN.iter().find(|place| place.compare_exchange(0, key, SeqCst, SeqCst).is_ok());
        let socket = Self(place.ok_or(ErrorKind::ResourceBusy)?);
        mem::forget(fd);
        Ok(socket)
    }

    /// The name is random, so that nobody can take it first.
    pub fn listen() -> io::Result<Self> {
        extern "C" fn after_fork() {
            OPEN.iter().for_each(close);
        }
        static FORK_HOOKED: AtomicBool = AtomicBool::new(false);
        if !FORK_HOOKED.swap(true, SeqCst) {
            wavetap_preload::process::in_forked_child(after_fork);
        }
        let name = format!("{SOCKET_PREFIX}{:016x}", RandomState::new().hash_one(std::process::id()));
        let listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
        // A blocked `accept` would reserve one of the program's descriptor numbers all the while.
        listener.set_nonblocking(true)?;
        Self::adopt(listener.into())
    }

    fn fd(&self) -> io::Result<RawFd> {
        still_ours(self.0.load(SeqCst)).ok_or(ErrorKind::NotConnected.into())
    }

    /// Sleeps until there is something to read or to accept.
    pub fn wait(&self, timeout: Option<Duration>) -> io::Result<()> {
        loop {
            let mut wanted = libc::pollfd { fd: self.fd()?, events: libc::POLLIN, revents: 0 };
            // SAFETY: there is one record, and it is writable.
            match checked(unsafe { libc::poll(&mut wanted, 1, timeout.map_or(-1, |it| it.as_millis() as _)) })
            {
                Ok(0) => return Err(ErrorKind::TimedOut.into()),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                other => return other.map(drop),
            }
        }
    }

    pub fn accept(&self) -> io::Result<Self> {
        let flags = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;
        // SAFETY: the call takes a null address, and gives a new descriptor.
        Self::adopt(unsafe {
            OwnedFd::from_raw_fd(checked(libc::accept4(self.fd()?, ptr::null_mut(), ptr::null_mut(), flags))?)
        })
    }

    pub fn peer(&self) -> io::Result<Peer> {
        // SAFETY: it was open a moment ago, and is only asked a question.
        Peer::of(unsafe { BorrowedFd::borrow_raw(self.fd()?) })
    }
}

impl Read for &Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(Some(PATIENCE))?;
        // SAFETY: the buffer is writable, and has that length.
        Ok(checked(unsafe { libc::recv(self.fd()?, buffer.as_mut_ptr().cast(), buffer.len(), 0) })? as usize)
    }
}

impl Write for &Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (fd, start) = (self.fd()?, bytes.as_ptr().cast());
        // SAFETY: the bytes have that length.
        Ok(checked(unsafe { libc::send(fd, start, bytes.len(), libc::MSG_NOSIGNAL) })? as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        close(self.0);
    }
}
