//! Sockets of whole messages. Their names are abstract, so nothing is on disk. Anybody may connect
//! to such a name: each end first asks the kernel who its [`peer`](Socket::peer) is.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;
use std::{io, mem, ptr};

use super::message::{LONGEST_LIST, Message};

const NAME_AT: usize = mem::offset_of!(libc::sockaddr_un, sun_path) + 1;

/// Control data with one descriptor.
#[repr(C)]
struct Rights {
    header: libc::cmsghdr,
    fd: c_int,
}

/// Fails if the call does, unless a signal has interrupted it.
fn retried(mut call: impl FnMut() -> isize) -> io::Result<usize> {
    loop {
        match usize::try_from(call()).map_err(|_| io::Error::last_os_error()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

fn is_ready(fd: c_int, events: i16, timeout: Option<Duration>) -> bool {
    let mut entry = libc::pollfd { fd, events, revents: 0 };
    let timeout = timeout.map_or(-1, |timeout| timeout.as_millis() as c_int);
    // SAFETY: there is one entry.
    retried(|| unsafe { libc::poll(&mut entry, 1, timeout) } as isize).is_ok_and(|ready| ready == 1)
}

/// Writes a byte to wake a reader. If that would have to wait, the reader has enough to wake it.
pub fn nudge(file: BorrowedFd<'_>) {
    if is_ready(file.as_raw_fd(), libc::POLLOUT, Some(Duration::ZERO)) {
        // SAFETY: the string has that byte.
        unsafe { libc::write(file.as_raw_fd(), c".".as_ptr().cast(), 1) };
    }
}

/// No call but [`Socket::wait`] blocks.
#[derive(Debug)]
pub struct Socket(OwnedFd);

impl Socket {
    const FLAGS: c_int = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

    /// Calls `bind` or `connect` on a new socket.
    fn with_name(
        name: &[u8],
        call: unsafe extern "C" fn(c_int, *const libc::sockaddr, libc::socklen_t) -> c_int,
    ) -> io::Result<Self> {
        let mut address = libc::sockaddr_un { sun_family: libc::AF_UNIX as u16, sun_path: [0; 108] };
        let room = &mut address.sun_path[1..=name.len()];
        room.iter_mut().zip(name).for_each(|(place, &byte)| *place = byte as _);
        let length = (NAME_AT + name.len() - usize::from(name.is_empty())) as u32;
        // SAFETY: a new descriptor is ours alone, and the address has that length.
        unsafe {
            let fd = retried(|| libc::socket(libc::AF_UNIX, libc::SOCK_SEQPACKET | Self::FLAGS, 0) as isize)?;
            let socket = Self(OwnedFd::from_raw_fd(fd as c_int));
            retried(|| call(socket.fd(), (&raw const address).cast(), length) as isize)?;
            Ok(socket)
        }
    }

    /// With an empty name, the kernel picks an unused one.
    pub fn listen(name: &[u8]) -> io::Result<Self> {
        let socket = Self::with_name(name, libc::bind)?;
        // SAFETY: it takes only numbers.
        retried(|| unsafe { libc::listen(socket.fd(), libc::SOMAXCONN) } as isize).map(|_| socket)
    }

    /// Connects to `name`, if it is process `pid` that listens there.
    pub fn connect(name: &[u8], pid: u32) -> io::Result<Self> {
        let socket = Self::with_name(name, libc::connect)?;
        if socket.peer() == Some(pid) { Ok(socket) } else { Err(io::ErrorKind::ConnectionRefused.into()) }
    }

    pub fn fd(&self) -> c_int {
        self.0.as_raw_fd()
    }

    /// The name that the kernel has picked.
    pub fn picked_name(&self) -> io::Result<[u8; 5]> {
        let mut address = [0u8; NAME_AT + 5];
        let (place, mut length) = (address.as_mut_ptr().cast(), address.len() as u32);
        // SAFETY: the address has that length.
        retried(|| unsafe { libc::getsockname(self.fd(), place, &mut length) } as isize)?;
        Ok(std::array::from_fn(|index| address[NAME_AT + index]))
    }

    pub fn accept(&self) -> io::Result<Self> {
        // SAFETY: the address may be null, and a new descriptor is ours alone.
        unsafe {
            retried(|| libc::accept4(self.fd(), ptr::null_mut(), ptr::null_mut(), Self::FLAGS) as isize)
                .map(|fd| Self(OwnedFd::from_raw_fd(fd as c_int)))
        }
    }

    /// The process at the other end.
    pub fn peer(&self) -> Option<u32> {
        let (mut peer, mut length) =
            (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as u32);
        // SAFETY: the structure is the option's, and has that length.
        unsafe {
            libc::getsockopt(
                self.fd(),
                libc::SOL_SOCKET,
                libc::SO_PEERCRED,
                (&raw mut peer).cast(),
                &mut length,
            )
        };
        Some(peer.pid as u32).filter(|&pid| pid != 0)
    }

    /// Whether a message, a connection or the end has come in time.
    pub fn wait(&self, timeout: Option<Duration>) -> bool {
        is_ready(self.fd(), libc::POLLIN, timeout)
    }

    pub fn send(&self, message: &Message, file: Option<BorrowedFd<'_>>) -> io::Result<()> {
        let mut words = message.encode();
        self.transfer(&mut words, file.map(|file| file.as_raw_fd()), |header| {
            // SAFETY: `transfer` describes buffers that outlive the call.
            unsafe { libc::sendmsg(self.fd(), header, libc::MSG_NOSIGNAL) }
        })
        .map(drop)
    }

    /// `None` if nothing has come yet. The end of the connection is an error.
    pub fn receive(&self) -> io::Result<Option<(Message, Option<OwnedFd>)>> {
        let peek = libc::MSG_PEEK | libc::MSG_TRUNC;
        // SAFETY: it writes to no buffer.
        let bytes = match retried(|| unsafe { libc::recv(self.fd(), ptr::null_mut(), 0, peek) }) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(None),
            bytes => bytes?,
        };
        let mut words = vec![0; (bytes / 8).min(Message::HEADER_WORDS + LONGEST_LIST)];
        let fd = self.transfer(&mut words, Some(-1), |header| {
            // SAFETY: `transfer` describes buffers that outlive the call.
            unsafe { libc::recvmsg(self.fd(), header, libc::MSG_CMSG_CLOEXEC) }
        })?;
        // SAFETY: the kernel has made the descriptor for us.
        let file = (fd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(fd) });
        Ok(Some((Message::decode(&words).ok_or(io::ErrorKind::UnexpectedEof)?, file)))
    }

    /// Calls `sendmsg` or `recvmsg`, and returns the descriptor that is then in the control data.
    fn transfer(
        &self,
        words: &mut [u64],
        fd: Option<c_int>,
        call: impl Fn(&mut libc::msghdr) -> isize,
    ) -> io::Result<c_int> {
        let mut data = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(words) };
        let length = mem::offset_of!(Rights, fd) + size_of::<c_int>();
        let mut rights = Rights {
            header: libc::cmsghdr {
                cmsg_len: length,
                cmsg_level: libc::SOL_SOCKET,
                cmsg_type: libc::SCM_RIGHTS,
            },
            fd: fd.unwrap_or(-1),
        };
        // SAFETY: all zeros are a header with no buffers.
        let mut header: libc::msghdr = unsafe { mem::zeroed() };
        (header.msg_iov, header.msg_iovlen) = (&raw mut data, 1);
        if fd.is_some() {
            (header.msg_control, header.msg_controllen) = ((&raw mut rights).cast(), length);
        }
        retried(|| call(&mut header)).map(|_| rights.fd)
    }
}
